import { SIGNATURE_SCHEMES, type WebhookSignature } from '@millrace/node-kit';
import { z } from 'zod';

/** Each costs a pass over the body of every request. */
const MAX_SECRETS = 10;
const STANDARD_SECRET = /^(?:whsec_)?[A-Za-z0-9+/]{16,}={0,2}$/;

const headerName = z.string().regex(/^[\w-]+$/, 'Expected the name of a header');

export const webhookSignature = z
  .strictObject({
    scheme: z.enum(SIGNATURE_SCHEMES),
    secrets: z.array(z.string().min(1)).min(1).max(MAX_SECRETS),
    toleranceSeconds: z.int().min(1).optional(),
    header: headerName.optional(),
    prefix: z.string().optional(),
    algorithm: z.enum(['sha1', 'sha256', 'sha512']).optional(),
    encoding: z.enum(['hex', 'base64']).optional(),
    timestampHeader: headerName.optional(),
  })
  .refine(({ scheme, header }) => scheme !== 'hmac' || header, 'The scheme hmac needs a header')
  .refine(
    ({ scheme, secrets: _secrets, toleranceSeconds: _seconds, ...rest }) =>
      scheme === 'hmac' || Object.keys(rest).length === 0,
    'Only the scheme hmac takes header, prefix, algorithm, encoding and timestampHeader',
  )
  .refine(
    ({ scheme, toleranceSeconds, timestampHeader }) =>
      !toleranceSeconds || timestampHeader || ['standardWebhooks', 'stripe', 'slack'].includes(scheme),
    'This scheme signs no timestamp, so toleranceSeconds would do nothing',
  )
  .refine(
    ({ scheme, secrets }) => scheme !== 'standardWebhooks' || secrets.every((secret) => STANDARD_SECRET.test(secret)),
    'A secret of Standard Webhooks is whsec_ and a key in base64',
  ) satisfies z.ZodType<WebhookSignature>;
