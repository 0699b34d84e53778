import type { NodeRun } from '@millrace/engine';
import { executionOf } from '@millrace/journal';
import type { History, Journal } from './run.ts';

/** Takes out what may differ between two runs: ids, times, signatures and the marks of requests. */
export const scrub = (text: string): string =>
  text.replace(/\b(\d{19}|\d{13}|request-\d+)\b|signature(":"|=)[\w-]+/g, '*');

/** Where an item's source lies in the journal depends on where steps happened to end. */
const withoutPlaces = (key: string, value: unknown): unknown => (key === 'from' ? undefined : value);

export const runsOf = ({ entries }: Journal): NodeRun[] => entries.filter((entry) => entry.kind === 'run');

export const triggeredOf = ({ journals }: History): Journal[] => journals.filter(({ row }) => row.mode === 'webhook');

/** The request that started an execution. */
export function requestOf(journal: Journal) {
  return runsOf(journal)[0]!.outputs[0]![0]!.json as { headers: { mark: string }; body: { event: number } };
}

/** An execution's journals, with those of its detached jobs and of the error executions that it caused. */
export function familyOf(history: History, execution: string): Journal[] {
  return history.journals.flatMap((journal) => {
    if (executionOf(journal.row.id) === execution) return [journal];
    return journal.row.parentId === execution ? familyOf(history, journal.row.id) : [];
  });
}

/** Each status, node run and call of a family, as a line. A call that was repeated counts once. */
export function resultOf(history: History, execution: string): string[] {
  const lines = familyOf(history, execution).flatMap((journal) => {
    const { id, workflowId, status } = journal.row;
    const calls = new Map(history.calls.filter((call) => call.journal === id).map((call) => [call.key, call]));
    const runs = runsOf(journal).map(({ job, node, index, outputs, error }, place) => {
      // A failure's report quotes the node, which names its version.
      const items =
        node === 'Failed' ? [] : outputs.map((each) => each.map(({ json, pairedItem }) => [json, pairedItem]));
      return `run ${place}: ${job} ${node} ${index} ${error?.message ?? JSON.stringify(items, withoutPlaces)}`;
    });
    return [`status ${status}`, ...runs, ...calls.values().map(({ url, body }) => `call ${url} ${body}`)].map((line) =>
      scrub(`${workflowId} ${id} ${line}`),
    );
  });
  return lines.sort();
}
