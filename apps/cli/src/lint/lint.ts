import { styleText } from 'node:util';
import type { Finding } from '@millrace/guardrails';
import { readWorkflowFile, workflowFilesAt } from '../files/workflow-files.ts';
import { coloured, counted, say, sayJson } from '../terminal.ts';
import { linter } from './linter.ts';
import { INVALID_WORKFLOW, type Linted, toSarif } from './sarif.ts';

interface LintOptions {
  json?: boolean;
  sarif?: boolean;
  format?: 'text' | 'json' | 'sarif';
  strict?: boolean;
}

function lintFile(file: string, lint: ReturnType<typeof linter>): Linted {
  const { workflows, problems } = readWorkflowFile(file);
  const { id: rule, severity } = INVALID_WORKFLOW;
  const mend = 'Export the workflow again, or move the file out of the folder.';
  const unread = problems.map((message): Finding => ({ rule, severity, node: null, message, mend }));
  const isList = workflows.length + problems.length > 1;
  const found = workflows.flatMap((workflow) =>
    lint(workflow).map((finding) => (isList ? { ...finding, workflow: workflow.name } : finding)),
  );
  return { file, findings: [...unread, ...found] };
}

function print(linted: Linted[]): void {
  for (const { file, findings } of linted.filter((each) => each.findings.length > 0)) {
    const lines = findings.map(({ rule, severity, workflow, node, message, mend }) => {
      const place = [workflow, node].flatMap((name) => (name ? `"${name}": ` : [])).join('');
      return `  ${coloured(severity, severity.padEnd(8))}${place}${message} ${styleText('dim', `[${rule}]`)}\n          ${mend}`;
    });
    say(`${styleText('underline', file)}\n${lines.join('\n')}\n`);
  }
  const all = linted.flatMap(({ findings }) => findings);
  const errors = all.filter(({ severity }) => severity === 'error').length;
  say(
    `${counted(errors, 'error')} and ${counted(all.length - errors, 'warning')} in ${counted(linted.length, 'file')}`,
  );
}

export async function lintFiles(paths: string[], { json, sarif, format, strict }: LintOptions): Promise<number> {
  const lint = linter();
  const linted = workflowFilesAt(paths).map((file) => lintFile(file, lint));
  if (json || format === 'json') sayJson(linted);
  else if (sarif || format === 'sarif') sayJson(toSarif(linted));
  else print(linted);
  return linted.some(({ findings }) => findings.some(({ severity }) => strict || severity === 'error')) ? 1 : 0;
}
