import { MEBIBYTE } from '@millrace/config';
import { messageOf, parseJson } from '@millrace/workflow';
import type { FastifyInstance, FastifyRequest } from 'fastify';
import { ApiError } from './api-error.ts';

/** A workflow is one document, and MongoDB takes 16 MiB. */
const LARGEST_BODY = 15 * MEBIBYTE;
const JSON_TYPE = /^application\/json\s*(;|$)/i;

/** Takes JSON, and an empty body of any media type. */
export function parseJsonBodies(server: FastifyInstance): void {
  server.removeAllContentTypeParsers();
  server.addContentTypeParser(
    '*',
    { parseAs: 'string', bodyLimit: LARGEST_BODY },
    async ({ headers }: FastifyRequest, text: string) => {
      if (text === '') return undefined;
      if (!JSON_TYPE.test(headers['content-type'] ?? ''))
        throw new ApiError(415, 'not_json', 'Send the body as application/json');
      try {
        return parseJson(text);
      } catch (error) {
        // The parser quotes the text around the fault, which may be a secret.
        throw new ApiError(
          400,
          'malformed',
          `The body is not valid JSON: ${messageOf(error).replace(/, (\.\.\.)?".*/s, '')}`,
        );
      }
    },
  );
}
