import { readWorkflowFile, workflowFilesAt } from '../files/workflow-files.ts';
import type { Holdings, Identified } from './holdings.ts';

/** The workflows in some files as a server would have them, and what keeps any file from being one of them. */
export function readFolder(paths: string[], holdings: Holdings): { workflows: Identified[]; problems: string[] } {
  const files = workflowFilesAt(paths).map(readWorkflowFile);
  if (files.length === 0) throw new Error(`There is no workflow file in ${paths.join(', ')}`);
  const workflows = holdings.place(files.flatMap((file) => file.workflows));
  const doubled = [...Map.groupBy(workflows, ({ id }) => id).values()].flatMap(([first, ...others]) =>
    others.map(
      ({ file }) => `${file}: It is the same workflow as ${first!.file}. Give a copy another name, and remove its id`,
    ),
  );
  return {
    workflows,
    problems: [...files.flatMap(({ file, problems }) => problems.map((problem) => `${file}: ${problem}`)), ...doubled],
  };
}
