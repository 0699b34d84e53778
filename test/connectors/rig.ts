import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import type { TestServer } from '@millrace/servers/testing';
import { observe } from '../conformance/observe.mjs';
import { Client, eventually } from '../harness/client.ts';
import { EMBEDDED, type Instance, type Settings } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { node, type TestNode } from '../harness/workflows.ts';

const START_LIMIT_MS = 15 * 60_000;

export const CONTINUE = { onError: 'continueRegularOutput' };
export const locator = (value: string, mode = 'name') => ({ __rl: true, mode, value });
export const portOf = ({ url }: TestServer) => Number(new URL(url).port);

/** One server for all the tests of a file or a `describe`. The first start may have to fetch it. */
export function sharedServer<Server extends { stop(): unknown }>(start: () => Promise<Server>): () => Server {
  let server: Server | undefined;
  beforeAll(async () => void (server = await start()), START_LIMIT_MS);
  afterAll(() => server?.stop());
  return () => server!;
}

/** What a user does to try a node against a service. */
export class Rig {
  constructor(readonly millrace: () => Instance) {}

  get client(): Client {
    return new Client(this.millrace().url);
  }

  /** Gives what a node needs to use it. */
  async credential(type: string, data: object, name = type) {
    const { status, body } = await this.client.api('POST', '/credentials', { name, type, data });
    expect(status === 200 || body).toBe(true);
    return { credentials: { [type]: { id: body.id as string } } };
  }

  async testOf({ credentials }: { credentials: Record<string, { id: string }> }) {
    return (await this.client.api('POST', `/credentials/${Object.values(credentials)[0].id}/test`)).body;
  }

  /** Sends the rows through the nodes, and gives the execution's id. */
  async start(nodes: TestNode | TestNode[], rows: object[] = [{}]): Promise<string> {
    const workflow = await this.client.publish([
      node('Rows', 'splitOut', 1, { fieldToSplitOut: 'body.rows' }),
      ...[nodes].flat(),
    ]);
    return (await workflow.send({ rows })).id;
  }

  /** The last node's outputs, or the execution's error. */
  async result(id: string) {
    const { data } = await eventually(async () => {
      const execution = await this.client.execution(id);
      return execution.stoppedAt && execution.status !== 'waiting' && execution;
    });
    const { runData, lastNodeExecuted, error } = data.resultData;
    const outputs = runData[lastNodeExecuted].at(-1).data?.main ?? [];
    const [rows = [], failed = []] = outputs.map((items) => items.map(({ json }) => json));
    return {
      rows,
      failed,
      items: outputs[0],
      error: error && [error.message, error.description].filter(Boolean).join(' | '),
      stored: JSON.stringify(data),
    };
  }

  async run(nodes: TestNode | TestNode[], rows?: object[]) {
    return this.result(await this.start(nodes, rows));
  }

  async pickList(given: TestNode, list: string) {
    const { body } = await this.client.api('POST', `/node-types/${given.type as string}/options`, {
      node: { ...given, position: [0, 0] },
      list,
    });
    return body.data ?? body;
  }

  /** Publishes a trigger alone. */
  async publish(trigger: TestNode, settings = {}) {
    const { client } = this;
    const id = await client.save([trigger], settings);
    const publishing = await client.api('POST', `/workflows/${id}/publish`);
    const outputs = async () =>
      (await client.executionsOf(id, { status: 'success', includeData: true }))
        .reverse()
        .map(({ data }) => data.resultData.runData[trigger.name][0].data.main[0]);
    const state = async () => (await client.api('GET', `/workflows/${id}/triggers`)).body.data[0];
    return {
      id,
      publishing,
      state,
      /** Resolves when a poll has begun and succeeded after this call. */
      polled: (since = new Date().toISOString()) => eventually(async () => (await state()).polledAt > since),
      /** The items of each execution, once there are that many. */
      executions: (count: number) =>
        eventually(async () => {
          const all = await outputs();
          return all.length >= count && all;
        }),
      sample: async () => this.result((await client.api('POST', `/workflows/${id}/runs`, {})).body.executionId),
      unpublish: () => client.api('POST', `/workflows/${id}/deactivate`),
    };
  }

  /** A case that was recorded from n8n against the same kind of server, whose port is its `placeholder`. */
  testRecorded(name: string, placeholder: string, server: () => TestServer): void {
    const text = readFileSync(join(import.meta.dirname, 'cases', `${name}.json`), 'utf8');
    test(`as in n8n: ${JSON.parse(text).title}`, async () => {
      const recorded = JSON.parse(
        text.replace(new RegExp(`"@@${placeholder}@@"|@@${placeholder}@@`), String(portOf(server()))),
      );
      expect(await observe(this.millrace().api, recorded)).toEqual(recorded.expect);
    });
  }
}

export function sharedRig(settings?: Settings): Rig {
  return new Rig(sharedInstance(EMBEDDED, settings));
}

export const EVERY_SECOND = { pollTimes: { item: [{ mode: 'custom', cronExpression: '* * * * * *' }] } };
export const jsonOf = (executions) => executions.map((items) => items.map(({ json }) => json));
