import { compileKey, flag, type Idempotency, type Item, type Property, text } from '@millrace/node-kit';

export interface IdempotencyOptions {
  deduplicate?: boolean;
  idempotencyKey?: string;
}

export type IdempotencyOf = (item: Item) => Idempotency | undefined;

export const idempotencyOptions: Property[] = [
  {
    ...flag('deduplicate', 'Recognise repeats', true),
    description: 'For 7 days, a request with a known key starts nothing, and gets the answer of the first.',
  },
  {
    ...text('idempotencyKey', 'Idempotency key'),
    description: 'An expression over `$json`. Default: the `Idempotency-Key` header.',
    evaluation: 'deferred',
  },
];

/** The sender has promised that one key means one request, so bodies are compared. A query may hold a fresh token. */
const fromHeader: IdempotencyOf = ({ json: { headers, params, body }, binary = {} }) => {
  const key = (headers as Record<string, string | undefined>)['idempotency-key'];
  if (!key || key === '""') return undefined;
  return { key, content: JSON.stringify([params, body, Object.values(binary).map(({ id }) => id)]) };
};

/** Throws `NodeError` for an expression that a gateway cannot evaluate. */
export function idempotencyOf({ deduplicate = true, idempotencyKey }: IdempotencyOptions): IdempotencyOf {
  if (!deduplicate) return () => undefined;
  if (!idempotencyKey) return fromHeader;
  const keyOf = compileKey('idempotencyKey', idempotencyKey);
  return ({ json }) => {
    const key = keyOf(json);
    return key === undefined ? undefined : { key };
  };
}
