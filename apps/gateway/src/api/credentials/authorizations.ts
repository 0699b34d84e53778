import { hash, randomBytes, randomUUID } from 'node:crypto';
import { Catalog } from '@millrace/catalog';
import { CONFIG, type Config, MEBIBYTE } from '@millrace/config';
import { type Authorization, authorizationUrl, Cipher, identityOf, redeemCode } from '@millrace/credentials';
import { Outbound } from '@millrace/outbound';
import { Storage } from '@millrace/storage';
import { NodeError } from '@millrace/workflow';
import { Inject, Injectable, type OnApplicationShutdown } from '@nestjs/common';

export const CALLBACK_PATH = '/rest/oauth2-credential/callback';

const STATE_LIFE_MS = 10 * 60_000;
/** Takes the place of a credential's id in the cipher, so that neither opens as the other. */
const STATE_PURPOSE = 'oauth2 state';

type State = Authorization & { id: string; identity: string; expiresAt: number };

export interface Callback {
  state?: string;
  code?: string;
  error?: string;
  error_description?: string;
}

export interface Invitation {
  url: string;
  redirectUri: string;
  expiresAt: string;
}

/** Connects OAuth2 credentials to accounts. The state is sealed, so any gateway can take the callback. */
@Injectable()
export class Authorizations implements OnApplicationShutdown {
  readonly #outbound: Outbound;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly catalog: Catalog,
    private readonly storage: Storage,
    private readonly cipher: Cipher,
  ) {
    this.#outbound = new Outbound({ allow: config.egressAllow, maxResponseBytes: MEBIBYTE });
  }

  onApplicationShutdown(): Promise<void> {
    return this.#outbound.close();
  }

  /** Throws `NodeError` for a credential that no person can authorize. */
  async begin(id: string): Promise<Invitation> {
    const client = await this.catalog.grants.client(id);
    if (client.grantType === 'clientCredentials')
      throw new NodeError('The grant clientCredentials needs no authorization');
    const state: State = {
      id,
      identity: identityOf(client),
      redirectUri: this.config.publicUrl + CALLBACK_PATH,
      verifier: randomBytes(32).toString('base64url'),
      expiresAt: Date.now() + STATE_LIFE_MS,
    };
    const url = authorizationUrl(client, state, this.cipher.encrypt(state, STATE_PURPOSE));
    return { url, redirectUri: state.redirectUri, expiresAt: new Date(state.expiresAt).toISOString() };
  }

  /** Throws `NodeError` with what the person should be told. */
  async finish({ state: sealed = '', code, error, error_description: reason }: Callback): Promise<void> {
    const state = await this.#spend(sealed);
    if (!code) throw new NodeError(`The provider gave no code: ${reason ?? error ?? 'it names no reason'}`);
    const client = await this.catalog.grants.client(state.id);
    if (identityOf(client) !== state.identity)
      throw new NodeError('The credential has been changed. Authorize it again');
    const tokens = await redeemCode(client, code, state, (request) => this.#outbound.request(request));
    await this.catalog.grants.connect(state.id, state.identity, tokens);
  }

  async #spend(sealed: string): Promise<State> {
    let state: State;
    try {
      state = this.cipher.decrypt(sealed, STATE_PURPOSE) as State;
    } catch {
      throw new NodeError('This authorization was not begun here');
    }
    if (state.expiresAt <= Date.now()) throw new NodeError('This authorization has expired. Begin it again');
    const visit = randomUUID();
    // The mark outlives the state, whatever the clock of the process that removes it.
    const first = await this.storage.claim(
      `oauth2/${hash('sha256', state.verifier)}`,
      visit,
      state.expiresAt + STATE_LIFE_MS,
    );
    if (first !== visit) throw new NodeError('This authorization has been used. Begin it again');
    return state;
  }
}
