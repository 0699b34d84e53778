import { isUtf8 } from 'node:buffer';
import { basicAuthorization, type Files, type HttpRequest, type HttpResponse, withQuery } from '@millrace/node-kit';
import { type BinaryFile, NodeError } from '@millrace/workflow';
import { stringify } from 'qs';
import type { Actions, ScriptPart, ScriptRequest } from '../calls.ts';

export type Http = (request: HttpRequest) => Promise<HttpResponse>;

/** Without `http`, the script is pure and may make no call. */
export function actionsOf(files: Files, http: Http | undefined): Actions {
  return {
    readFile: async (id) => (await files.read({ id } as BinaryFile)).toString('base64'),
    async writeFile(base64, fileName, mimeType) {
      const content = Buffer.from(base64, 'base64');
      if (fileName || mimeType || !isUtf8(content)) return files.write(content, { fileName, mimeType });
      return { ...(await files.write(content, { mimeType: 'text/plain' })), fileExtension: undefined };
    },
    async http(request) {
      if (!http) throw new NodeError('To make a call, the code must name helpers.httpRequest or helpers.request');
      const { status, statusMessage, headers, body } = await http(await toHttpRequest(request));
      return { status, statusMessage, headers, body: body.toString('base64') };
    },
  };
}

/** Field by field, so that a script can set nothing else, such as a credential. */
async function toHttpRequest(request: ScriptRequest): Promise<HttpRequest> {
  const { method, url, query, arrayFormat, auth, timeoutMs, followRedirects, maxRedirects, allowUnauthorizedCerts } =
    request;
  const { bytes, contentType } = await encodeBody(request);
  const headers = {
    ...request.headers,
    ...(auth && { authorization: basicAuthorization(auth.username, auth.password) }),
    ...(contentType && { 'content-type': contentType }),
  };
  return {
    method,
    url: withQuery(url, stringify(query, { arrayFormat, skipNulls: true })),
    headers,
    body: bytes,
    timeoutMs,
    followRedirects,
    maxRedirects,
    allowUnauthorizedCerts,
  };
}

async function encodeBody({ body, arrayFormat }: ScriptRequest): Promise<{ bytes?: Uint8Array; contentType?: string }> {
  if (!body) return {};
  if ('bytes' in body) return { bytes: Buffer.from(body.bytes, 'base64') };
  if ('form' in body) return { bytes: Buffer.from(stringify(body.form, { arrayFormat })) };
  const encoded = new Response(toFormData(body.parts));
  return { bytes: new Uint8Array(await encoded.arrayBuffer()), contentType: encoded.headers.get('content-type')! };
}

function toFormData(parts: ScriptPart[]): FormData {
  const form = new FormData();
  for (const { name, bytes, fileName, mimeType } of parts) {
    const content = Buffer.from(bytes, 'base64');
    if (fileName === undefined && mimeType === undefined) form.append(name, content.toString());
    else form.append(name, new Blob([content], { type: mimeType }), fileName);
  }
  return form;
}
