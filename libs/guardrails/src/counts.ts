import type { Edge } from '@millrace/workflow';
import { givesRecordEach, keepsItem } from './roles.ts';
import type { Subject } from './subject.ts';
import type { Suspect } from './suspect.ts';

/** How many items a connection carries in one run. */
export interface Count {
  /** `several` is a list that may have been narrowed or ordered so that its first item is the wanted one. */
  items: 'one' | 'many' | 'several' | 'unknown';
  /** The node that makes it so. */
  by?: string;
}

const ONE_ITEM = new Set([
  'webhook',
  'formTrigger',
  'scheduleTrigger',
  'manualTrigger',
  'cron',
  'errorTrigger',
  'aggregate',
]);
const UNKNOWN: Count = { items: 'unknown' };

function madeBy(sender: Suspect, { output }: Edge): Count['items'] | undefined {
  const { kind, role, parameters, node } = sender;
  if (node.disabled || output === sender.errorOutput) return undefined;
  if (ONE_ITEM.has(kind) || (kind === 'limit' && parameters.maxItems === 1)) return 'one';
  if (kind === 'splitOut' || role === 'list') return 'many';
  if (sender.isLoop) {
    if (output !== sender.loopOutput) return 'many';
    return parameters.batchSize === 1 ? 'one' : typeof parameters.batchSize === 'number' ? 'many' : 'unknown';
  }
  if (sender.takesAllItems) return sender.scripts[0]?.facts.returns ?? 'unknown';
  if (kind === 'html' && parameters.operation === 'convertToHtmlTable') return 'one';
  const keepsCount =
    sender.isCode ||
    ['pass', 'gate', 'format', 'message'].includes(role) ||
    keepsItem(sender) ||
    givesRecordEach(sender);
  if (!keepsCount) return 'unknown';
  return node.executeOnce ? 'one' : undefined;
}

export function countOn(subject: Subject, last: Edge): Count {
  let isNarrowed = false;
  for (const edge of subject.wayTo(last)) {
    const sender = subject.get(edge.from);
    const items = madeBy(sender, edge);
    if (items) return { items: items === 'many' && isNarrowed ? 'several' : items, by: sender.name };
    isNarrowed ||= sender.role === 'gate' || sender.kind === 'sort';
  }
  return UNKNOWN;
}

/** What a node gets in one run, when all its connections agree. */
export function countInto(subject: Subject, { name, node }: Suspect): Count {
  if (node.executeOnce) return { items: 'one' };
  const counts = subject.feeding(name).map((edge) => countOn(subject, edge));
  return counts.length > 0 && counts.every(({ items }) => items === counts[0]!.items) ? counts[0]! : UNKNOWN;
}
