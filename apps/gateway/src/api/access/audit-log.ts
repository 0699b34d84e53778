import { Shelf } from '@millrace/catalog';
import { Storage } from '@millrace/storage';
import { Log } from '@millrace/telemetry';
import { type CallHandler, type ExecutionContext, Injectable, type NestInterceptor } from '@nestjs/common';
import type { FastifyRequest } from 'fastify';
import { catchError, mergeMap, type Observable } from 'rxjs';
import { ApiError } from '../api-error.ts';
import { newDates, newTimedId, write } from '../documents.ts';
import { onlyReads } from './scopes.ts';

const OAUTH2_CALLBACK = '/rest/oauth2-credential/callback';
const LEAVES_NO_TRACE = /\/(expressions|results|listener|options)$/;
const SAVED_ANYWAY = new Set(['not_publishable', 'route_taken']);

export interface AuditEntry {
  at: string;
  /** The method and the route, such as `POST /workflows/:id/publish`. */
  action: string;
  targetId: string | null;
  userId: string | null;
  email: string | null;
  apiKeyId: string | null;
  address: string;
}

/** Notes each change that the API has made, before it answers. Bodies are left out, since they hold secrets. */
@Injectable()
export class AuditLog implements NestInterceptor {
  readonly entries: Shelf<AuditEntry>;

  constructor(
    storage: Storage,
    private readonly log: Log,
  ) {
    this.entries = new Shelf(storage.documents, 'audit');
  }

  intercept(context: ExecutionContext, next: CallHandler): Observable<unknown> {
    const request = context.switchToHttp().getRequest<FastifyRequest>();
    const route = request.routeOptions.url!;
    const changes = route === OAUTH2_CALLBACK || (!onlyReads(request.method, route) && !LEAVES_NO_TRACE.test(route));
    if (!changes) return next.handle();
    const noted = async (answer?: { id?: string }): Promise<unknown> =>
      this.#note(request, answer?.id).then(() => answer);
    return next.handle().pipe(
      catchError(async (error: unknown) => {
        // The draft was saved before publishing it failed.
        if (request.method === 'PUT' && error instanceof ApiError && SAVED_ANYWAY.has(error.code)) await noted();
        throw error;
      }),
      mergeMap(noted),
    );
  }

  async #note({ method, routeOptions, params, caller, ip }: FastifyRequest, madeId: string | undefined): Promise<void> {
    const { userId = null, email = null, apiKeyId = null } = caller ?? {};
    const action = `${method} ${routeOptions.url!.replace('/api/v1', '')}`;
    const targetId = (params as { id?: string }).id ?? madeId ?? null;
    const entry = { at: newDates().createdAt, action, targetId, userId, email, apiKeyId, address: ip };
    // The change is made, so its caller must hear so.
    await write(this.entries, newTimedId(), 0, entry).catch((error: unknown) =>
      this.log.error('An audit entry was not stored', error, entry),
    );
  }
}
