import { recordPin, resultOf, Topology } from '@millrace/partial-runs';
import type { Item } from '@millrace/workflow';
import { asItems, type Fragment, isNote, NOTE, pinOf } from '../draft/draft.ts';
import { addNode, newNode } from '../draft/adding.ts';
import { changeNodes, MOST_PINNED, removeNodes, renameNodes, setPin } from '../draft/edits.ts';
import { paste } from '../draft/pasting.ts';
import { allItems, followJob, type Outlet } from '../runs/job-runs.ts';
import type { Ended } from '../runs/manual-runs.ts';
import { ask } from '../ui/form.tsx';
import { focusPanel } from '../ui/side-panel.tsx';
import { toast } from '../ui/toasts.tsx';
import type { Bench } from './bench.ts';

// What keys, buttons and menus do to nodes.

export function toggleDisabled(bench: Bench, names: string[]): void {
  const disabled = names.some((name) => !bench.node(name).disabled) || undefined;
  bench.edit((draft) => changeNodes(draft, names, (node) => (isNote(node) ? {} : { disabled })));
}

export function remove(bench: Bench, names: string[]): void {
  if (names.length > 0) bench.edit((draft) => removeNodes(draft, names));
  bench.view.setState({ selected: [] });
}

export function askForName(bench: Bench, old: string): void {
  ask('Rename the node', 'Name', old, 'Rename', (name) => {
    if (name === old) return;
    if (name === '__proto__' || bench.draft.nodes.some((node) => node.name === name))
      throw new Error(`The name "${name}" is taken`);
    bench.edit((draft) => renameNodes(draft, new Map([[old, name]])));
    bench.view.setState({ selected: [name] });
  });
}

export function addNote(bench: Bench, position: [number, number]): void {
  const note = {
    ...newNode(bench.draft, { name: NOTE, displayName: 'Note', version: 1 }),
    parameters: { content: '## Note' },
  };
  bench.edit((draft) => addNode(draft, note, { kind: 'free', position }));
  bench.open(note.name);
  focusPanel();
}

export function pasteFragment(bench: Bench, fragment: Fragment, at?: [number, number]): void {
  const { draft, names, doubledPaths } = paste(bench.draft, fragment, at);
  bench.edit(() => draft);
  bench.view.setState({ selected: names });
  for (const path of doubledPaths)
    toast(`Two nodes now have the path "${path}". Change one before publishing`, 'warning');
}

function requireOneOutput(bench: Bench, name: string): void {
  if ((bench.facts.of(bench.node(name))?.outputs.length ?? 1) > 1)
    throw new Error('A node with several outputs cannot be pinned');
}

export function pinItems(bench: Bench, name: string, items: unknown[]): void {
  requireOneOutput(bench, name);
  bench.edit((draft) => setPin(draft, name, asItems(items)));
}

/** A node's pin, or else the output of this run of it, or else of its last. */
export async function presentOutput(bench: Bench, name: string, shown?: Outlet): Promise<Item[] | undefined> {
  const result = resultOf(new Topology(bench.draft), bench.runs.results, name);
  const pin = pinOf(bench.draft, name);
  if (pin || !result) return pin;
  const { runs } = await followJob(result.jobId, new AbortController().signal, () => {});
  const run = runs.findLast(({ node, status }) => node === result.name && status === 'success');
  if (!run) return undefined;
  const items = await allItems(shown ?? { jobId: result.jobId, runId: run.id, output: 0 }, MOST_PINNED);
  if (!items) throw new Error("This output is too large: a workflow's pins may total 12 MB");
  return items;
}

export async function togglePin(bench: Bench, name: string, shown?: Outlet): Promise<void> {
  if (pinOf(bench.draft, name)) return bench.edit((draft) => setPin(draft, name));
  requireOneOutput(bench, name);
  const items = await presentOutput(bench, name, shown);
  if (!items) throw new Error(`${name} has no output to pin. Run it first`);
  bench.edit((draft) => setPin(draft, name, items));
  bench.runs.keep(recordPin(new Topology(bench.draft), bench.runs.results, name));
}

function showFailure(bench: Bench, ended: Ended | undefined): void {
  if (!ended || ended.status === 'success' || ended.status === 'canceled') return;
  const failed = ended.runs.findLast(({ error }) => error);
  if (failed && bench.draft.nodes.some(({ name }) => name === failed.node)) bench.open(failed.node);
  else toast('The run failed outside any node. Its execution has the cause', 'error');
}

async function prepareRun(bench: Bench): Promise<void> {
  bench.view.setState({ showsProduction: false });
  await bench.facts.learn(bench.draft.nodes);
}

export async function step(bench: Bench, name: string, pass?: number): Promise<void> {
  await prepareRun(bench);
  showFailure(bench, await bench.runs.step(name, bench.triggers, pass));
}

/** The chosen trigger, or else a pinned one, or else the first. */
export function startingTrigger({ triggers, view, draft }: Bench): string | undefined {
  return (
    triggers.find((name) => name === view.getState().trigger) ??
    triggers.find((name) => pinOf(draft, name)) ??
    triggers[0]
  );
}

export async function runWorkflow(bench: Bench): Promise<void> {
  await prepareRun(bench);
  const trigger = startingTrigger(bench);
  if (trigger === undefined) throw new Error('Add a trigger to run the whole workflow, or run one node');
  showFailure(bench, await bench.runs.runFrom(trigger));
}
