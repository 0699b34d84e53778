import { Catalog, type NodeTypes, type PreparedWorkflow } from '@millrace/catalog';
import type { Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import type { StreamingBlobs } from '@millrace/node-kit';
import type { Outbound } from '@millrace/outbound';
import type { Sandbox } from '@millrace/sandbox';
import type { Director, Services } from '@millrace/steps';
import { openSqlite, type Storage } from '@millrace/storage';
import { Tracing } from '@millrace/telemetry';
import type { JsonObject, WorkflowNode } from '@millrace/workflow';

export interface Credential {
  id: string;
  name: string;
  type: string;
  data: JsonObject;
}

/** What a rehearsal may read and reach. All that it writes goes to a store in memory, which ends with it. */
export interface Stage {
  config: Config;
  nodeTypes: NodeTypes;
  sandbox: Sandbox;
  /** Without it, nothing can be sent. */
  outbound?: Outbound;
  director?: Director;
  workflow(id: string): Promise<PreparedWorkflow | undefined> | PreparedWorkflow | undefined;
  variables: Record<string, string>;
  /** All that there are, or where to read them. */
  credentials: Credential[] | Pick<Catalog, 'credentialOf'>;
  /** By workflow id and scope. */
  staticData?: ReadonlyMap<string, Record<string, JsonObject>>;
  /** Where the files are that the rehearsal has not made itself. */
  blobs?: StreamingBlobs;
}

/** It guards only what is in this process's memory. */
const cipher = new Cipher('rehearsal');

const NO_WAY_OUT = new Proxy({} as Outbound, {
  get() {
    throw new Error('A rehearsal sends nothing outside');
  },
});

class StageCatalog extends Catalog {
  constructor(
    { documents }: Storage,
    private readonly stage: Stage,
  ) {
    super(documents, [...stage.nodeTypes.values()], cipher);
  }

  override async live(workflowId: string): Promise<PreparedWorkflow | undefined> {
    const workflow = await this.stage.workflow(workflowId);
    return workflow && this.keep(workflow);
  }

  override async variableValues(): Promise<Record<string, string>> {
    return this.stage.variables;
  }

  override credentialOf(node: WorkflowNode, type: string): Promise<JsonObject> {
    const { credentials } = this.stage;
    return Array.isArray(credentials) ? super.credentialOf(node, type) : credentials.credentialOf(node, type);
  }
}

function layered(own: StreamingBlobs, below: StreamingBlobs): StreamingBlobs {
  return {
    ...own,
    get: (key) => own.get(key).catch(() => below.get(key)),
    async *stream(key) {
      const isOwn = await own
        .stream(key)
        .next()
        .then(Boolean, () => false);
      yield* (isOwn ? own : below).stream(key);
    },
  };
}

/** The caller closes the storage. */
export async function servicesOn(stage: Stage): Promise<Services> {
  const { config, sandbox, director, outbound = NO_WAY_OUT, credentials, blobs, staticData = [] } = stage;
  const storage = await openSqlite(':memory:');
  const catalog = new StageCatalog(storage, stage);
  if (blobs) {
    const own = storage.blobs.bind(storage);
    storage.blobs = (journal) => layered(own(journal), blobs);
  }
  for (const { id, name, type, data } of Array.isArray(credentials) ? credentials : []) {
    await catalog.credentials.put(id, 0, {
      name,
      type,
      sealed: cipher.encrypt(data, id),
      createdAt: '',
      updatedAt: '',
    });
  }
  for (const [workflowId, scopes] of staticData) {
    const values = Object.entries(scopes).flatMap(([scope, data]) =>
      Object.entries(data).map(([key, value]) => ({ workflowId, scope, key, value, stamp: 0 })),
    );
    await storage.staticData.save(values);
  }
  return { config, storage, catalog, cipher, sandbox, outbound, tracing: new Tracing(), director };
}
