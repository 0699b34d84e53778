import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { readText } from '../files/text.ts';
import { readWorkflowFile, workflowFilesAt } from '../files/workflow-files.ts';
import { linter } from '../lint/linter.ts';
import { connect, type ServerOptions } from '../remote/server.ts';
import { counted, remark, say } from '../terminal.ts';
import { Holdings, type Identified } from './holdings.ts';
import { sourceOf, withCredentialNames } from './source.ts';

const LONGEST_STEM = 60;

function stemFor({ name }: Identified): string {
  const words = name
    .normalize('NFC')
    .toLowerCase()
    .match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu) ?? ['workflow'];
  return Array.from(words.join('-')).slice(0, LONGEST_STEM).join('');
}

export async function pull(folder: string, options: ServerOptions & { prune?: boolean }): Promise<number> {
  const holdings = await Holdings.of(connect(options));
  const workflows = [...holdings.workflows.values()].filter(({ isArchived }) => !isArchived);
  mkdirSync(folder, { recursive: true });
  const files = workflowFilesAt([folder]).map(readWorkflowFile);
  const lists = new Set(
    files.filter((each) => each.workflows.length + each.problems.length > 1).map(({ file }) => file),
  );
  const local = new Map(
    holdings.place(files.flatMap((file) => file.workflows)).map((workflow) => [workflow.id, workflow]),
  );
  const byStem = Map.groupBy(workflows, stemFor);
  const secretsIn = linter(['secret-in-parameter']);
  let [written, refused] = [0, 0];

  for (const workflow of workflows) {
    const { id, name, active, hasUnpublishedChanges } = workflow;
    const before = local.get(id);
    local.delete(id);
    const stem = stemFor(workflow);
    const isTaken = byStem.get(stem)!.length > 1 || existsSync(join(folder, `${stem}.json`));
    const file = before?.file ?? join(folder, isTaken ? `${stem}-${id}.json` : `${stem}.json`);
    const obstacles = lists.has(file)
      ? [`It is in ${file} together with others`]
      : secretsIn(workflow).map(({ node, message, mend }) => `"${node}": ${message}. ${mend}`);
    if (obstacles.length > 0) {
      refused++;
      remark(`"${name}" is not written:\n  ${obstacles.join('\n  ')}`);
      continue;
    }
    if (active && hasUnpublishedChanges)
      remark(`The draft of "${name}" is not what is published. A push would publish it`);
    // The server's pins hold real data, so they are not fetched. Those that the file has stay.
    const source = sourceOf(withCredentialNames(workflow, holdings.credentials), before?.pinData);
    if (before && readText(file).replaceAll('\r\n', '\n') === source) continue;
    writeFileSync(file, source);
    written++;
    say(`${before ? 'updated' : 'created'}  ${file}`);
  }

  for (const { file } of local.values()) {
    if (options.prune && !lists.has(file)) {
      rmSync(file);
      say(`deleted  ${file}`);
    } else remark(`${file} has a workflow that is not on the server`);
  }
  say(
    `${counted(workflows.length, 'workflow')}: ${written} written, ${workflows.length - written - refused} unchanged, ${refused} refused`,
  );
  return refused > 0 ? 1 : 0;
}
