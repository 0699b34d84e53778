import { Log } from '@millrace/telemetry';
import { messageOf, Outage } from '@millrace/workflow';
import { type ArgumentsHost, Catch, type ExceptionFilter, HttpException } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { RETRY_AFTER } from '../webhooks/refusals.ts';
import { ApiError } from './api-error.ts';

const METHODS = ['GET', 'POST', 'PUT', 'PATCH', 'DELETE'] as const;

/** Gives every failure of the API one shape. */
@Catch()
export class ErrorFilter implements ExceptionFilter {
  constructor(private readonly log: Log) {}

  catch(thrown: unknown, host: ArgumentsHost): void {
    const reply = host.switchToHttp().getResponse<FastifyReply>();
    const { status, code, message, errors } = this.#describe(thrown, reply);
    void reply.status(status).type('application/json').send({ message, code, errors });
  }

  #describe(thrown: unknown, reply: FastifyReply): ApiError {
    if (thrown instanceof ApiError) return thrown;
    if (thrown instanceof Outage) {
      this.log.warn('An API request got 503', thrown);
      void reply.header('retry-after', RETRY_AFTER);
      return new ApiError(503, 'unavailable', 'The database does not answer. Try again');
    }
    const status =
      thrown instanceof HttpException ? thrown.getStatus() : (thrown as { statusCode?: number }).statusCode;
    if (status === 404) return unrouted(reply.request, reply);
    if (status && status < 500)
      return new ApiError(status, status === 413 ? 'too_large' : 'invalid', messageOf(thrown));
    this.log.error('An API request failed', thrown, { route: reply.request.routeOptions.url });
    return new ApiError(500, 'internal', "The request failed. The gateway's log says why");
  }
}

function unrouted({ server, method, url }: FastifyRequest, reply: FastifyReply): ApiError {
  const path = url.split('?')[0]!;
  const allowed = METHODS.filter((each) => server.findRoute({ method: each, url: path })).join(', ');
  if (!allowed) return new ApiError(404, 'not_found', `There is nothing at ${path}`);
  void reply.header('allow', allowed);
  return new ApiError(405, 'wrong_method', `${path} takes ${allowed}, not ${method}`);
}
