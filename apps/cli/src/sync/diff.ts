import { createTwoFilesPatch, FILE_HEADERS_ONLY } from 'diff';
import { connect, type ServerOptions } from '../remote/server.ts';
import { colouredDiff, remark, say } from '../terminal.ts';
import { readFolder } from './folder.ts';
import { Holdings, type Identified } from './holdings.ts';
import { sourceOf, withCredentialNames } from './source.ts';

/** From the server to the files, so it reads as what a push would do. */
export async function diff(paths: string[], options: ServerOptions): Promise<number> {
  const holdings = await Holdings.of(connect(options));
  const { workflows, problems } = readFolder(paths, holdings);
  const textOf = (workflow?: Identified): string =>
    workflow ? sourceOf(withCredentialNames(workflow, holdings.credentials)) : '';
  let differs = false;
  for (const workflow of workflows) {
    const held = holdings.workflows.get(workflow.id);
    const [before, after] = [textOf(held), textOf(workflow)];
    const isBehind = held?.active === true && held.hasUnpublishedChanges === true;
    const origin = held ? `server: ${held.name}` : '/dev/null';
    if (before !== after)
      say(
        colouredDiff(
          createTwoFilesPatch(origin, workflow.file, before, after, undefined, undefined, {
            headerOptions: FILE_HEADERS_ONLY,
          }),
        ),
      );
    else if (isBehind) say(`${workflow.file} is the server's draft, which is not what is published`);
    differs ||= before !== after || isBehind;
  }
  const ids = new Set(workflows.map(({ id }) => id));
  for (const { id, name, isArchived } of holdings.workflows.values())
    if (!ids.has(id) && !isArchived) remark(`Only on the server: "${name}" (${id})`);
  for (const problem of problems) remark(problem);
  return problems.length > 0 ? 2 : Number(differs);
}
