import { messageOf } from '@millrace/workflow';
import { progressOf } from '../progress.ts';
import { connect, type ServerOptions } from '../remote/server.ts';
import { counted, remark, say } from '../terminal.ts';
import { readFolder } from './folder.ts';
import { Holdings } from './holdings.ts';
import { type Move, planPush } from './push-plan.ts';

async function make(moves: Move[], holdings: Holdings): Promise<void> {
  using progress = progressOf('Pushing');
  for (const [index, { workflow, save, release }] of moves.entries()) {
    progress.show(index, moves.length);
    try {
      if (save) await holdings.save(workflow);
      if (release) await holdings.setPublished(workflow.id, release === 'publish');
    } catch (cause) {
      throw new Error(
        `${workflow.file}: ${messageOf(cause)}. ${index} of ${moves.length} were pushed: push again for the rest`,
        { cause },
      );
    }
  }
}

export async function push(
  paths: string[],
  options: ServerOptions & { dryRun?: boolean; publish: boolean },
): Promise<number> {
  const holdings = await Holdings.of(connect(options));
  const folder = readFolder(paths, holdings);
  const plan = await planPush(folder.workflows, holdings, options.publish);
  const problems = [...folder.problems, ...plan.problems];
  for (const warning of plan.warnings) remark(`warning: ${warning}`);
  if (problems.length > 0) {
    remark(`${problems.join('\n')}\nNothing was pushed.`);
    return 1;
  }
  const moves = plan.moves.filter(({ save, release }) => save ?? release);
  if (!options.dryRun) await make(moves, holdings);
  for (const { workflow, save, release } of moves)
    say(`${[save, release].filter(Boolean).join(', ').padEnd(18)}${workflow.name}`);
  const unchanged = plan.moves.length - moves.length;
  say(`${counted(moves.length, 'workflow')} ${options.dryRun ? 'would be pushed' : 'pushed'}, ${unchanged} unchanged`);
  return 0;
}
