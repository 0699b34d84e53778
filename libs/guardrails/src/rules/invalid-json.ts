import { split } from '@millrace/expressions';
import { parseLenientJson } from '@millrace/node-kit';
import { Level } from '@millrace/node-kit/visibility';
import { messageOf } from '@millrace/workflow';
import type { Rule } from '../finding.ts';
import type { Suspect } from '../suspect.ts';

/** For types that have no description here. */
const JSON_PARAMETERS = new Set(['jsonSchemaExample', 'inputSchema']);
/** Set and Form repair what people type. */
const REPAIRED = 'jsonOutput';
const STRING = /"(?:[^"\\]|\\.)*"/gs;

function isJsonParameter({ prepared: { type }, node }: Suspect, name: string): boolean {
  if (!type) return JSON_PARAMETERS.has(name);
  const { properties } = type.description;
  if (!properties.some((property) => property.type === 'json' && property.name === name)) return false;
  return new Level(properties, node.parameters, node.typeVersion).shown(name)?.type === 'json';
}

/** The text with a value for each expression. None when one stands where it might give any part of the JSON. */
function filledIn(text: string): string | undefined {
  if (!text.startsWith('=')) return text;
  const [first, ...rest] = split(text.slice(1)).texts;
  let filled = first!;
  for (const next of rest) {
    const isInString = filled.replace(STRING, '').includes('"');
    const isValue = /[:[]$/.test(filled.trimEnd()) && /^\s*[,}\]]/.test(next);
    if (!isInString && !isValue) return undefined;
    filled += `0${next}`;
  }
  return filled;
}

export const invalidJson: Rule = {
  id: 'invalid-json',
  severity: 'error',
  summary: 'A JSON field that is not strict JSON',
  *check(suspect) {
    for (const { parameter, key, text } of suspect.texts) {
      const json = parameter === key && isJsonParameter(suspect, key) ? filledIn(text) : undefined;
      if (!json?.trim()) continue;
      try {
        (key === REPAIRED ? parseLenientJson : JSON.parse)(json);
      } catch (error) {
        // The parser's message may quote the text, and that may hold a secret.
        const reason = messageOf(error).replace(/, (?:\.\.\.)?".*$/s, '');
        const mend =
          !text.startsWith('=') && text.includes('{{')
            ? 'Make the field an expression: without a leading =, {{ }} is only text.'
            : 'Put keys and strings in double quotes, and drop comments and trailing commas.';
        yield { parameter, message: `"${parameter}" is not valid JSON: ${reason}`, mend };
      }
    }
  },
};
