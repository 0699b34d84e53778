import type { ArgumentMetadata, PipeTransform } from '@nestjs/common';
import type { z } from 'zod';
import { parsed } from './api-error.ts';

/** Parses each argument that declares a schema. Nest's own pipe would drop keys such as `constructor` from users' data. */
export class SchemaPipe implements PipeTransform {
  transform(value: unknown, { schema, data }: ArgumentMetadata): unknown {
    return schema ? parsed(schema as z.ZodType, value, data) : value;
  }
}
