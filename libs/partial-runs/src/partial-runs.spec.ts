import { describe, expect, test } from '@jest/globals';
import { marksOf, planStep, record, recordPin, renameReferences, Topology } from './index.ts';

/** A workflow written as chains, such as `T A B`, with the results of its runs. `If:1` is an output, `1:Merge` an input. */
class Bench {
  nodes = [];
  edges = [];
  pinData = {};
  results = {};
  sent = {};
  #jobs = 0;

  constructor(...chains) {
    for (const chain of chains) this.connect(chain);
  }

  connect(chain) {
    const stops = chain.split(' ').map((stop) => /^(?:(\d):)?(\w+)(?::(\d))?$/.exec(stop));
    for (const [at, [, input = 0, name]] of stops.entries()) {
      if (!this.nodes.some((node) => node.name === name)) this.nodes.push({ id: `id-${name}`, name, parameters: {} });
      if (at > 0) this.edges.push([stops[at - 1][2], Number(stops[at - 1][3] ?? 0), name, Number(input)]);
    }
    return this;
  }

  get topology() {
    const connections = {};
    for (const [from, output, node, index] of this.edges) {
      (connections[from] ??= { main: [[], []] }).main[output].push({ node, type: 'main', index });
    }
    return new Topology({ nodes: this.nodes, connections, pinData: this.pinData });
  }

  get marks() {
    return Object.fromEntries(marksOf(this.topology, this.results));
  }

  get dirty() {
    return Object.keys(this.marks)
      .filter((name) => this.marks[name] === 'dirty')
      .sort();
  }

  get withResults() {
    return Object.values(this.results)
      .map(({ name }) => name)
      .sort();
  }

  change(name, changes) {
    this.nodes = this.nodes.map((node) => (node.name === name ? { ...node, ...changes } : node));
    return this;
  }

  edit(name) {
    return this.change(name, { parameters: { edited: true } });
  }

  pin(name, value = 1) {
    this.pinData = { ...this.pinData, [name]: [{ json: { value } }] };
    return this;
  }

  pinPresent(name) {
    this.results = recordPin(this.pin(name).topology, this.results, name);
    return this;
  }

  ran(names = this.nodes.map(({ name }) => name), more = {}) {
    const runs = names.map((node) => ({ node, status: 'success', outputs: this.sent[node] ?? [1, 1] }));
    this.results = record(this.topology, this.results, { jobId: String(++this.#jobs), runs, ...more });
    return this;
  }

  plan(destination) {
    return planStep(this.topology, this.results, destination, ['T', 'T2']);
  }

  /** Gives the nodes that ran. */
  step(destination) {
    const { run, skip } = this.plan(destination);
    const cutShort = [...this.topology.loop(destination)];
    this.ran([...run, ...Object.keys(this.pinData)], { skipped: skip, cutShort });
    return run.toSorted().join(' ');
  }
}

const chain = () => new Bench('T A B C D', 'A Side');
const loop = () => new Bench('T Before Loop:1 L1 L2 Loop:0 Done');

describe('a step', () => {
  test('runs all before it when nothing has run, and no other branch', () => {
    const bench = chain();
    expect(bench.step('C')).toBe('A B C T');
    expect(bench.withResults).toEqual(['A', 'B', 'C', 'T']);
  });

  test('runs alone when all is fresh; later results stay and are marked, and other branches stay fresh', () => {
    const bench = chain().ran();
    expect(bench.plan('C').reuse).toEqual({ T: '1', A: '1', B: '1' });
    expect(bench.step('C')).toBe('C');
    expect(bench.withResults).toHaveLength(6);
    expect(bench.marks).toEqual({ D: 'stale' });
  });

  test('runs from an edited node on', () => {
    const bench = chain().ran().edit('A');
    expect(bench.step('C')).toBe('A B C');
    expect(bench.marks).toEqual({ D: 'stale', Side: 'stale' });
  });

  test('leaves an edited side branch alone, with its mark', () => {
    const bench = chain().ran().edit('Side');
    expect(bench.step('D')).toBe('D');
    expect(bench.marks).toEqual({ Side: 'dirty' });
  });

  test('runs from the node after a disabled one', () => {
    const bench = chain().ran().change('B', { disabled: true });
    expect(bench.step('D')).toBe('C D');
    expect(bench.marks).toEqual({});
  });

  test('does not run an edited node that a pin hides', () => {
    expect(chain().ran().pin('B').edit('A').step('D')).toBe('C D');
    expect(chain().ran().pinPresent('B').edit('A').step('D')).toBe('D');
  });

  test('skips what a pin hides when it has no result, and reuses it when it has', () => {
    expect(chain().pin('B').plan('D')).toMatchObject({ skip: ['A', 'T'], reuse: {} });
    expect(chain().ran().pin('B').edit('A').plan('D')).toMatchObject({ skip: [], reuse: { T: '1', A: '1' } });
  });

  test('runs a node before a pin when another way leads from it to the destination', () => {
    expect(new Bench('T A B Merge', 'A 1:Merge').ran().pinPresent('B').edit('A').step('Merge')).toBe('A Merge');
  });

  test('runs nodes that are joined to no trigger, and keeps the results of the main chain', () => {
    const bench = chain().ran().connect('X Y');
    expect(bench.plan('Y').trigger).toBeUndefined();
    expect([bench.step('Y'), bench.step('Y')]).toEqual(['X Y', 'Y']);
    expect(bench.withResults).toHaveLength(8);
  });

  test("runs a Merge's edited input, and reuses the other", () => {
    const bench = new Bench('T L Merge', 'T R 1:Merge').ran().edit('R');
    expect(bench.plan('Merge').reuse).toEqual({ T: '1', L: '1' });
    expect(bench.step('Merge')).toBe('Merge R');
  });

  test('reuses an If that sent nothing to its branch, so that nothing is reached', () => {
    const bench = new Bench('T If Yes', 'If:1 No Last');
    bench.sent.If = [1, 0];
    expect(bench.ran(['T', 'If', 'Yes']).plan('Last')).toMatchObject({ run: ['Last'], reuse: { T: '1', If: '1' } });
  });

  test('does not repeat what follows a branch that was not taken', () => {
    const bench = new Bench('T If Yes Join End', 'If:1 No Join');
    bench.sent.If = [1, 0];
    expect(bench.ran(['T', 'If', 'Yes', 'Join', 'End']).step('End')).toBe('End');
  });

  test("reuses a trigger's result, so that it needs no new request", () => {
    expect(chain().ran(['T']).plan('B')).toMatchObject({ trigger: 'T', reuse: { T: '1' }, run: ['B', 'A'] });
  });

  test('runs a trigger that has no result or pin, and none of its other branches', () => {
    expect(new Bench('T A B', 'T Other').step('B')).toBe('A B T');
  });

  test('starts from the trigger that has data', () => {
    expect(new Bench('T A B', 'T2 A').ran(['T2', 'A']).plan('B')).toMatchObject({ trigger: 'T2', run: ['B'] });
  });

  test('runs a node again that failed', () => {
    const runs = [{ node: 'B', status: 'error', outputs: [] }];
    expect(chain().ran(['T', 'A']).ran([], { runs }).step('C')).toBe('B C');
  });
});

describe('a step in a loop', () => {
  test('on a body node restarts the loop, and outdates what follows it', () => {
    const bench = loop().ran();
    expect(bench.plan('L1').reuse).toEqual({ T: '1', Before: '1' });
    expect(bench.step('L1')).toBe('L1 L2 Loop');
    expect(bench.marks).toEqual({ Done: 'stale' });
    expect(bench.step('Done')).toBe('Done L1 L2 Loop');
  });

  test('on the node after a fresh loop runs that node alone', () => {
    expect(loop().ran().step('Done')).toBe('Done');
  });

  test('after an edit of the body runs the whole loop, and reuses what is before it', () => {
    expect(loop().ran().edit('L2').step('Done')).toBe('Done L1 L2 Loop');
  });

  test('still loops when a body node is pinned', () => {
    expect(loop().pin('L1').plan('L2')).toMatchObject({ skip: [], run: expect.arrayContaining(['Loop']) });
  });
});

describe('the dirty mark', () => {
  test.each([{ parameters: { a: 1 } }, { executeOnce: true }])('goes on the node that gets %j', (changes) => {
    const { marks } = chain().ran().change('B', changes);
    expect(marks).toEqual({ B: 'dirty', C: 'stale', D: 'stale' });
  });

  test('needs a result', () => {
    expect(chain().edit('B').marks).toEqual({});
  });

  test("goes on a loop's first node too", () => {
    expect(loop().ran().edit('L2').dirty).toEqual(['L2', 'Loop']);
  });

  test('goes on the target of a new connection', () => {
    expect(chain().ran().connect('Side D').dirty).toEqual(['D']);
  });

  test('goes on the node after a deleted one, and goes away when that is undone', () => {
    const { results } = chain().ran();
    expect(Object.assign(new Bench('T A C D', 'A Side'), { results }).dirty).toEqual(['C']);
    expect(Object.assign(chain(), { results }).marks).toEqual({});
  });

  test('goes on the node after a disabled one', () => {
    expect(chain().ran().change('B', { disabled: true }).marks).toEqual({ C: 'dirty', D: 'stale' });
  });

  test('goes on the node after one that was off during the run and is on again', () => {
    expect(chain().change('B', { disabled: true }).ran().change('B', { disabled: false }).dirty).toEqual(['C']);
  });

  test('goes on the node after an edited pin', () => {
    expect(chain().pin('B').ran().pin('B', 2).dirty).toEqual(['C']);
  });

  test('goes on a node that is unpinned, which then runs', () => {
    const bench = Object.assign(chain().pin('B').ran(), { pinData: {} });
    expect(bench.dirty).toEqual(['B']);
    expect(bench.step('C')).toBe('B C');
  });

  test('stays away when the present output is pinned, a pinned node is edited, or a node is moved', () => {
    expect(
      chain()
        .ran()
        .pinPresent('B')
        .edit('B')
        .change('C', { position: [9, 9] }).marks,
    ).toEqual({});
  });

  test('stays away when a node is renamed, from the nodes that mention it too', () => {
    const mention = (name) => ({ parameters: { value: `={{ $('${name}').item.json.x }}` } });
    const { results } = new Bench('T A B').change('B', mention('A')).ran();
    const renamed = new Bench('T New B').change('New', { id: 'id-A' }).change('B', mention('New'));
    expect(Object.assign(renamed, { results }).marks).toEqual({});
  });
});

test.each([
  [`$('A').item`, `$('It\\'s').item`],
  [`$( "A" ).all()`, `$( "It's" ).all()`],
  [`$node["A"].json, $items('A', 1)`, `$node["It's"].json, $items('It\\'s', 1)`],
  [`$node.A.json`, `$node["It's"].json`],
  [`_('A').first()`, `_('It\\'s').first()`],
  [`$('AB') + 'A' + my_('A')`, `$('AB') + 'A' + my_('A')`],
])('a new name turns %s into %s', (before, after) => {
  expect(renameReferences({ list: [before] }, new Map([['A', "It's"]]))).toEqual({ list: [after] });
});
