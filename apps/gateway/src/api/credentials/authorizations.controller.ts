import { Catalog } from '@millrace/catalog';
import { pageReply, type Reply } from '@millrace/node-kit';
import { NodeError } from '@millrace/workflow';
import { Controller, Get, HttpCode, Param, Post, Query, Res } from '@nestjs/common';
import type { FastifyReply } from 'fastify';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { required } from '../documents.ts';
import { Operation } from '../reference/operation.ts';
import { Authorizations, type Callback, CALLBACK_PATH, type Invitation } from './authorizations.ts';

const text = z.string();
const invitation = z.object({ url: text, redirectUri: text, expiresAt: text });
const callbackQuery = z.object({ state: text, code: text, error: text, error_description: text }).partial();

@Controller('api/v1/credentials')
export class AuthorizationsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly authorizations: Authorizations,
  ) {}

  @Post(':id/authorize')
  @HttpCode(200)
  @Operation('Get the URL at which a person connects an OAuth2 credential', invitation)
  async authorize(@Param('id') id: string): Promise<Invitation> {
    await required(this.catalog.credentials, id);
    return this.authorizations.begin(id).catch((error: unknown) => {
      throw error instanceof NodeError ? new ApiError(400, 'invalid', error.message) : error;
    });
  }
}

/** Where a provider sends the person back. It is n8n's URL, so a client that is registered already stays as it is. */
@Controller(CALLBACK_PATH)
export class OAuth2CallbackController {
  constructor(private readonly authorizations: Authorizations) {}

  @Get()
  async callback(@Query({ schema: callbackQuery }) query: Callback, @Res() response: FastifyReply): Promise<void> {
    const { status, headers, body } = await this.#pageFor(query);
    await response.status(status).headers(headers).send(body);
  }

  async #pageFor(query: Callback): Promise<Reply> {
    try {
      await this.authorizations.finish(query);
      return pageReply(200, { title: 'The account is connected', description: 'You can close this window.' });
    } catch (error) {
      if (!(error instanceof NodeError)) throw error;
      const description = [error.message, error.details.description].filter(Boolean).join(': ');
      return pageReply(400, { title: 'The account could not be connected', description });
    }
  }
}
