import type { Stored } from '@millrace/catalog';
import { Body, Controller, Delete, Get, Param, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError, notFound } from '../api-error.ts';
import { newDates, newId, write } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { Accounts, type ApiKeyDocument, type Caller, digestOf, newToken } from './accounts.ts';
import { CallerOf } from './guard.ts';
import { SCOPES } from './scopes.ts';

const createBody = z.strictObject({
  label: z.string().min(1).max(128),
  scopes: z.array(z.enum(SCOPES)).min(1),
  expiresAt: z.iso.datetime({ offset: true }).nullable().default(null),
});

type ApiKeyView = Omit<ApiKeyDocument, 'digest'> & { id: string };

function apiKeyView({ id, value: { digest: _digest, ...shown } }: Stored<ApiKeyDocument>): ApiKeyView {
  return { id, ...shown };
}

/** Whoever manages users manages every key. Others see only their own. */
function mayManage({ userId, scopes }: Caller, { value }: Stored<ApiKeyDocument>): boolean {
  return scopes.includes('users:write') || value.userId === (userId ?? null);
}

/** Otherwise a key could outlive its own expiry and revocation. */
function requireNoKey({ apiKeyId }: Caller): void {
  if (apiKeyId) throw new ApiError(403, 'forbidden', "This needs a session or the instance's own key");
}

@Controller('api/v1/api-keys')
export class ApiKeysController {
  constructor(private readonly accounts: Accounts) {}

  @Post()
  @Operation('Create an API key. Only this answer holds it', answers.apiKey)
  async create(
    @Body({ schema: createBody }) body: z.infer<typeof createBody>,
    @CallerOf() caller: Caller,
  ): Promise<ApiKeyView & { key: string }> {
    requireNoKey(caller);
    const beyond = body.scopes.filter((scope) => !caller.scopes.includes(scope));
    if (beyond.length > 0)
      throw new ApiError(403, 'forbidden', `A key cannot have scopes that you lack: ${beyond.join(', ')}`);
    const id = newId();
    const key = newToken(id);
    const value = { ...body, userId: caller.userId ?? null, digest: digestOf(key), createdAt: newDates().createdAt };
    await write(this.accounts.apiKeys, id, 0, value);
    return { ...apiKeyView({ id, revision: 1, value }), key };
  }

  @Get()
  @Operation('List API keys', answers.page(answers.apiKey))
  list(
    @Query({ schema: pageQuery }) { cursor, limit }: PageQuery,
    @CallerOf() caller: Caller,
  ): Promise<Page<ApiKeyView>> {
    return pageOf(this.#managedBy(caller, cursor), limit, apiKeyView);
  }

  @Delete(':id')
  @Operation('Revoke an API key', answers.apiKey)
  async revoke(@Param('id') id: string, @CallerOf() caller: Caller): Promise<ApiKeyView> {
    if (caller.apiKeyId !== id) requireNoKey(caller);
    const key = await this.accounts.apiKeys.get(id);
    if (!key || !mayManage(caller, key)) throw notFound('API key', id);
    await this.accounts.apiKeys.remove(id);
    return apiKeyView(key);
  }

  async *#managedBy(caller: Caller, after?: string): AsyncGenerator<Stored<ApiKeyDocument>> {
    for await (const key of this.accounts.apiKeys.scan({ after })) if (mayManage(caller, key)) yield key;
  }
}
