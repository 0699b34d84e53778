import { type Json, messageOf, NodeError, parseJson } from '@millrace/node-kit';

export function parseJsonFile(text: string): Json {
  try {
    return parseJson(text);
  } catch (error) {
    throw new NodeError(`The file is not valid JSON: ${messageOf(error)}`);
  }
}
