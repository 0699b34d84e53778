import { compileForSandbox, type Reader, type RunScope } from '@millrace/expressions';
import { NodeError, Outage, whenLoaded } from '@millrace/workflow';
import { type Answer, refusal } from '../answer.ts';
import { type Actions, LARGEST_WINDOW, type Reads } from '../calls.ts';
import type { CodeWork } from '../protocol.ts';

type Handlers = Record<string, (...args: unknown[]) => unknown>;

export function readsOf(scope: RunScope, reader: Reader): Reads {
  return {
    input: () => reader.input(),
    inputCount: () => reader.input().length,
    output: (node, output, run) => reader.output(node, output, run),
    inputsAt: (first, count) => windowOf(first, count, (at) => reader.inputAt(at)),
    outputsAt: (first, count, node, output, run) =>
      windowOf(first, count, (at) => reader.outputAt(node, at, output, run)),
    linkedItems: (first, count, node) => windowOf(first, count, (at) => reader.linkedItem(node, at)),
    isExecuted: (node) => scope.isExecuted(node),
    latestRunIndex: (node) => scope.latestRunIndex(node),
    nodeContext: (node) => scope.nodeContext(node),
    nodeParameters: (node) => scope.nodeParameters(node),
    resumeUrl: () => scope.resumeUrl(),
    variables: () => scope.variables(),
    customData: () => scope.customData(),
    setCustomData: (key, value) => scope.setCustomData(key, value),
    staticData: (kind) => scope.staticData(kind),
    template: compileForSandbox,
  };
}

/** The input items to send with a task, so that the guest need not ask for them. */
export function inputAt(reader: Reader, at: number[]): CodeWork['input'] {
  return { items: at.map((index) => reader.inputAt(index)!), at };
}

/** Answers a guest's call. Whatever goes wrong is the guest's to handle, except an outage. */
export async function answerCall(text: string, handlers: Reads | Actions): Promise<string> {
  try {
    const [name, ...sent] = JSON.parse(text) as [string, ...unknown[]];
    if (!Object.hasOwn(handlers, name)) throw new NodeError(`The sandbox has no call "${name}"`);
    // JSON turned the arguments that were left out into null.
    const args = sent.map((argument) => argument ?? undefined);
    const value = await whenLoaded(() => (handlers as unknown as Handlers)[name]!(...args));
    return JSON.stringify({ value });
  } catch (thrown) {
    if (thrown instanceof Outage) throw thrown;
    return JSON.stringify(refusal(thrown));
  }
}

/** Each position has an answer of its own, as the guest may never read the ones that fail. */
function windowOf(first: number, count: number, read: (position: number) => unknown): Answer[] {
  return Array.from({ length: Math.min(count, LARGEST_WINDOW) }, (_value, offset) => {
    try {
      return { value: read(first + offset) };
    } catch (thrown) {
      if (thrown instanceof NodeError) return refusal(thrown);
      throw thrown;
    }
  });
}
