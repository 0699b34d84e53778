import type { HttpResponse } from '@millrace/node-kit';

/** Shorter text turns up by chance, and replacing it would damage the reply. */
const MIN_SECRET_LENGTH = 8;

function textsIn(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(textsIn) : [];
}

/** A secret as it was given, without a scheme such as `Bearer`, and as a URL or JSON text would hold it. */
function spellingsOf(secret: string): string[] {
  const bare = secret.replace(/^\w+ /, '');
  return [bare, encodeURIComponent(bare.toWellFormed()), JSON.stringify(bare).slice(1, -1)];
}

/** Services like to quote the key that they refuse, and a refusal's body is stored with the execution. */
export function redacted(response: HttpResponse, secrets: unknown): HttpResponse {
  const spellings = textsIn(secrets)
    .flatMap(spellingsOf)
    .filter((spelling) => spelling.length >= MIN_SECRET_LENGTH && response.body.includes(spelling));
  if (spellings.length === 0) return response;
  // Latin-1 maps bytes to characters one to one, so the rest of the body stays as it is in any charset.
  const text = spellings.reduce(
    (rest, spelling) => rest.replaceAll(Buffer.from(spelling).toString('latin1'), '[redacted]'),
    response.body.toString('latin1'),
  );
  return { ...response, body: Buffer.from(text, 'latin1') };
}

/** For the message of a client library. A password may be short, so one that stands alone goes at any length. */
export function withoutSecrets(text: string, secrets: string[]): string {
  return secrets.flatMap(spellingsOf).reduce((rest, secret) => {
    if (secret.length >= MIN_SECRET_LENGTH) return rest.replaceAll(secret, '[redacted]');
    return secret ? rest.replace(/[^\s"'`]+/g, (word) => (word === secret ? '[redacted]' : word)) : rest;
  }, text);
}
