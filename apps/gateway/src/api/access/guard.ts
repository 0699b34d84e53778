import { createParamDecorator } from '@nestjs/common';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ApiError } from '../api-error.ts';
import type { Accounts, Caller } from './accounts.ts';
import { requirementOf, type Scope } from './scopes.ts';

declare module 'fastify' {
  interface FastifyRequest {
    caller: Caller | undefined;
  }
}

export const CallerOf: () => ParameterDecorator = createParamDecorator(
  (_data, context) => context.switchToHttp().getRequest<FastifyRequest>().caller,
);

export function requireScope(caller: Caller, scope: Scope): void {
  if (!caller.scopes.includes(scope)) throw new ApiError(403, 'forbidden', `This needs the scope ${scope}`);
}

const LARGEST_PUBLIC_BODY = 4096;

function requireSmallBody(headers: FastifyRequest['headers']): void {
  if (!headers['transfer-encoding'] && Number(headers['content-length'] ?? 0) <= LARGEST_PUBLIC_BODY) return;
  throw new ApiError(
    413,
    'too_large',
    `Without a login, a body needs a Content-Length of at most ${LARGEST_PUBLIC_BODY}`,
  );
}

/** Checks who calls before any of the body is read. It goes by the matched route, so no spelling of a path gets past. */
export function guardRoutes(server: FastifyInstance, accounts: Accounts): void {
  server.decorateRequest('caller', undefined).addHook('onRequest', async (request) => {
    const { method, headers, url, routeOptions } = request;
    const required = routeOptions.url
      ? requirementOf(method, routeOptions.url)
      : url.startsWith('/api/')
        ? 'anyone'
        : 'nothing';
    if (required === 'nothing') return requireSmallBody(headers);
    const caller = (request.caller = await accounts.callerOf(headers));
    if (!caller)
      throw new ApiError(401, 'unauthorized', 'The header X-N8N-API-KEY is missing or wrong, and there is no session');
    // A page on another port or subdomain gets the cookie sent along, but cannot add a header.
    if (caller.session && method !== 'GET' && !headers['x-requested-with']) {
      throw new ApiError(403, 'forbidden', 'A change made with a session needs the header X-Requested-With');
    }
    if (required !== 'anyone') requireScope(caller, required);
  });
}
