import { basename } from 'node:path/posix';
import {
  type ApiCall,
  type BinaryFile,
  callApi,
  dataOf,
  defineCredential,
  type Fault,
  field,
  type Files,
  httpUrlOf,
  isObject,
  isSuccess,
  type JsonObject,
  NodeError,
  type Outside,
  refusalOf,
  toText,
} from '@millrace/node-kit';

export const telegramCredential = defineCredential({
  name: 'telegramApi',
  displayName: 'Telegram',
  fields: {
    accessToken: field.secret('Bot token', { required: true }),
    baseUrl: field.text('Address of the API', 'https://api.telegram.org'),
  },
  /** The token goes in the path: `/getMe` becomes `/bot<token>/getMe`, and `/file/a` becomes `/file/bot<token>/a`. */
  authenticate({ accessToken, baseUrl }, { url }) {
    const base = httpUrlOf(baseUrl).href.replace(/\/*$/, '/');
    const { href } = httpUrlOf(url);
    if (!href.startsWith(base)) throw new NodeError(`A Telegram credential signs only calls to ${base}`);
    return {
      url: base + href.slice(base.length).replace(/^(?:file\/)?/, (kind) => `${kind}bot${accessToken.trim()}/`),
    };
  },
  test: (outside: Outside): Promise<unknown> => callBot(outside, 'getMe'),
});

function faultOf({ ok, description, parameters }: JsonObject): Fault | undefined {
  if (ok !== false) return undefined;
  const seconds = isObject(parameters) ? Number(parameters.retry_after) : 0;
  return { message: toText(description) || 'Telegram refused the call', retryAfterMs: seconds * 1000 || undefined };
}

async function targetOf(outside: Outside, path: string): Promise<{ url: string; credentialType: string }> {
  const { baseUrl } = await dataOf(outside, telegramCredential);
  return { url: `${baseUrl.replace(/\/+$/, '')}/${path}`, credentialType: telegramCredential.name };
}

/** Gives the whole reply. */
export async function callBot(
  outside: Outside,
  method: string,
  content: Partial<ApiCall> = { json: {} },
): Promise<JsonObject> {
  return callApi(outside, { method: 'POST', ...(await targetOf(outside, method)), ...content }, faultOf);
}

/** Takes the reply of `getFile`. */
export async function download(
  outside: Outside,
  { result }: JsonObject,
  files: Files,
  mimeType?: string,
): Promise<BinaryFile> {
  const path = isObject(result) ? toText(result.file_path) : '';
  if (!path) throw new NodeError('Telegram gave no path for the file');
  const details = { fileName: basename(path), mimeType };
  const response = await outside.http({
    method: 'GET',
    ...(await targetOf(outside, `file/${path}`)),
    saverFor: () => (content) => files.write(content, details),
  });
  if (!isSuccess(response)) throw refusalOf(response);
  return response.file ?? files.write(response.body, details);
}
