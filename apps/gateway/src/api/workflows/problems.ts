import { type Catalog, type PreparedWorkflow, routesOf } from '@millrace/catalog';
import { isTimeZone } from '@millrace/config';
import type { Disk, PreparedNode } from '@millrace/node-kit';
import { messageOf } from '@millrace/workflow';
import type { Problem } from '../api-error.ts';

/** Settings that would change a run, with the only values that are implemented. */
const LIMITED_SETTINGS: Record<string, unknown[]> = {
  redactionPolicy: ['none'],
  binaryMode: ['separate'],
  credentialResolverId: [],
};

function problemAt({ snapshot }: PreparedWorkflow, { node }: PreparedNode, message: string): Problem {
  return { path: `nodes.${snapshot.nodes.indexOf(node)}`, node: node.name, message };
}

/** The triggers that can start an execution or a job in production. */
export function productionTriggers(workflow: PreparedWorkflow): PreparedNode[] {
  return workflow.enabledNodes().filter(({ type }) => type?.trigger && type.trigger.on !== 'manual');
}

/** Every reason why a workflow cannot be published, other workflows' routes apart. */
export async function problemsOf(workflow: PreparedWorkflow, catalog: Catalog, disk: Disk): Promise<Problem[]> {
  // A node that is left over on the canvas never runs. One of an unknown type might be a trigger.
  const nodes = workflow
    .enabledNodes()
    .filter(({ type, node }) => !type || type.trigger || workflow.graph.incoming(node.name).length > 0);
  const byNode = await Promise.all(
    nodes.map(async (node) =>
      [...node.problems, ...(await missingCredentials(node, catalog)), ...(await refusedPaths(node, disk))].map(
        (message) => problemAt(workflow, node, message),
      ),
    ),
  );
  const noTrigger = {
    path: 'nodes',
    message: 'The workflow needs an enabled trigger other than a manual one, such as a Webhook',
  };
  return [
    ...(productionTriggers(workflow).length > 0 ? [] : [noTrigger]),
    ...byNode.flat(),
    ...doubledRoutes(workflow),
    ...settingsProblems(workflow),
  ];
}

/** The routes of a workflow that other workflows serve. */
export async function takenRoutes(workflow: PreparedWorkflow, catalog: Catalog): Promise<Problem[]> {
  const holders = await catalog.workflows.claims();
  const problems: Problem[] = [];
  for (const { claim, node } of routesOf(workflow)) {
    const holder = holders.get(claim);
    if (holder === undefined || holder === workflow.snapshot.workflowId) continue;
    const name = (await catalog.workflows.get(holder))?.value.name;
    problems.push(problemAt(workflow, node, `The workflow "${name}" (${holder}) already serves ${claim}`));
  }
  return problems;
}

async function missingCredentials({ node, traits }: PreparedNode, catalog: Catalog): Promise<string[]> {
  const missing: string[] = [];
  for (const type of traits.credentials ?? []) {
    const { id, name } = node.credentials?.[type] ?? {};
    if (!id) missing.push(`The node needs a credential of type ${type}`);
    else if ((await catalog.credentials.get(id))?.value.type !== type) {
      missing.push(`There is no ${type} credential "${name ?? id}" with the id ${id}`);
    }
  }
  return missing;
}

async function refusedPaths({ traits: { paths = [] } }: PreparedNode, disk: Disk): Promise<string[]> {
  const results = await Promise.allSettled(paths.map((path) => disk.locate(path)));
  return results.flatMap((result) => (result.status === 'rejected' ? [messageOf(result.reason)] : []));
}

function doubledRoutes(workflow: PreparedWorkflow): Problem[] {
  return [...Map.groupBy(routesOf(workflow), ({ claim }) => claim)].flatMap(([claim, [first, ...others]]) =>
    others.map(({ node }) => problemAt(workflow, node, `The node "${first!.node.node.name}" already serves ${claim}`)),
  );
}

export function settingsProblems(workflow: PreparedWorkflow): Problem[] {
  const { settings } = workflow;
  const problems = Object.entries(LIMITED_SETTINGS)
    .filter(([name, allowed]) => settings[name] && !allowed.includes(settings[name]))
    .map(([name]) => ({ path: `settings.${name}`, message: `${JSON.stringify(settings[name])} is not supported` }));
  const { timezone } = settings;
  if (timezone && timezone !== 'DEFAULT' && !isTimeZone(timezone)) {
    problems.push({ path: 'settings.timezone', message: `"${timezone}" is not a time zone such as Europe/Berlin` });
  }
  try {
    void workflow.concurrencyKey;
  } catch (error) {
    problems.push({ path: 'settings.concurrencyKey', message: messageOf(error) });
  }
  return problems;
}
