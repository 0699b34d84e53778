import { type Edge, isObject } from '@millrace/workflow';
import { keepsItem } from './roles.ts';
import { LONGEST_WALK, type Subject } from './subject.ts';
import type { Suspect } from './suspect.ts';

const REQUEST_FIELDS = ['body', 'query', 'headers', 'params'];
const FIELD_NAME = /^(?:assignments\.assignments|fields\.values|values\.\w+|workflowInputs\.values)\[\d+\]\.name$/;

/** The fields that a node is known to put on its items. */
export function fieldsMadeBy(suspect: Suspect): string[] {
  if (suspect.kind === 'webhook') return REQUEST_FIELDS;
  if (suspect.isCode) return suspect.scripts.flatMap(({ facts }) => facts.keys);
  return suspect.texts.flatMap(({ parameter, key, text }) => {
    if (key === 'fieldLabel') return [text];
    if (parameter === 'jsonOutput') return [...text.matchAll(/"([^"\\]+)"\s*:/g)].map(([, name]) => name!);
    return FIELD_NAME.test(parameter) ? [text.split('.')[0]!] : [];
  });
}

/** Whether the field comes out on this connection as it went into the sender. */
function passesField(sender: Suspect, { output }: Edge, field: string): boolean {
  if (sender.node.disabled || sender.role === 'pass' || sender.role === 'gate' || keepsItem(sender)) return true;
  if (sender.isLoop) return output === sender.loopOutput;
  if (sender.kind !== 'set') return false;
  const { keepOnlySet, includeOtherFields, include, mode } = sender.parameters;
  if (keepOnlySet || includeOtherFields === false || include === 'none' || mode === 'raw') return false;
  return !fieldsMadeBy(sender).some((name) => name === field || name.startsWith('='));
}

/** The connections on which the items that a node would read the field from were made. None when it cannot be told. */
export function makersOf(subject: Subject, name: string, field: string): Edge[] {
  const makers: Edge[] = [];
  const passed = new Set([name]);
  for (const each of passed) {
    const edges = subject.feeding(each);
    if (edges.length === 0 || passed.size > LONGEST_WALK) return [];
    for (const edge of edges) {
      if (passesField(subject.get(edge.from), edge, field)) passed.add(edge.from);
      else makers.push(edge);
    }
  }
  return makers;
}

/** Whether a parameter names the field, as a column or a key. */
export function namesField({ parameters, texts }: Suspect, field: string): boolean {
  const mapped = isObject(parameters.columns) && isObject(parameters.columns.value) ? parameters.columns.value : {};
  return (
    Object.hasOwn(mapped, field) || texts.some(({ text }) => text.split(',').some((part) => part.trim() === field))
  );
}
