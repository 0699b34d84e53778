import type { JsonObject } from '@millrace/workflow';
import type { CredentialDefinition } from './credential.ts';
import type { HttpRequest, HttpResponse } from './http.ts';

/** A node's way to other systems, with its own credentials and under the egress guard. */
export interface Outside {
  /** The decrypted data of the node's credential of this type. */
  credential(type: string): Promise<JsonObject>;
  /** Gives a reply of any status, and throws when there is none. */
  http(request: HttpRequest): Promise<HttpResponse>;
  /** Lends the pooled client of the node's credential. What `use` throws becomes a `NodeError` without secrets. */
  withClient<Data, Client, T>(
    credential: CredentialDefinition<Data, Client>,
    use: (client: Client) => Promise<T>,
  ): Promise<T>;
}

/** `credential`, typed by its definition. Fields that were left out have their defaults. */
export function dataOf<Data, Client>(
  outside: Pick<Outside, 'credential'>,
  { name }: CredentialDefinition<Data, Client>,
): Promise<Data> {
  return outside.credential(name) as Promise<Data>;
}

/** One entry of a pick list. */
export interface Choice {
  name: string;
  value: string;
}

/** Asks the service for the values that a parameter may have. In `parameters`, an expression is still its text. */
export type PickList<P> = { method(outside: Outside, parameters: P): Promise<Choice[]> }['method'];
