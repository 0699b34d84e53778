import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Finding, RULES } from '@millrace/guardrails';
import { readText } from '../files/text.ts';

export const INVALID_WORKFLOW = {
  id: 'invalid-workflow',
  severity: 'error',
  summary: 'A file that is no workflow',
} as const;

export interface Linted {
  file: string;
  /** `workflow` is set where the file holds several. */
  findings: (Finding & { workflow?: string })[];
}

function uriOf(file: string): string {
  return isAbsolute(file) ? pathToFileURL(file).href : file.split(sep).map(encodeURIComponent).join('/');
}

/** The line of a node's name. One that a parameter has too is indented further. */
function lineFinder(file: string): (node: string) => number {
  const places = new Map<string, { line: number; indent: number }>();
  for (const [index, text] of readText(file).split('\n').entries()) {
    const [, { length: indent } = '', name] = /^(\s*)"name":\s*("(?:[^"\\]|\\.)*")/.exec(text) ?? [];
    if (name && indent <= (places.get(name)?.indent ?? Infinity)) places.set(name, { line: index + 1, indent });
  }
  return (node) => places.get(JSON.stringify(node))?.line ?? 1;
}

function resultsOf({ file, findings }: Linted): object[] {
  let lineOf: ReturnType<typeof lineFinder> | undefined;
  return findings.map(({ rule, severity, node, message, mend }) => ({
    ruleId: rule,
    level: severity,
    message: { text: `${node === null ? '' : `"${node}": `}${message}. ${mend}` },
    locations: [
      {
        physicalLocation: {
          artifactLocation: { uri: uriOf(file) },
          region: { startLine: node === null ? 1 : (lineOf ??= lineFinder(file))(node) },
        },
        ...(node !== null && { logicalLocations: [{ name: node }] }),
      },
    ],
  }));
}

export function toSarif(linted: Linted[]): object {
  const rules = [INVALID_WORKFLOW, ...RULES].map(({ id, severity, summary }) => ({
    id,
    shortDescription: { text: summary },
    defaultConfiguration: { level: severity },
  }));
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver: { name: 'millrace', rules } }, results: linted.flatMap(resultsOf) }],
  };
}
