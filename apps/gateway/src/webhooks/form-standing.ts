import type { Catalog } from '@millrace/catalog';
import { during, poll } from '@millrace/concurrency';
import { isFinal, type JournalRecord } from '@millrace/journal';
import type { WebhookRoute } from '@millrace/node-kit';
import type { Storage } from '@millrace/storage';
import type { Receiver } from './reception.ts';

/** How long a browser waits for the next page before it is told that the workflow is still running. */
const PATIENCE_MS = 5000;

/** A record that waits for a request, and the node that takes it. */
export interface Waiting {
  record: JournalRecord;
  receiver: Receiver;
  route: WebhookRoute;
}

/** Where an execution stands for somebody who fills in its form. */
export type Standing = Waiting | 'running' | 'succeeded' | 'failed';

export async function waitingAt(record: JournalRecord, catalog: Catalog): Promise<Waiting | undefined> {
  if (record.next.kind !== 'wait' || !record.next.webhook) return undefined;
  const { snapshot, node: name, parameters } = record.next.webhook;
  const workflow = await catalog.snapshot(snapshot);
  const node = workflow.node(name);
  const route = node.type!.webhook!.route(parameters, node.node.typeVersion);
  return { record, receiver: { workflow, node, parameters }, route };
}

export async function standingOf(journal: string, storage: Storage, catalog: Catalog): Promise<Standing> {
  const standing = await poll(async (): Promise<Standing | undefined> => {
    const [row, last] = await Promise.all([storage.row(journal), storage.lastRecord(journal)]);
    // The URL is signed, so the execution did exist, and has ended without being kept.
    if (!row || !last) return 'succeeded';
    if (isFinal(row.status)) return row.status === 'success' ? 'succeeded' : 'failed';
    // The status is written last, so until then something may still have to follow from the wait's record.
    const waiting = row.stopRequested || row.seq < last.seq ? undefined : await waitingAt(last, catalog);
    return waiting?.route.page ? waiting : undefined;
  }, during(PATIENCE_MS));
  if (typeof standing === 'object') return standing;

  let latest: Waiting | undefined;
  for await (const record of storage.scan(journal)) {
    const waiting = await waitingAt(record, catalog);
    if (waiting?.route.page) latest = waiting;
  }
  return latest?.route.page === 'ending' ? latest : (standing ?? 'running');
}
