import type { Json } from '@millrace/workflow';
import { calleesOf } from '../files/references.ts';
import { readWorkflowFile, type WorkflowFile, workflowFilesAt, workflowsIn } from '../files/workflow-files.ts';
import { linter } from '../lint/linter.ts';
import { progressOf } from '../progress.ts';
import { connect, Refusal, Server, type ServerOptions } from '../remote/server.ts';
import { coloured, counted, say, sayJson } from '../terminal.ts';
import { Holdings, type Identified, obstaclesIn } from './holdings.ts';

/** What fails here whatever the data. The server knows the rest. */
const CODE_RULES = ['syntax-error', 'code-network', 'missing-module'];

interface ImportOptions extends ServerOptions {
  from?: string;
  fromKey?: string;
  publish?: boolean;
  overwrite?: boolean;
  dryRun?: boolean;
  json?: boolean;
}

interface Report {
  file: string;
  id?: string;
  name?: string;
  outcome: 'checked' | 'imported' | 'published' | 'kept' | 'failed';
  runs: boolean;
  /** Why it does not run. */
  reasons: string[];
  notes: string[];
}

async function sourcesOf(
  paths: string[],
  { from, fromKey = process.env.N8N_API_KEY }: ImportOptions,
): Promise<WorkflowFile[]> {
  if ((from === undefined) === (paths.length === 0))
    throw new Error('Give files and folders, or --from with the URL of an n8n');
  if (from === undefined) return workflowFilesAt(paths).map(readWorkflowFile);
  if (!fromKey) throw new Error("Give n8n's API key in N8N_API_KEY or with --from-key");
  const n8n = new Server(from, fromKey);
  return [workflowsIn(await n8n.all<Json>('/workflows'), n8n.url)];
}

/** A workflow does not run when one that it calls, at any depth, does not. */
function addCallees(reports: Map<Identified, Report>, holdings: Holdings): void {
  const byId = new Map([...reports].map(([{ id }, report]) => [id, report]));
  const callers = Map.groupBy(
    [...reports].flatMap(([workflow, report]) => calleesOf(workflow).map((callee) => ({ callee, report }))),
    ({ callee }) => callee,
  );
  const broken = new Set(
    [...callers.keys()].filter((id) => (byId.has(id) ? byId.get(id)!.reasons.length > 0 : !holdings.workflows.has(id))),
  );
  for (const id of broken) {
    const name = byId.get(id)?.name;
    for (const { report } of callers.get(id) ?? []) {
      if (report.id !== id)
        report.reasons.push(name ? `It calls "${name}", which does not run` : 'It calls a workflow that is not here');
      broken.add(report.id!);
    }
  }
}

async function examine(
  workflows: Identified[],
  holdings: Holdings,
  isOffline: boolean,
): Promise<Map<Identified, Report>> {
  const lint = linter(isOffline ? ['cannot-run', ...CODE_RULES] : CODE_RULES);
  const reports = new Map<Identified, Report>();
  const ids = new Set<string>();
  using progress = progressOf('Checking');
  for (const workflow of workflows) {
    progress.show(reports.size, workflows.length);
    const { file, id, name, nodes } = workflow;
    const reasons = lint(workflow).flatMap(({ severity, node, message }) =>
      severity === 'error' ? `"${node}": ${message}` : [],
    );
    const report: Report = { file, id, name, outcome: 'checked', runs: false, reasons, notes: [] };
    reports.set(workflow, report);
    if (ids.has(id))
      Object.assign(report, {
        outcome: 'failed',
        reasons: ['Another of these workflows has the same id, or no id and the same name'],
      });
    else if (!isOffline)
      await orFail(report, async () => void reasons.push(...obstaclesIn(await holdings.check(workflow), workflow)));
    else {
      const needed = nodes.flatMap(({ credentials = {} }) =>
        Object.entries(credentials).map(([type, each]) => `It needs the credential "${each.name}" of type ${type}`),
      );
      report.notes.push(...new Set(needed));
    }
    ids.add(id);
  }
  addCallees(reports, holdings);
  for (const report of reports.values()) report.runs = report.reasons.length === 0;
  return reports;
}

async function orFail(report: Report, act: () => Promise<void>): Promise<void> {
  try {
    await act();
  } catch (error) {
    if (!(error instanceof Refusal) || error.status >= 500 || error.status === 403) throw error;
    Object.assign(report, { outcome: 'failed', runs: false, reasons: [...report.reasons, error.message] });
  }
}

async function bringIn(
  reports: Map<Identified, Report>,
  holdings: Holdings,
  { overwrite, publish }: ImportOptions,
): Promise<void> {
  using progress = progressOf('Importing');
  for (const [index, [workflow, report]] of [...reports].entries()) {
    progress.show(index, reports.size);
    if (report.outcome === 'failed') continue;
    const isKept = holdings.workflows.has(workflow.id) && !overwrite;
    report.outcome = isKept ? 'kept' : 'imported';
    if (isKept) report.notes.push('The server has it already. --overwrite replaces it');
    else await orFail(report, () => holdings.save(workflow, { staticData: workflow.staticData }));
  }
  for (const [{ id, active, hasUnpublishedChanges }, report] of reports) {
    if (!active || !report.runs || report.outcome !== 'imported') continue;
    if (hasUnpublishedChanges)
      report.notes.push('It was active in another version than this draft, so it is not published');
    else if (!publish) report.notes.push('It was active, and is only a draft here until it is published');
    else await orFail(report, () => holdings.setPublished(id, true).then(() => void (report.outcome = 'published')));
  }
}

function print(reports: Report[]): void {
  for (const { file, name = file, outcome, runs, reasons, notes } of reports) {
    const head = runs
      ? `${coloured('success', '✓')} ${name}: ${outcome}, runs`
      : `${coloured('error', '✗')} ${name}: ${outcome}, does not run`;
    say([head, ...reasons, ...notes].join('\n    '));
  }
  say(`\n${reports.filter(({ runs }) => runs).length} of ${counted(reports.length, 'workflow')} can run here`);
}

export async function importWorkflows(paths: string[], options: ImportOptions): Promise<number> {
  const { dryRun = false } = options;
  const sources = await sourcesOf(paths, options);
  const holdings = dryRun ? new Holdings(undefined) : await Holdings.of(connect(options));
  const workflows = sources.flatMap((source) => source.workflows).filter(({ isArchived }) => !isArchived);
  const examined = await examine(holdings.place(workflows), holdings, dryRun);
  if (!dryRun) await bringIn(examined, holdings, options);
  const unread = sources.flatMap(({ file, problems }) =>
    problems.map((problem): Report => ({ file, outcome: 'failed', runs: false, reasons: [problem], notes: [] })),
  );
  const reports = [...examined.values(), ...unread];
  (options.json ? sayJson : print)(reports);
  return reports.some(({ outcome }) => outcome === 'failed') ? 1 : 0;
}
