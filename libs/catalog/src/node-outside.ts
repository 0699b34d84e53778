import { authenticated, secretsOf, type Send, withoutSecrets } from '@millrace/credentials';
import {
  type CredentialDefinition,
  type HttpRequest,
  type HttpResponse,
  NodeError,
  Outage,
  type Outside,
} from '@millrace/node-kit';
import type { Outbound } from '@millrace/outbound';
import { type JsonObject, messageOf, type WorkflowNode } from '@millrace/workflow';
import type { Catalog } from './catalog.ts';

export type CredentialSource = Pick<Catalog, 'credentialOf' | 'credentialTypes'> & {
  grants: Pick<Catalog['grants'], 'accessToken'>;
};

/** Joins a node's credentials to the clients of this process, in whichever service the node's code runs. */
export class NodeOutside implements Outside {
  constructor(
    private readonly catalog: CredentialSource,
    private readonly outbound: Outbound,
    private readonly node: Pick<WorkflowNode, 'credentials'>,
    private readonly signal?: AbortSignal,
    private readonly send: Send = (request) => outbound.request(request, signal),
  ) {}

  credential(type: string): Promise<JsonObject> {
    return this.catalog.credentialOf(this.node, type);
  }

  async http(request: HttpRequest): Promise<HttpResponse> {
    const { catalog, outbound, node } = this;
    const name = request.credentialType;
    if (!name) return this.send(request);
    const data = await this.credential(name);
    const accessToken = (refused?: string): Promise<string> =>
      catalog.grants.accessToken(node.credentials![name]!.id!, (each) => outbound.request(each), refused);
    return authenticated(request, name, data, this.send, accessToken, catalog.credentialTypes.get(name)?.definition);
  }

  async withClient<Data, Client, T>(
    credential: CredentialDefinition<Data, Client>,
    use: (client: Client) => Promise<T>,
  ): Promise<T> {
    const definition = credential as unknown as CredentialDefinition;
    const { name, displayName, connector } = definition;
    if (!connector) throw new NodeError(`The credential type ${name} has no connector`);
    const data = await this.credential(name);
    try {
      return await this.#untilAborted(this.outbound.clients.lend(name, connector, data, use as () => Promise<T>));
    } catch (thrown) {
      if (thrown instanceof Outage) throw thrown;
      const hide = (text: string): string => withoutSecrets(text, secretsOf(definition, data));
      if (!(thrown instanceof NodeError)) throw new NodeError(hide(`${displayName}: ${causeOf(thrown)}`));
      const { description } = thrown.details;
      throw new NodeError(hide(thrown.message), { ...thrown.details, description: description && hide(description) });
    }
  }

  /** A client library cannot be relied on to give up when its execution times out. */
  #untilAborted<T>(work: Promise<T>): Promise<T> {
    const { signal } = this;
    if (!signal) return work;
    return new Promise((resolve, reject) => {
      const abort = (): void => reject(signal.reason);
      signal.addEventListener('abort', abort);
      void work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
    });
  }
}

/** A connection that failed at each of a name's addresses has no message of its own. */
function causeOf(thrown: unknown): string {
  const [first] = (thrown as Partial<AggregateError> | undefined)?.errors ?? [];
  return messageOf(thrown) || messageOf(first ?? 'the connection failed');
}
