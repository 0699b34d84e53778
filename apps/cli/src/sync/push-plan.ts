import { calleesOf } from '../files/references.ts';
import { progressOf } from '../progress.ts';
import { Refusal } from '../remote/server.ts';
import { type Check, type Holdings, type Identified, obstaclesIn } from './holdings.ts';
import { sourceOf } from './source.ts';

/** What a push does to one workflow. */
export interface Move {
  workflow: Identified;
  save?: 'create' | 'update';
  release?: 'publish' | 'unpublish';
}

export interface PushPlan {
  /** In the order in which they are to be made. */
  moves: Move[];
  /** With any of these, nothing is pushed. */
  problems: string[];
  warnings: string[];
}

function moveFor(workflow: Identified, holdings: Holdings, publishes: boolean): Move {
  const held = holdings.workflows.get(workflow.id);
  const isSame = held && sourceOf({ ...held, active: workflow.active }) === sourceOf(workflow);
  // Callers of an unpublished workflow get its draft only when that is saved as a whole.
  const isReleased = isSame && !held.hasUnpublishedChanges;
  const save = !held ? 'create' : isReleased || (isSame && held.active) ? undefined : 'update';
  if (!publishes) return { workflow, save };
  if (workflow.active) return { workflow, save, release: isReleased && held.active ? undefined : 'publish' };
  return { workflow, save, release: held?.active ? 'unpublish' : undefined };
}

/** The ids of all that production can reach once the push is done. */
function inProduction(moves: Map<string, Move>, holdings: Holdings): Set<string> {
  const isActive = (id: string): boolean => {
    const release = moves.get(id)?.release;
    return release ? release === 'publish' : holdings.workflows.get(id)?.active === true;
  };
  const found = new Set([...moves.keys(), ...holdings.workflows.keys()].filter(isActive));
  for (const id of found) {
    const workflow = moves.get(id)?.workflow ?? holdings.workflows.get(id);
    for (const callee of workflow ? calleesOf(workflow) : []) found.add(callee);
    if (workflow?.settings.errorWorkflow) found.add(workflow.settings.errorWorkflow);
  }
  return found;
}

/** Callees come before their callers, and whoever gives a route up before whoever takes it. */
function inOrder(moves: Map<string, Move>, holdersOf: (id: string) => string[]): Move[] {
  const entered = new Set<string>();
  const order: Move[] = [];
  const enter = (id: string): void => {
    const move = moves.get(id);
    if (!move || entered.has(id)) return;
    entered.add(id);
    for (const other of [...holdersOf(id), ...calleesOf(move.workflow)]) enter(other);
    order.push(move);
  };
  for (const id of moves.keys()) enter(id);
  return order;
}

function routeProblems(order: Move[], checks: Map<string, Check>, holdings: Holdings): string[] {
  const problems: string[] = [];
  const taken = new Map<string, Identified>();
  const released = new Set<string>();
  for (const { workflow, release } of order) {
    if (release) released.add(workflow.id);
    for (const { route, servedBy } of release === 'publish' ? (checks.get(workflow.id)?.routes ?? []) : []) {
      const holder =
        taken.get(route) ?? (servedBy && !released.has(servedBy) ? holdings.workflows.get(servedBy) : undefined);
      if (holder && holder !== workflow)
        problems.push(`${workflow.file}: The workflow "${holder.name}" (${holder.id}) serves ${route}`);
      // A node without a path gets its route from an id that the server has yet to give it.
      if (!route.endsWith(' ')) taken.set(route, workflow);
    }
  }
  return problems;
}

/** Asks the server about every workflow that would change, and changes nothing. */
export async function planPush(workflows: Identified[], holdings: Holdings, publishes: boolean): Promise<PushPlan> {
  const moves = new Map(workflows.map((workflow) => [workflow.id, moveFor(workflow, holdings, publishes)]));
  const production = inProduction(moves, holdings);
  const changing = [...moves.values()].filter(({ save, release }) => save ?? release);
  const checks = new Map<string, Check>();
  const problems: string[] = [];
  const warnings: string[] = [];
  using progress = progressOf('Checking');

  for (const [index, { workflow, release }] of changing.entries()) {
    progress.show(index, changing.length);
    const { id, file } = workflow;
    const held = holdings.workflows.get(id);
    const note = (list: string[], texts: string[]): void => void list.push(...texts.map((text) => `${file}: ${text}`));
    if (held?.isArchived) note(problems, ['The workflow is archived on the server. Unarchive it, or remove the file']);
    try {
      const check = await holdings.check(workflow);
      checks.set(id, check);
      const missing = calleesOf(workflow).filter(
        (callee) => !moves.has(callee) && holdings.workflows.get(callee)?.isArchived !== false,
      );
      const isOnlyDraft = held?.active === true && !release;
      note(production.has(id) && !isOnlyDraft ? problems : warnings, [
        ...obstaclesIn(check, workflow),
        ...missing.map(
          (callee) => `It calls the workflow ${callee}, which is neither in these files nor on the server`,
        ),
      ]);
      if (release === 'publish')
        note(
          problems,
          check.errors.filter(({ path }) => path === 'nodes').map(({ message }) => message),
        );
    } catch (error) {
      if (!(error instanceof Refusal) || error.status >= 500 || error.status === 403) throw error;
      note(problems, [error.message]);
    }
  }
  const order = inOrder(moves, (id) => checks.get(id)?.routes.flatMap(({ servedBy }) => servedBy ?? []) ?? []);
  return { moves: order, problems: [...problems, ...routeProblems(order, checks, holdings)], warnings };
}
