import { type Catalog, routesOf, type WorkflowDocument } from '@millrace/catalog';
import { readSettings, toConfig } from '@millrace/config';
import { isFinal, type JournalRecord, laneOf, openBody } from '@millrace/journal';
import type { StepMessage } from '@millrace/messaging';
import { builtInNodes } from '@millrace/nodes';
import type { Entry } from '@millrace/engine';
import type { ExecutionRow, Storage } from '@millrace/storage';
import type { Definition } from '@millrace/workflow';
import { Chance, seedProcess } from './chance.ts';
import { clock } from './clock.ts';
import { cipher, Cluster, ENCRYPTION_KEY, SharingCatalog } from './cluster.ts';
import { Faults } from './faults.ts';
import { type Call, Recipient } from './recipient.ts';
import type { Scenario } from './scenario.ts';
import { Senders } from './senders.ts';
import { Store } from './store.ts';
import { ROOT, VERSION } from './workflows.ts';

const LONGEST_RUN_MS = 120_000;
/** Longer than a write of unknown outcome, or a copy of a message, is under way. */
const AFTERMATH_MS = 2600;
const QUIET_MS = 120;
const LEAP_MS = 1000;
const REMINDERS_DUE_MS = 10_000;
const config = toConfig(readSettings({}), ENCRYPTION_KEY);

export interface Journal {
  row: ExecutionRow;
  records: JournalRecord[];
  entries: Entry[];
}

/** All that can be seen of a run afterwards. */
export interface History extends Pick<Senders, 'answers' | 'resumes'>, Pick<Store, 'committedAt' | 'stoppedAt'> {
  journals: Journal[];
  calls: Call[];
  steps: StepMessage[];
  /** Of the webhook's workflow. Each is in effect everywhere from `at`. */
  versions: { snapshot: string; at: number }[];
  /** What was seen to be wrong while it ran. */
  problems: string[];
  trace: string[];
}

async function publish(catalog: Catalog, id: string, definition: Definition, version: number): Promise<string> {
  const versioned = JSON.parse(JSON.stringify(definition).replaceAll(VERSION, String(version))) as Definition;
  const snapshot = { ...versioned, workflowId: id, versionId: String(version), name: id, active: true };
  const workflow = await catalog.keep(catalog.prepare(snapshot));
  const routes = routesOf(workflow).map(({ claim }) => claim);
  await catalog.workflows.put(id, version, { live: workflow.id, routes } as WorkflowDocument, routes);
  return workflow.id;
}

async function rowsOf({ executions }: Storage): Promise<ExecutionRow[]> {
  return [...(await executions.list({}, 10_000)), ...(await executions.list({ unlisted: true }, 10_000))];
}

async function journalOf(storage: Storage, row: ExecutionRow): Promise<Journal> {
  const records = await Array.fromAsync(storage.scan(row.id));
  const bodies = await Promise.all(records.map((record) => openBody(record, storage.blobs(row.id))));
  return { row, records, entries: bodies.flatMap(({ entries }) => entries) };
}

/** Runs a scenario on a new cluster until nothing is left to do. Without a seed there are no faults. */
export async function run(scenario: Scenario, seed?: number): Promise<History> {
  const isCalm = seed === undefined;
  const chance = new Chance(seed ?? -1);
  clock.reset();
  seedProcess(chance);
  const trace: string[] = [];
  const problems: string[] = [];
  const faults = new Faults(chance, isCalm, (line) => trace.push(`${clock.now} ${line}`));
  const store = new Store(faults);
  await store.open();
  const storage = store.direct();
  const catalog = new SharingCatalog(storage.documents, builtInNodes, cipher);
  const versions: History['versions'] = [];
  for (const [id, definition] of scenario.workflows) {
    const snapshot = await publish(catalog, id, definition, 0);
    if (id === ROOT) versions.push({ snapshot, at: 0 });
  }

  const recipient = new Recipient(faults);
  const cluster = new Cluster({ ...config, oneNodePerStep: scenario.oneNodePerStep }, faults, store, recipient);
  const { stream } = cluster.network;
  const senders = new Senders(cluster, faults, store, storage);
  for (const event of scenario.events)
    for (const at of event.sentAt) senders.send(isCalm ? { ...event, stopAfterMs: undefined } : event, at);

  clock.after(scenario.republishedAt, undefined, async () => {
    const version = { snapshot: await publish(catalog, ROOT, scenario.workflows.get(ROOT)!, 1), at: Infinity };
    versions.push(version);
    await catalog.announce();
    version.at = clock.now;
  });

  store.on('setBack', (journal) => problems.push(`Promise 7: the status of ${journal} went back`));
  store.on('record', (record) => {
    if (record.next.kind !== 'wait' || !record.next.webhook) return;
    clock.after(chance.pick([0, 20, 300]), undefined, async () => {
      if (isCalm && !(await letsGo(record))) problems.push(`Promise 6: ${record.journal} holds a slot while it waits`);
      for (let copies = chance.between(1, 2); copies > 0; copies--) senders.resume(record);
    });
  });

  /** Tells whether a waiting journal soon has nothing in its lane or the stream. */
  async function letsGo(wait: JournalRecord): Promise<boolean> {
    for (let looks = 0; looks < 100; looks++) {
      const holdsSlot = (await storage.cells.get(laneOf(wait)))?.text.includes(`"${wait.journal}"`);
      if (!holdsSlot && !stream.has(wait.journal, wait.seq)) return true;
      await clock.sleep(20);
    }
    return false;
  }

  async function unfinished(): Promise<string | undefined> {
    const open = (await rowsOf(storage)).find(({ status, lane, key }) => !isFinal(status) || lane || key);
    if (open) return `${open.id} is ${open.status}`;
    if (senders.busy > 0) return 'a request has no answer';
    return stream.messages.size > 0 ? 'a step is left in the stream' : undefined;
  }

  const isBusy = (): boolean => senders.busy > 0 || stream.messages.size > 0;

  /** Polling is most of a run's cost, so time leaps while nothing else happens. */
  async function playUntil(time: number): Promise<void> {
    do {
      const seen = trace.length;
      await clock.sleep(QUIET_MS);
      if (trace.length === seen) clock.now += LEAP_MS;
    } while (clock.now < time || (clock.now < LONGEST_RUN_MS && (isBusy() || (await unfinished()))));
  }

  async function conclude(): Promise<Journal[]> {
    await playUntil(scenario.republishedAt);
    faults.calmDown();
    if (!isCalm) await playUntil(clock.now + AFTERMATH_MS);
    // What one reminder mends may set another.
    for (let round = 0; round < 2; round++) {
      clock.now += REMINDERS_DUE_MS;
      await playUntil(0);
    }
    const left = await unfinished();
    if (left) problems.push(`Promise 7: at the end, ${left}`);
    if ((await storage.timers.due(Number.MAX_SAFE_INTEGER, 1)).length > 0) problems.push('A timer is left');
    return Promise.all((await rowsOf(storage)).map((row) => journalOf(storage, row)));
  }

  const journals = await clock.run(conclude());
  await store.close();
  problems.push(...cluster.errors);
  const [{ answers, resumes }, { committedAt, stoppedAt }] = [senders, store];
  return {
    journals,
    calls: recipient.calls,
    steps: stream.published,
    answers,
    resumes,
    committedAt,
    stoppedAt,
    versions,
    problems,
    trace,
  };
}
