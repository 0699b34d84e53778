import { createHmac, timingSafeEqual } from 'node:crypto';
import { headerOf, type IncomingRequest, type WebhookSignature } from '@millrace/node-kit';
import { Refusal } from './refusal.ts';

const DEFAULT_TOLERANCE_SECONDS = 300;

/** What a request's headers say about its signing. */
interface Claim {
  /** Holds the signatures. */
  header: string;
  signatures: string[];
  encoding: 'hex' | 'base64';
  /** In Unix seconds. Unset only for a scheme that has none. */
  timestamp?: string;
  /** What is signed ahead of the body. */
  preamble?: string;
}

/** `read` gives empty text for a header that is missing. */
type Reader = (read: (header: string) => string, credential: WebhookSignature) => Claim;

function after(prefix: string, entries: string[]): string[] {
  return entries.flatMap((entry) => (entry.startsWith(prefix) ? [entry.slice(prefix.length)] : []));
}

function single(header: string, prefix: string, encoding: Claim['encoding'], read: Parameters<Reader>[0]): Claim {
  return { header, encoding, signatures: after(prefix, [read(header)]) };
}

const readers: Record<WebhookSignature['scheme'], Reader> = {
  standardWebhooks(read) {
    // Svix, which the standard comes from, sends the same under its own name.
    const family = read('webhook-signature') ? 'webhook' : 'svix';
    const header = `${family}-signature`;
    const timestamp = read(`${family}-timestamp`);
    const signatures = after('v1,', read(header).split(' '));
    return { header, signatures, encoding: 'base64', timestamp, preamble: `${read(`${family}-id`)}.${timestamp}.` };
  },
  stripe(read) {
    const header = 'stripe-signature';
    const entries = read(header).split(',');
    const [timestamp = ''] = after('t=', entries);
    return { header, signatures: after('v1=', entries), encoding: 'hex', timestamp, preamble: `${timestamp}.` };
  },
  github: (read) => single('x-hub-signature-256', 'sha256=', 'hex', read),
  shopify: (read) => single('x-shopify-hmac-sha256', '', 'base64', read),
  slack(read) {
    const timestamp = read('x-slack-request-timestamp');
    return { ...single('x-slack-signature', 'v0=', 'hex', read), timestamp, preamble: `v0:${timestamp}:` };
  },
  hmac(read, { header, prefix = '', encoding = 'hex', timestampHeader }) {
    const claim = single(header!.toLowerCase(), prefix, encoding, read);
    if (!timestampHeader) return claim;
    const timestamp = read(timestampHeader.toLowerCase());
    return { ...claim, timestamp, preamble: `${timestamp}.` };
  },
};

/**
 * Checks the body as it was sent, before it is unpacked, parsed or stored. Gives the name of the signature's header,
 * or throws `Refusal`.
 */
export async function checkSignature(request: IncomingRequest, credential: WebhookSignature): Promise<string> {
  const { scheme, secrets, algorithm = 'sha256', toleranceSeconds = DEFAULT_TOLERANCE_SECONDS } = credential;
  const claim = readers[scheme]((name) => headerOf(request.headers, name) ?? '', credential);
  const { header, encoding, timestamp, preamble = '' } = claim;
  const signatures = claim.signatures.filter(Boolean).map((signature) => Buffer.from(signature, encoding));
  if (signatures.length === 0) throw new Refusal(401, 'The request has no signature');
  if (timestamp !== undefined && !isRecent(timestamp, toleranceSeconds)) {
    throw new Refusal(403, `The signature's timestamp is missing, or more than ${toleranceSeconds} s from now`);
  }

  const body = await request.body();
  const isSignedWith = (secret: string): boolean => {
    const key = scheme === 'standardWebhooks' ? Buffer.from(secret.replace(/^whsec_/, ''), 'base64') : secret;
    // Node reads a header's bytes as Latin-1.
    const expected = createHmac(algorithm, key).update(preamble, 'latin1').update(body).digest();
    return signatures.some((given) => given.length === expected.length && timingSafeEqual(given, expected));
  };
  if (!secrets.some(isSignedWith)) throw new Refusal(403, 'The signature does not match the body');
  return header;
}

function isRecent(timestamp: string, toleranceSeconds: number): boolean {
  return /^\d+$/.test(timestamp) && Math.abs(Date.now() / 1000 - Number(timestamp)) <= toleranceSeconds;
}
