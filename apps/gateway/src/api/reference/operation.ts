import { SetMetadata } from '@nestjs/common';
import type { z } from 'zod';

export const OPERATION = Symbol('Operation');

export interface OperationDetails {
  summary: string;
  answer?: z.ZodType;
}

/** Puts a route into the API's reference. Its request is described by the schemas that parse its arguments. */
export function Operation(summary: string, answer?: z.ZodType): MethodDecorator {
  return SetMetadata<symbol, OperationDetails>(OPERATION, { summary, answer });
}
