import { Catalog } from '@millrace/catalog';
import { Controller, HttpCode, Post } from '@nestjs/common';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';

@Controller('api/v1/encryption-key')
export class EncryptionKeyController {
  constructor(private readonly catalog: Catalog) {}

  @Post('rotate')
  @HttpCode(200)
  @Operation('Encrypt every credential again with the current key', answers.count('encrypted'))
  async rotate(): Promise<{ encrypted: number }> {
    return { encrypted: await this.catalog.keyCheck.rotate() };
  }
}
