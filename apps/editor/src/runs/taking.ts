import { record, recordPin, Topology } from '@millrace/partial-runs';
import { api, withQuery } from '../api/client.ts';
import type { Diagram } from '../api/types.ts';
import { MOST_PINNED, setPin } from '../draft/edits.ts';
import type { History } from '../draft/history.ts';
import { allItems, executionOf, followJob } from './job-runs.ts';
import type { ManualRuns } from './manual-runs.ts';

export const jobWorkflowPath = (jobId: string): string =>
  withQuery(`/executions/${executionOf(jobId)}/workflow`, { jobId });

/**
 * Makes a past job's data the draft's results, and pins its trigger's items so that a full run repeats the event.
 * Other pins would hide that data, and are taken off. Gives the draft's name for the node that failed.
 */
export async function takeJob(jobId: string, history: History, manual: ManualRuns): Promise<string | undefined> {
  const [asItRan, { runs }] = await Promise.all([
    api.get<Diagram>(jobWorkflowPath(jobId)),
    followJob(jobId, new AbortController().signal, () => {}),
  ]);
  const past = new Topology({ nodes: asItRan.nodes, connections: asItRan.connections });
  const nameNow = (name: string): string | undefined =>
    history.draft.nodes.find(({ id }) => id === past.id(name))?.name;
  const [first] = runs;
  const trigger = first?.outputs.length === 1 ? nameNow(first.node) : undefined;
  const items = trigger ? await allItems({ jobId, runId: first!.id, output: 0 }, MOST_PINNED / 2) : undefined;
  const pin = items?.some(({ binary }) => binary) ? undefined : items;

  history.edit((draft) => {
    const unpinned = runs.reduce((each, { node }) => setPin(each, nameNow(node) ?? node), draft);
    return trigger ? setPin(unpinned, trigger, pin) : unpinned;
  });
  const results = record(past, {}, { jobId, runs: runs.map((run) => ({ ...run, reused: false })) });
  manual.keep(trigger && pin ? recordPin(new Topology(history.draft), results, trigger) : results);
  const failed = runs.findLast(({ status }) => status === 'error');
  return failed && nameNow(failed.node);
}
