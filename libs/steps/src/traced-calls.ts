import type { HttpRequest, HttpResponse } from '@millrace/node-kit';
import { runKeyOf } from './step-report.ts';
import type { StepState, Turn } from './step-state.ts';

/** Makes a node's call. In a traced execution it gets a span, and hands the trace on unless it has one of its own. */
export async function sendTraced(
  { services, previous, beforeSend }: StepState,
  { job, node }: Turn,
  request: HttpRequest,
  signal: AbortSignal,
): Promise<HttpResponse> {
  const { trace } = previous.origin;
  const span =
    trace && services.tracing.tracer?.beginCall(trace, runKeyOf(previous.journal, job, node.name), request.method);
  if (!span) return services.outbound.request(request, signal, beforeSend);
  const hasOwn = Object.keys(request.headers ?? {}).some((name) => name.toLowerCase() === 'traceparent');
  const context = hasOwn ? {} : { traceparent: span.traceparent(), ...(trace.state && { tracestate: trace.state }) };
  let status: number | undefined;
  try {
    const response = await services.outbound.request(
      { ...request, headers: { ...context, ...request.headers } },
      signal,
      beforeSend,
    );
    status = response.status;
    return response;
  } finally {
    // A path or a query may hold a secret.
    const attributes = {
      'http.request.method': request.method,
      'server.address': URL.parse(request.url)?.hostname,
      'http.response.status_code': status,
    };
    span.end(status === undefined || status >= 400, attributes);
  }
}
