import { hash } from 'node:crypto';
import { basename } from 'node:path';
import { PreparedWorkflow } from '@millrace/catalog';
import { type CredentialName, finderAmong, linkCredentials, portableId, withReferences } from '../files/references.ts';
import { readOneWorkflow, type Workflow, workflowsAround } from '../files/workflow-files.ts';
import { NODE_TYPES } from '../node/installed-types.ts';

/** A workflow's file, and the workflows around it that it may call. Those are read only when it names one. */
export class Project {
  readonly source: Workflow;
  readonly main: PreparedWorkflow;
  readonly #prepared = new Map<Workflow, PreparedWorkflow>();
  readonly #named = new Map<string, Workflow>();
  #find: ReturnType<typeof finderAmong> | undefined;

  /** `folder` is read to any depth. Without it, only the files beside the workflow's are. */
  constructor(
    file: string,
    private readonly folder: string | undefined,
    private readonly credentials: CredentialName[],
  ) {
    this.source = readOneWorkflow(file);
    this.main = this.#prepare(this.source);
  }

  workflow(id: string): PreparedWorkflow | undefined {
    const found = this.#named.get(id) ?? this.#finder()(id);
    return found && this.#prepare(found);
  }

  /** The main workflow, and all that it calls by a fixed id. */
  reachable(): PreparedWorkflow[] {
    const found = new Set([this.main]);
    for (const workflow of found) {
      for (const { traits } of workflow.enabledNodes()) {
        const callee = traits.calls && this.workflow(traits.calls);
        if (callee) found.add(callee);
      }
    }
    return [...found];
  }

  #finder(): ReturnType<typeof finderAmong> {
    return (this.#find ??= finderAmong([this.source, ...workflowsAround(this.source, this.folder)]));
  }

  #idOf(workflow: Workflow): string {
    const id = workflow.id ?? portableId(`${basename(workflow.file)} ${workflow.name}`);
    this.#named.set(id, workflow);
    return id;
  }

  #prepare(workflow: Workflow): PreparedWorkflow {
    let prepared = this.#prepared.get(workflow);
    if (!prepared) {
      const linked = withReferences(linkCredentials(workflow, this.credentials), (reference, noted) => {
        const found = this.#finder()(reference, noted);
        return found ? this.#idOf(found) : reference;
      });
      const { name, nodes, connections, settings, active = false } = linked;
      const snapshot = { workflowId: this.#idOf(workflow), versionId: '', name, active, nodes, connections, settings };
      prepared = new PreparedWorkflow(hash('sha1', JSON.stringify(snapshot)), snapshot, NODE_TYPES);
      this.#prepared.set(workflow, prepared);
    }
    return prepared;
  }
}
