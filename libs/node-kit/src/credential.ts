import type { LookupFunction } from 'node:net';
import type { JsonObject } from '@millrace/workflow';
import type { Pair } from './headers.ts';
import type { HttpRequest, HttpResponse } from './http.ts';
import type { Outside } from './outside.ts';

export interface CredentialField<Value = string | number | boolean> {
  displayName: string;
  description?: string;
  /** Gives the field its type too. */
  default: Value;
  required?: boolean;
  /** The editor hides it, and it is taken out of errors. */
  secret?: boolean;
  multiline?: boolean;
  /** The only values that are accepted. */
  values?: readonly Value[];
}

/** What a credential adds to a request. The values of `headers`, `query` and `body` count as secrets. */
export interface Additions {
  headers?: Pair[];
  query?: JsonObject;
  body?: JsonObject;
  /** In place of the request's own, for a service that wants its key in the path. */
  url?: string;
}

/** An OAuth2 client with the authorization code grant. Millrace keeps and renews its tokens. */
export interface OAuth2Settings {
  authUrl: string;
  accessTokenUrl: string;
  clientId: string;
  clientSecret: string;
  scope?: string;
  /** More for the query of `authUrl`, encoded. */
  authQueryParameters?: string;
  /** Where the client's secret goes. Default: `header`. */
  authentication?: 'header' | 'body';
  /** The field of the provider's answer that holds the tokens, when they are not at its top. */
  tokensAt?: string;
}

/** The way out for protocols other than HTTP. It throws for a host that workflows may not reach. */
export interface Network {
  /** Options for `net.connect` or `tls.connect`, which check the very address that is connected to. */
  to(host: string): { host: string; lookup: LookupFunction };
  /** For a library that takes no `lookup`: connect to this address, and keep the name for TLS. */
  resolve(host: string): Promise<string>;
}

/** A client library's connection or pool. Each process keeps one for each credential, while it is in use. */
export interface Connector<Data, Client> {
  /** Import the library here, so that it loads on first use. Call `discard` when the client is broken for good. */
  open(data: Data, network: Network, discard: () => void): Promise<Client>;
  close(client: Client): unknown;
  /** For a credential's test, when opening alone proves nothing. */
  check?(client: Client): Promise<unknown>;
}

export interface CredentialDefinition<Data = JsonObject, Client = unknown> {
  /** The key in a node's `credentials`. */
  name: string;
  displayName: string;
  fields: { [Name in keyof Data]: CredentialField<Data[Name]> };
  /** Signs an HTTP request. `send` makes unsigned calls, such as one for a token. */
  authenticate?(
    data: Data,
    request: HttpRequest,
    send: (request: HttpRequest) => Promise<HttpResponse>,
  ): Additions | Promise<Additions>;
  /** In place of `authenticate`. */
  oauth2?(data: Data): OAuth2Settings;
  connector?: Connector<Data, Client>;
  /** Throws when the service refuses the credential. */
  test?(outside: Outside): Promise<unknown>;
}

/** A definition, whatever its data and its client. */
export type AnyCredential = Pick<CredentialDefinition, 'name' | 'displayName'> & { fields: object };

/** Infers the type of the data from `fields`, and that of the client from `connector`. */
export function defineCredential<Data, Client = unknown>(
  definition: CredentialDefinition<Data, Client>,
): CredentialDefinition<Data, Client> {
  return definition;
}

/** Short ways to write a credential's fields. */
export const field = {
  text: (displayName: string, byDefault = ''): CredentialField<string> => ({ displayName, default: byDefault }),
  required: (displayName: string): CredentialField<string> => ({ displayName, default: '', required: true }),
  secret: (displayName: string, more?: Partial<CredentialField<string>>): CredentialField<string> => ({
    displayName,
    default: '',
    secret: true,
    ...more,
  }),
  number: (displayName: string, byDefault: number): CredentialField<number> => ({ displayName, default: byDefault }),
  flag: (displayName: string, byDefault = false): CredentialField<boolean> => ({ displayName, default: byDefault }),
  /** The first value is the default. */
  choice: <const Value>(displayName: string, values: readonly Value[]): CredentialField<Value> => ({
    displayName,
    default: values[0]!,
    values,
  }),
};

export function bearer(token: string): Additions {
  return { headers: [{ name: 'authorization', value: `Bearer ${token}` }] };
}
