import { existsSync } from 'node:fs';
import type { Replayed } from '@millrace/journal';
import type { Definition } from '@millrace/workflow';
import { readOneWorkflow, workflowsAround } from '../files/workflow-files.ts';
import { progressOf } from '../progress.ts';
import { Holdings } from '../sync/holdings.ts';
import { colouredDiff, counted, indented, say, sayJson } from '../terminal.ts';
import { linesBetween } from '../testing/difference.ts';
import { connect, type Server, type ServerOptions } from './server.ts';

interface ReplayOptions extends ServerOptions {
  last: number;
  workflows?: string;
  json?: boolean;
}

interface ReplayPage {
  data: Replayed[];
  total: number;
  nextCursor: string | null;
}

/** A file stands in for the draft of its workflow, and is not saved as that. */
async function subjectOf(
  server: Server,
  given: string,
  folder?: string,
): Promise<{ workflowId: string; draft?: Definition }> {
  if (!existsSync(given) && !/\.json$/i.test(given)) return { workflowId: await server.workflowId(given) };
  const workflow = readOneWorkflow(given);
  const { id, name, nodes, connections, settings } = (await Holdings.of(server)).place(
    [workflow],
    workflowsAround(workflow, folder),
  )[0]!;
  return {
    workflowId: workflow.id === undefined ? await server.workflowId(name) : id,
    draft: { nodes, connections, settings },
  };
}

async function replayAll(
  server: Server,
  { draft, ...body }: { workflowId: string; limit: number; draft?: Definition },
): Promise<Replayed[]> {
  using progress = progressOf('Replaying');
  const replayed: Replayed[] = [];
  let cursor: string | null = null;
  do {
    const page: ReplayPage = await server.call('POST', '/replays', cursor ? { ...body, cursor } : { ...body, draft });
    progress.show(replayed.push(...page.data), page.total);
    cursor = page.nextCursor;
  } while (cursor);
  return replayed;
}

/** Executions that change alike are shown together, with the data of the newest. */
function print(replayed: Replayed[]): void {
  const storyOf = ({ changes, reason }: Replayed): string => reason ?? changes.map(({ message }) => message).join('\n');
  for (const group of Map.groupBy(
    replayed.filter(({ outcome }) => outcome !== 'same'),
    storyOf,
  ).values()) {
    const { outcome, reason, changes } = group[0]!;
    say(`${counted(group.length, 'execution')} ${outcome}${reason ? `: ${reason}` : ''}`);
    for (const { kind, workflow, message, before, after } of changes) {
      say(`  ${kind.padEnd(7)}${workflow}: ${message}`);
      if (kind !== 'path') say(indented(colouredDiff(linesBetween(before ?? undefined, after ?? undefined)), 9));
    }
    say(`${group.map(({ executionId, startedAt }) => `  ${executionId}  ${startedAt}`).join('\n')}\n`);
  }
}

export async function replay(workflow: string, options: ReplayOptions): Promise<number> {
  const server = connect(options);
  const replayed = await replayAll(server, {
    ...(await subjectOf(server, workflow, options.workflows)),
    limit: options.last,
  });
  const [same, changed, skipped] = ['same', 'changed', 'skipped'].map((wanted) =>
    replayed.filter(({ outcome }) => outcome === wanted),
  );
  if (options.json) sayJson({ total: replayed.length, same: same!.length, changed, skipped });
  else {
    print(replayed);
    say(
      `${counted(replayed.length, 'execution')} replayed: ${changed!.length} changed, ${same!.length} the same, ${skipped!.length} skipped`,
    );
  }
  return changed!.length > 0 ? 1 : 0;
}
