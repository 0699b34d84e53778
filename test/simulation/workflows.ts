import type { Definition } from '@millrace/workflow';
import { call, called, hook, node, set, subWorkflow, type TestNode, waitForRequest } from '../harness/workflows.ts';
import type { Chance } from './chance.ts';

export const ROOT = 'root';
/** Stands where a published workflow has the number of its version. */
export const VERSION = '@version';
const HANDLER = 'handler';
const DEEPEST = 2;

const SIMPLE = [
  'effect',
  'effect',
  'pure',
  'large',
  'flaky',
  'picky',
  'picky',
  'sleep',
  'callback',
  'callback',
] as const;
const COMPOUND = ['loop', 'join', 'nested', 'detached'] as const;

/** A node's output. */
type End = [name: string, output?: number];

/** Grows one workflow from blocks. Every item has a `v`, which depends on all that happened to it before. */
class Builder {
  readonly #nodes: TestNode[] = [];
  readonly #connections: Record<string, { main: object[][] }> = {};

  constructor(
    private readonly chance: Chance,
    private readonly all: Map<string, Definition>,
    private readonly id: string,
  ) {}

  add(from: End | undefined, added: TestNode, ...more: TestNode[]): End {
    const name = from ? `${added.name}${this.#nodes.length}` : added.name;
    this.#nodes.push({ ...added, id: name, name, position: [this.#nodes.length * 200, 0] });
    if (from) this.#connect(from, name);
    return more[0] ? this.add([name], more[0], ...more.slice(1)) : [name];
  }

  effect(kind: string, parameters = {}): TestNode {
    const place = `${kind}/${this.id}/${this.#nodes.length}/{{ $json.v }}/{{ $runIndex }}/{{ $itemIndex }}`;
    return call(kind, `=http://recipient.test/${place}`, {
      sendHeaders: true,
      headerParameters: { parameters: [{ name: 'version', value: VERSION }] },
      options: { idempotencyHeader: 'key' },
      ...parameters,
    });
  }

  blocks(from: End, count: number, depth: number): End {
    return count === 0 ? from : this.blocks(this.#block(from, depth), count - 1, depth);
  }

  save(settings: object): void {
    const definition = {
      nodes: this.#nodes,
      connections: this.#connections,
      settings: { executionOrder: 'v1', ...settings },
    };
    this.all.set(this.id, definition as unknown as Definition);
  }

  #connect([from, output = 0]: End, to: string, index = 0): void {
    (this.#connections[from] ??= { main: [[], []] }).main[output]!.push({ node: to, type: 'main', index });
  }

  #block(from: End, depth: number): End {
    const { chance } = this;
    const kind = chance.pick(depth < DEEPEST && chance.happens(depth === 0 ? 0.55 : 0.25) ? COMPOUND : SIMPLE);
    switch (kind) {
      case 'effect':
      case 'picky':
        return this.add(from, this.effect(kind));
      case 'flaky':
        return this.add(from, { ...this.effect(kind), retryOnFail: true, maxTries: 5, waitBetweenTries: 100 });
      case 'pure':
        return this.add(from, set(kind, '={{ $json.v }}p'));
      case 'large':
        return this.add(from, set(kind, 'long '.repeat(2000)), set('short', 'short'));
      case 'sleep':
        return this.add(from, node(kind, 'wait', 1.1, { amount: chance.pick([0.05, 0.3]), unit: 'seconds' }));
      case 'callback':
        return this.add(from, waitForRequest(), set('resumed', '={{ $json.body.v }}'));
      case 'loop':
        return this.#loop(from, depth);
      case 'join': {
        const ends = [this.#block(from, depth + 1), this.#block(from, depth + 1)];
        const [merge] = this.add(ends[0], node(kind, 'merge', 3, { mode: 'append' }));
        this.#connect(ends[1]!, merge, 1);
        return [merge];
      }
      case 'nested':
      case 'detached': {
        const callee = new Builder(chance, this.all, `${this.id}-${this.#nodes.length}`);
        callee.blocks(callee.add(undefined, called()), chance.between(1, 2), depth + 1);
        callee.save(chance.happens(0.5) ? { errorWorkflow: HANDLER } : {});
        return this.add(from, subWorkflow(kind, callee.id, { waitForSubWorkflow: kind === 'nested' }));
      }
    }
  }

  #loop(from: End, depth: number): End {
    const [loop] = this.add(
      from,
      node('one', 'limit', 1),
      set('list', '={{ [$json.v + "a", $json.v + "b"] }}', 'array'),
      node('split', 'splitOut', 1, { fieldToSplitOut: 'v' }),
      node('loop', 'splitInBatches', 3, { batchSize: 1, options: {} }),
    );
    // A loop within a loop would need a reset.
    this.#connect(this.#block([loop, 1], Math.max(depth + 1, DEEPEST)), loop);
    return [loop, 0];
  }
}

/** A webhook's workflow, with those that it calls and an error workflow, by their ids. */
export function generateWorkflows(chance: Chance): Map<string, Definition> {
  const all = new Map<string, Definition>();
  const handler = new Builder(chance, all, HANDLER);
  const failure = set('failure', '={{ $json.workflow.id }}');
  handler.add(undefined, node('Failed', 'errorTrigger', 1), failure, handler.effect('report'));
  handler.save({});

  const root = new Builder(chance, all, ROOT);
  const trigger = hook(ROOT, chance.pick(['onReceived', 'lastNode']));
  const end = root.blocks(
    root.add(undefined, trigger, set('event', '=e{{ $json.body.event }}')),
    chance.between(1, 3),
    0,
  );
  const echo = { method: 'POST', sendBody: true, specifyBody: 'json', jsonBody: "={{ $('Hook').first().json.body }}" };
  root.add(end, root.effect('echo', echo));
  root.save({
    ...(chance.happens(0.7) && { errorWorkflow: HANDLER }),
    ...(chance.happens(0.4) && { concurrencyKey: '={{ $json.body.customer }}' }),
    ...(chance.happens(0.3) && { concurrencyLimit: chance.between(1, 2) }),
  });
  return all;
}
