import { headerOf, type IncomingRequest, type Reply } from '@millrace/node-kit';

const MAX_AGE_SECONDS = '300';

/** An origin that is not listed is told the first that is, so its browser withholds the answer. */
export function corsHeaders(origin: string, origins: string[], methods: string[]): Record<string, string> {
  return {
    'access-control-allow-origin': origins.includes(origin) ? origin : (origins[0] ?? origin),
    'access-control-allow-methods': ['OPTIONS', ...methods].join(', '),
    vary: 'Origin',
  };
}

export function preflightReply({ headers }: IncomingRequest, origins: string[], methods: string[]): Reply {
  const origin = headerOf(headers, 'origin');
  if (origin === undefined) return { status: 204, headers: {} };
  const asked = headerOf(headers, 'access-control-request-headers');
  return {
    status: 204,
    headers: {
      ...corsHeaders(origin, origins, methods),
      ...(asked && { 'access-control-allow-headers': asked }),
      'access-control-max-age': MAX_AGE_SECONDS,
    },
  };
}
