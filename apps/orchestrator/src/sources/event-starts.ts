// An event's key is stored first and names its execution, and whoever then has the event tries to insert that. So an
// event that comes again after a fault finds its execution, or makes up for it, and never starts a second.

import { hash } from 'node:crypto';
import type { PreparedWorkflow } from '@millrace/catalog';
import { acceptedAt, derivedExecutionId, ExecutionIds, laneOf, type Origin, startRecord } from '@millrace/journal';
import { filesIn, type Item, itemOfEvent, type TriggerEvent } from '@millrace/node-kit';
import { newExecution, Storage } from '@millrace/storage';
import { Metrics, Tracing } from '@millrace/telemetry';
import { Injectable } from '@nestjs/common';
import { Admission } from '../admission/admission.ts';

/** Files that have no execution by then are removed. */
const ORPHANED_AFTER_MS = 60 * 60_000;

export interface Source {
  workflow: PreparedWorkflow;
  trigger: string;
  /** Keys are unique within it. */
  scope: string;
  /** Throws unless this orchestrator still runs the trigger. */
  confirm(): Promise<void>;
}

interface Claimed {
  event: TriggerEvent;
  eventKey: string;
  journal: string;
  isNew: boolean;
}

@Injectable()
export class EventStarts {
  readonly #ids = new ExecutionIds();

  constructor(
    private readonly storage: Storage,
    private readonly admission: Admission,
    private readonly tracing: Tracing,
    private readonly metrics: Metrics,
  ) {}

  async start(source: Source, executions: TriggerEvent[][]): Promise<void> {
    const seen = new Set<string>();
    const claims = executions.flatMap((events) => {
      const journal = this.#ids.next(Date.now());
      return events
        .filter(({ key }) => !seen.has(key) && seen.add(key))
        .map((event) => this.#claim(source, event, journal));
    });
    const groups = [...Map.groupBy(await Promise.all(claims), ({ journal }) => journal).values()];
    // An orchestrator that was overtaken may have seen only part of its successor's execution.
    if (groups.some(([first]) => !first!.isNew)) await source.confirm();
    await Promise.all(groups.map((group) => this.#insert(source, group)));
  }

  async #claim({ workflow, scope }: Source, event: TriggerEvent, candidate: string): Promise<Claimed> {
    const eventKey = `${workflow.snapshot.workflowId}/event/${hash('sha256', `${scope} ${event.key}`, 'base64url').slice(0, 32)}`;
    const { journal } = await this.storage.eventKeys.claim(eventKey, { journal: candidate });
    return { event, eventKey, journal, isNew: journal === candidate };
  }

  async #insert(source: Source, group: Claimed[]): Promise<void> {
    const { workflow, trigger } = source;
    const { workflowId } = workflow.snapshot;
    const { journal: first, isNew } = group[0]!;
    // One key for the execution, which tells later that it has been and gone, whichever of its events comes again.
    const eventKey = `${workflowId}/event/${first}`;
    for (let turn = 0; ; turn++) {
      const journal = turn === 0 ? first : derivedExecutionId(acceptedAt(first), eventKey, turn);
      const holder = isNew && turn === 0 ? undefined : await this.storage.row(journal);
      if (holder?.eventKey === eventKey) return;
      if (holder) continue;
      // After the row was looked for, since a key is marked before its execution is removed.
      if ((await this.storage.eventKeys.claim(eventKey, { journal: first })).spent) return;

      const outputs = [await this.#itemsOf(group, journal)];
      const span = this.tracing.tracer?.begin(trigger);
      span?.end(false, { 'millrace.workflow.id': workflowId });
      const origin: Origin = { workflowId, snapshot: workflow.id, mode: 'trigger', trace: span?.ref() };
      const record = await startRecord(
        { journal, at: Date.now(), origin, trigger, outputs },
        this.storage.blobs(journal),
      );
      const won = await this.storage.insert(newExecution(record, eventKey, { eventKey }));
      if (won === 'first') this.metrics.accepted.inc({ workflow: this.metrics.workflow(workflowId) });
      if (won) return this.admission.look(laneOf(record));
    }
  }

  async #itemsOf(group: Claimed[], journal: string): Promise<Item[]> {
    const files = filesIn(this.storage.blobs(journal));
    let reminded: Promise<void> | undefined;
    const write: typeof files.write = async (...content) => {
      await (reminded ??= this.storage.remind(journal, Date.now() + ORPHANED_AFTER_MS));
      return files.write(...content);
    };
    const items: Item[] = [];
    for (const { event } of group) items.push(await itemOfEvent(event, { ...files, write }));
    return items;
  }
}
