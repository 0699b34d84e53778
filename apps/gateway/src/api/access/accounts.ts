import { hash, randomBytes, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { Shelf } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { fromBytes } from '@millrace/journal';
import { Storage } from '@millrace/storage';
import { Inject, Injectable } from '@nestjs/common';
import { parseCookie } from 'cookie';
import type { PasswordHash } from './passwords.ts';
import { type Role, type Scope, SCOPES, SCOPES_OF } from './scopes.ts';

export const SESSION_COOKIE = 'millrace-session';
export const SESSION_MS = 7 * 24 * 3_600_000;

export interface UserDocument {
  email: string;
  name: string;
  role: Role;
  password: PasswordHash;
  createdAt: string;
  updatedAt: string;
}

export interface ApiKeyDocument {
  label: string;
  /** Null for one that the instance's own key has made. */
  userId: string | null;
  scopes: Scope[];
  digest: string;
  createdAt: string;
  expiresAt: string | null;
}

/** Who makes a request. The instance's own key has no ids. */
export interface Caller {
  userId?: string;
  email?: string;
  apiKeyId?: string;
  /** Where its session is stored. */
  session?: string;
  scopes: Scope[];
}

/** Tokens are long and random, so a fast hash is enough to keep them out of the store. */
export const digestOf = (token: string): string => hash('sha256', token, 'base64url');

/** A token begins with the id under which it is looked up. */
export const newToken = (id: string): string => `millrace_${id}_${randomBytes(32).toString('hex')}`;

const idIn = (token: string): string => /^millrace_([A-Za-z0-9]{16})_/.exec(token)?.[1] ?? '';
const matches = (token: string, digest: string): boolean =>
  timingSafeEqual(Buffer.from(digestOf(token)), Buffer.from(digest));
const sessionsOf = (userId: string): string => `session/${userId}/`;

/** Users, their keys and their sessions. Each request reads them from the store, so a revocation holds at once. */
@Injectable()
export class Accounts {
  readonly users: Shelf<UserDocument>;
  readonly apiKeys: Shelf<ApiKeyDocument>;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly storage: Storage,
  ) {
    this.users = new Shelf(storage.documents, 'user');
    this.apiKeys = new Shelf(storage.documents, 'apiKey');
  }

  async callerOf({ 'x-n8n-api-key': key, cookie }: IncomingHttpHeaders): Promise<Caller | undefined> {
    if (typeof key === 'string') return this.#byKey(key);
    const token = cookie && parseCookie(cookie)[SESSION_COOKIE];
    return token ? this.#bySession(token) : undefined;
  }

  async openSession(userId: string): Promise<string> {
    const token = newToken(userId);
    const expiresAt = Date.now() + SESSION_MS;
    await this.storage.claim(sessionsOf(userId) + digestOf(token), expiresAt, expiresAt);
    return token;
  }

  async closeSession({ session }: Caller): Promise<void> {
    if (session) await this.storage.keys.remove(session);
  }

  closeAllSessions(userId: string): Promise<void> {
    return this.storage.keys.remove(sessionsOf(userId));
  }

  /** A key can do no more than its user can now. */
  async #byKey(token: string): Promise<Caller | undefined> {
    if (this.config.apiKey && matches(token, digestOf(this.config.apiKey))) return { scopes: SCOPES };
    const apiKeyId = idIn(token);
    const key = apiKeyId ? (await this.apiKeys.get(apiKeyId))?.value : undefined;
    if (!key || !matches(token, key.digest) || (key.expiresAt && Date.parse(key.expiresAt) <= Date.now()))
      return undefined;
    const holder = key.userId === null ? { scopes: SCOPES } : await this.#user(key.userId);
    return holder && { ...holder, apiKeyId, scopes: key.scopes.filter((scope) => holder.scopes.includes(scope)) };
  }

  async #bySession(token: string): Promise<Caller | undefined> {
    const session = sessionsOf(idIn(token)) + digestOf(token);
    const stored = await this.storage.keys.get(session);
    const user = stored && Number(fromBytes(stored)) > Date.now() ? await this.#user(idIn(token)) : undefined;
    return user && { ...user, session };
  }

  async #user(userId: string): Promise<Caller | undefined> {
    const user = (await this.users.get(userId))?.value;
    return user && { userId, email: user.email, scopes: SCOPES_OF[user.role] };
  }
}
