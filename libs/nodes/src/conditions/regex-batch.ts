import { type Item, type NodeContext, NodeError, toNodeError } from '@millrace/node-kit';

const WITH_FLAGS = /^\/(.*)\/([gimsuy]*)$/s;

const SOURCE = `return items.map(({ json: { source, flags, texts } }) => {
  try {
    const regex = new RegExp(source, flags);
    return { json: { matches: texts.map((text) => text.search(regex) !== -1) } };
  } catch (error) {
    return { json: { problem: error.message } };
  }
});`;

interface Pattern {
  source: string;
  flags: string;
  answers: Map<string, boolean | NodeError>;
}

/** Collects regex tests and has the sandbox answer them together, as a user's regex can run without end. */
export class RegexBatch {
  readonly #patterns = new Map<string, Pattern>();
  readonly #open = new Map<Pattern, Set<string>>();

  get hasOpenTests(): boolean {
    return this.#open.size > 0;
  }

  /** `written` is a bare pattern or `/pattern/flags`. Gives undefined until `answer` has run after this call. */
  test(written: string, text: string, ignoreCase: boolean): boolean | undefined {
    const pattern = this.#pattern(written, ignoreCase);
    const answer = pattern.answers.get(text);
    if (answer instanceof NodeError) throw answer;
    if (answer === undefined) this.#open.set(pattern, (this.#open.get(pattern) ?? new Set<string>()).add(text));
    return answer;
  }

  /** A failure of the sandbox becomes the answer to each open test, so that only the items that need one fail. */
  async answer(runCode: NodeContext<unknown>['runCode']): Promise<void> {
    const tests = Array.from(this.#open, ([pattern, texts]) => ({ pattern, texts: [...texts] }));
    this.#open.clear();
    const items = tests.map(({ pattern: { source, flags }, texts }) => ({ json: { source, flags, texts } }));
    let results: Item[] = [];
    let failure: NodeError | undefined;
    try {
      const { outputs, failures } = await runCode({ source: SOURCE, mode: 'allItems', items });
      results = outputs[0] ?? [];
      failure = failures?.[0]?.error;
    } catch (thrown) {
      failure = toNodeError(thrown);
    }
    for (const [index, { pattern, texts }] of tests.entries()) {
      const { matches, problem } = (results[index]?.json ?? {}) as { matches?: boolean[]; problem?: string };
      const error = matches ? undefined : new NodeError(`A regex could not be tested: ${problem ?? failure?.message}`);
      texts.forEach((text, at) => pattern.answers.set(text, error ?? matches?.[at] === true));
    }
  }

  #pattern(written: string, ignoreCase: boolean): Pattern {
    const key = `${ignoreCase}:${written}`;
    let pattern = this.#patterns.get(key);
    if (!pattern) {
      const [, source = written, flags = ''] = WITH_FLAGS.exec(written) ?? [];
      pattern = { source, flags: ignoreCase && !flags.includes('i') ? `${flags}i` : flags, answers: new Map() };
      this.#patterns.set(key, pattern);
    }
    return pattern;
  }
}
