import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import { Controller, Get, Headers, Param, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { notFound } from '../api/api-error.ts';
import { EditorFiles } from './editor-files.ts';
import { EDITOR_ASSETS, EDITOR_PAGES } from './routes.ts';

/** Scripts go by nonce and not by origin, since a workflow can answer a webhook on this origin with any script. */
const policy = (nonce: string): string =>
  [
    "default-src 'none'",
    `script-src 'nonce-${nonce}' 'strict-dynamic'`,
    `style-src 'self' 'nonce-${nonce}'`,
    "img-src 'self' blob: data:",
    'media-src blob:',
    "font-src 'self'",
    "connect-src 'self'",
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
  ].join('; ');

@Controller()
export class EditorController {
  readonly #files = new EditorFiles(join(import.meta.dirname, 'editor'));

  @Get(EDITOR_PAGES)
  async page(@Res() reply: FastifyReply): Promise<void> {
    const nonce = randomBytes(16).toString('base64');
    await reply
      .headers({
        'content-type': 'text/html; charset=utf-8',
        'content-security-policy': policy(nonce),
        'cache-control': 'no-store',
        'referrer-policy': 'no-referrer',
        'x-content-type-options': 'nosniff',
      })
      .send(await this.#files.page(nonce));
  }

  /** An asset's name holds the hash of its content. */
  @Get(EDITOR_ASSETS)
  async asset(
    @Param('name') name: string,
    @Res() reply: FastifyReply,
    @Headers('accept-encoding') accepted: string | undefined,
  ): Promise<void> {
    const asset = await this.#files.asset(name);
    if (!asset) throw notFound('file', name);
    const compresses = accepted?.includes('gzip') && asset.gzipped.length < asset.plain.length;
    await reply
      .headers({
        'content-type': asset.type,
        'cache-control': 'public, max-age=31536000, immutable',
        'x-content-type-options': 'nosniff',
        vary: 'accept-encoding',
        ...(compresses && { 'content-encoding': 'gzip' }),
      })
      .send(compresses ? asset.gzipped : asset.plain);
  }
}
