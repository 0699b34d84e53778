import type { Reader, ScriptTemplate, StaticDataKind } from '@millrace/expressions/guest';
import type { BinaryFile, JsonObject } from '@millrace/workflow';
import type { Answer } from './answer.ts';

/** What a guest can ask of its node run, blocking until it knows. */
export interface Reads extends Omit<Reader, 'facts' | 'json' | 'inputAt' | 'outputAt' | 'linkedItem'> {
  // Each of these gives `count` answers, for the positions from `first` on.
  inputsAt(first: number, count: number): Answer[];
  outputsAt(first: number, count: number, node: string, output?: number, run?: number): Answer[];
  linkedItems(first: number, count: number, node: string): Answer[];
  inputCount(): number;
  template(source: string): ScriptTemplate;
  staticData(kind: StaticDataKind): JsonObject;
}

/** Bodies are in base64. */
export interface ScriptRequest {
  method: string;
  url: string;
  query: JsonObject;
  arrayFormat: 'indices' | 'brackets' | 'repeat' | 'comma';
  headers: Record<string, string>;
  body?: { bytes: string } | { form: JsonObject } | { parts: ScriptPart[] };
  auth?: { username: string; password: string };
  timeoutMs?: number;
  followRedirects: boolean;
  maxRedirects?: number;
  allowUnauthorizedCerts: boolean;
}

export interface ScriptPart {
  name: string;
  bytes: string;
  fileName?: string;
  mimeType?: string;
}

export interface ScriptResponse {
  status: number;
  statusMessage: string;
  headers: Record<string, string | string[] | undefined>;
  body: string;
}

/** What Code can have done while it goes on. Contents are in base64. */
export interface Actions {
  readFile(id: string): Promise<string>;
  writeFile(content: string, fileName?: string, mimeType?: string): Promise<BinaryFile>;
  http(request: ScriptRequest): Promise<ScriptResponse>;
}

/** The most positions that one read may ask for. */
export const LARGEST_WINDOW = 1024;
