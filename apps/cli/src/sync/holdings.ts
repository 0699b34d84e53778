import type { JsonObject } from '@millrace/workflow';
import { type CredentialName, finderAmong, linkCredentials, portableId, withReferences } from '../files/references.ts';
import { toWorkflow, type Workflow } from '../files/workflow-files.ts';
import type { Server } from '../remote/server.ts';
import { settingsOf } from './source.ts';

export type Identified = Workflow & { id: string };

/** What a server says of a workflow that it has not saved. */
export interface Check {
  errors: { path: string; node?: string; message: string }[];
  routes: { route: string; servedBy: string | null }[];
}

/** What a server has, and how workflows from elsewhere are put on it. */
export class Holdings {
  #tags: Map<string, string> | undefined;

  constructor(
    private readonly server: Server | undefined,
    readonly workflows: ReadonlyMap<string, Identified> = new Map(),
    readonly credentials: CredentialName[] = [],
  ) {}

  static async of(server: Server): Promise<Holdings> {
    const workflows = new Map<string, Identified>();
    for await (const view of server.each<JsonObject & { id: string }>('/workflows', { excludePinnedData: true })) {
      workflows.set(view.id, { ...toWorkflow(view, server.url, view.id), id: view.id });
    }
    return new Holdings(server, workflows, await server.all<CredentialName>('/credentials'));
  }

  /** Gives the workflows the ids that they have here, and points their references at what is here or `around` them. */
  place(workflows: Workflow[], around: Workflow[] = []): Identified[] {
    const find = finderAmong([...workflows, ...around]);
    const byName = Map.groupBy(this.workflows.values(), ({ name }) => name);
    const namesake = (name: string): string | undefined =>
      byName.get(name)?.length === 1 ? byName.get(name)![0]!.id : undefined;
    const idOf = ({ id, name }: Workflow): string =>
      id === undefined ? (namesake(name) ?? portableId(`named ${name}`)) : portableId(id);
    return workflows.map((workflow) => {
      const linked = withReferences(linkCredentials(workflow, this.credentials), (reference, noted) => {
        const found = find(reference, noted);
        return found ? idOf(found) : (namesake(reference) ?? portableId(reference));
      });
      return this.#completed({ ...linked, id: idOf(workflow) });
    });
  }

  check(workflow: Identified): Promise<Check> {
    return this.server!.call('PUT', `/workflows/${workflow.id}/source`, bodyOf(workflow), { dryRun: true });
  }

  /** Saves the draft and its tags. */
  async save(workflow: Identified, more?: object): Promise<void> {
    const { id, tags = [] } = workflow;
    await this.server!.call('PUT', `/workflows/${id}/source`, { ...bodyOf(workflow), ...more });
    if (tags.toSorted().join() === (this.workflows.get(id)?.tags ?? []).toSorted().join()) return;
    const ids: { id: string }[] = [];
    for (const name of new Set(tags)) ids.push({ id: await this.#tagId(name) });
    await this.server!.call('PUT', `/workflows/${id}/tags`, ids);
  }

  async setPublished(id: string, isPublished: boolean): Promise<void> {
    await this.server!.call('POST', `/workflows/${id}/${isPublished ? 'publish' : 'unpublish'}`, {});
  }

  /** What a file leaves out stays as it is on the server. */
  #completed(workflow: Identified): Identified {
    const held = this.workflows.get(workflow.id);
    const namesakes = new Map(held?.nodes.map((node) => [node.name, node]));
    const nodes = workflow.nodes.map((node) => {
      const old = namesakes.get(node.name);
      return {
        ...node,
        id: node.id || old?.id,
        webhookId: node.webhookId || (old?.type === node.type ? old.webhookId : undefined),
      };
    });
    return { ...workflow, nodes, active: workflow.active ?? held?.active ?? false, tags: workflow.tags ?? held?.tags };
  }

  async #tagId(name: string): Promise<string> {
    this.#tags ??= new Map(
      (await this.server!.all<{ id: string; name: string }>('/tags')).map((tag) => [tag.name, tag.id]),
    );
    if (!this.#tags.has(name))
      this.#tags.set(name, (await this.server!.call<{ id: string }>('POST', '/tags', { name })).id);
    return this.#tags.get(name)!;
  }
}

function bodyOf(workflow: Workflow): object {
  const { name, description = null, nodes, connections, pinData } = workflow;
  return { name, description, nodes, connections, settings: settingsOf(workflow), pinData };
}

/** Why a workflow could not run. That it has no trigger for production is none: it may be called, or run by hand. */
export function obstaclesIn({ errors }: Check, { nodes }: Workflow): string[] {
  return errors
    .filter(({ path }) => path !== 'nodes')
    .map(({ path, node, message }) => {
      const type = /needs a credential of type (\S+)/.exec(message)?.[1];
      const name = type && nodes.find((each) => each.name === node)?.credentials?.[type]?.name;
      return `${node === undefined ? path : `"${node}"`}: ${name ? `Create one credential "${name}" of type ${type} on the server` : message}`;
    });
}
