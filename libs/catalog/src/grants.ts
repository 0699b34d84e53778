// The tokens of an OAuth2 credential are sealed in its document, and every change is a compare-and-set on that.
// To renew them, a worker first writes a lease that outlasts its one request to the provider. The others wait for the
// new tokens, or for the lease's end if its holder has died.

import { during, poll, retry } from '@millrace/concurrency';
import {
  type Cipher,
  type CredentialType,
  identityOf,
  importedTokens,
  isOAuth2,
  oauth2ClientOf,
  type OAuth2Client,
  renewTokens,
  type Send,
  TOKEN_TIMEOUT_MS,
  type Tokens,
} from '@millrace/credentials';
import { NodeError, Outage } from '@millrace/workflow';
import type { CredentialDocument } from './documents.ts';
import type { Shelf } from './shelf.ts';

/** For the lease's write before the request, the tokens' write after it, and clocks that differ. */
const MARGIN_MS = 5000;
const LEASE_MS = MARGIN_MS + TOKEN_TIMEOUT_MS + MARGIN_MS;
/** A refresh token that is not stored is lost, and the old one may be spent. */
const STORE_PATIENCE_MS = 5 * 60_000;

type Grant = { identity: string; tokens?: Tokens; leasedUntil?: number };

interface Reading {
  client: OAuth2Client;
  grant: Grant;
  /** False when the document has changed since it was read. */
  replace(grant: Grant): Promise<boolean>;
}

export class Grants {
  /** Calls that overlap in one process share their reads and their wait. */
  readonly #inFlight = new Map<string, Promise<string>>();

  constructor(
    private readonly credentials: Shelf<CredentialDocument>,
    private readonly cipher: Cipher,
    private readonly types: ReadonlyMap<string, CredentialType>,
  ) {}

  /** A token other than the `refused` one. `send` must not be cut off with a step, or new tokens could be lost. */
  accessToken(id: string, send: Send, refused?: string): Promise<string> {
    const key = JSON.stringify([id, refused]);
    let asking = this.#inFlight.get(key);
    if (!asking) {
      const asked = poll(
        () => this.#try(id, send, refused),
        () => true,
      ) as Promise<string>;
      this.#inFlight.set(key, (asking = asked.finally(() => this.#inFlight.delete(key))));
    }
    return asking;
  }

  async client(id: string): Promise<OAuth2Client> {
    return (await this.#read(id)).client;
  }

  /** Stores what an authorization gave, unless the credential has become another client's. */
  connect(id: string, identity: string, tokens: Tokens): Promise<void> {
    return this.#change(id, (grant) => {
      if (grant.identity !== identity) throw new NodeError('The credential has been changed. Authorize it again');
      // No earlier refresh token is kept, as it may be another account's.
      return { identity, tokens };
    });
  }

  /** Gives nothing when it must be tried again. */
  async #try(id: string, send: Send, refused: string | undefined): Promise<string | undefined> {
    const reading = await this.#read(id);
    const { client, grant } = reading;
    const { tokens: old, identity } = grant;
    if (old && old.access !== refused && (old.renewAt ?? Infinity) > Date.now()) return old.access;
    if ((grant.leasedUntil ?? 0) > Date.now()) return undefined;
    const leasedUntil = Date.now() + LEASE_MS;
    if (!(await reading.replace({ ...grant, leasedUntil }))) return undefined;
    if (Date.now() + TOKEN_TIMEOUT_MS + MARGIN_MS > leasedUntil) return undefined;

    const isUnchanged = (now: Grant): boolean =>
      now.identity === identity && now.tokens?.access === old?.access && now.tokens?.refresh === old?.refresh;
    let tokens: Tokens;
    try {
      tokens = await renewTokens(client, old, send);
    } catch (error) {
      await this.#change(id, (now) => (now.leasedUntil === leasedUntil ? { ...now, leasedUntil: undefined } : now));
      if (isUnchanged((await this.#read(id)).grant)) throw error;
      return undefined;
    }
    // Even past the lease: with rotation, this is the only refresh token that still works.
    await this.#change(id, (now) => (isUnchanged(now) ? { identity, tokens } : now));
    return tokens.access;
  }

  #change(id: string, change: (grant: Grant) => Grant): Promise<void> {
    const isPatient = during(STORE_PATIENCE_MS);
    const write = async (): Promise<void> => {
      const reading = await this.#read(id);
      const grant = change(reading.grant);
      if (grant !== reading.grant && !(await reading.replace(grant))) return write();
    };
    return retry(write, (error) => error instanceof Outage && isPatient());
  }

  async #read(id: string): Promise<Reading> {
    const stored = await this.credentials.get(id);
    const type = stored && this.types.get(stored.value.type);
    if (!type || !isOAuth2(type)) throw new NodeError(`There is no OAuth2 credential with the id ${id}`);
    const { revision, value } = stored;
    const client = oauth2ClientOf(type, this.cipher.decrypt(value.sealed, id));
    const identity = identityOf(client);
    const kept = value.grant === undefined ? undefined : (this.cipher.decrypt(value.grant, id) as Grant);
    return {
      client,
      grant: kept?.identity === identity ? kept : { identity, tokens: importedTokens(client) },
      replace: async (grant) =>
        (await this.credentials.put(id, revision, { ...value, grant: this.cipher.encrypt(grant, id) })) === 'saved',
    };
  }
}
