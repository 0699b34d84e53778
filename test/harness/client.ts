import { randomUUID } from 'node:crypto';
import { Api, until } from '../lib/api.mjs';
import { KEY } from './instance.ts';
import { chain, hook, type TestNode } from './workflows.ts';

export const eventually = <T>(attempt: () => T | Promise<T>) => until('the expected state', 60, attempt, 25);

async function answerOf(response: Response) {
  const text = await response.text();
  const { status, headers } = response;
  return { status, headers, text, id: headers.get('x-millrace-execution-id')!, body: text && JSON.parse(text) };
}

/** What a user does with a gateway. */
export class Client {
  constructor(
    readonly url: string,
    private readonly login: object = { 'x-n8n-api-key': KEY },
  ) {}

  async api(method: string, path: string, body?: unknown, headers = {}) {
    const all = { ...this.login, 'content-type': 'application/json', ...headers };
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    return answerOf(await fetch(`${this.url}/api/v1${path}`, { method, headers: all, body: text }));
  }

  async post(url: string, body: unknown = {}, more = {}) {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const headers = { 'content-type': 'application/json', ...more };
    return answerOf(await fetch(new URL(url, this.url), { method: 'POST', headers, body: text }));
  }

  async save(nodes: TestNode[], settings = {}): Promise<string> {
    return (await new Api(this.url, KEY).call('POST', '/workflows', chain(nodes, settings))).id;
  }

  /** Publishes a Webhook on a path of its own, followed by these nodes. */
  async publish(nodes: TestNode[], { responseMode = 'onReceived', settings = {}, webhook = {} } = {}) {
    const path = randomUUID();
    const id = await this.save([hook(path, responseMode, webhook), ...nodes], settings);
    await new Api(this.url, KEY).call('POST', `/workflows/${id}/publish`);
    return {
      id,
      path: `/webhook/${path}`,
      send: (body?: unknown, headers = {}) => this.post(`/webhook/${path}`, body, headers),
      change: (others: TestNode[]) =>
        this.api('PUT', `/workflows/${id}`, chain([hook(path, responseMode, webhook), ...others])),
    };
  }

  async execution(id: string) {
    return (await this.api('GET', `/executions/${id}?includeData=true`)).body;
  }

  executionsOf(workflowId: string, query = {}) {
    return new Api(this.url, KEY).executions({ workflowId, ...query });
  }

  /** Goes by the list, whose status is the last thing that follows from a record. */
  async reaches(id: string, status: string) {
    const { workflowId } = await this.execution(id);
    await eventually(async () => (await this.executionsOf(workflowId, { status })).some((each) => each.id === id));
    return this.execution(id);
  }
}

export const outputOf = ({ data }, node: string) =>
  data.resultData.runData[node][0].data.main[0].map(({ json }) => json);
