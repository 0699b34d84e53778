import { hash, randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';

/** A strict OAuth2 provider: a refresh token works once, and using it again revokes the whole grant. */
export class Provider {
  url = '';
  /** The `grant_type` of each token request. */
  readonly grants: string[] = [];
  /** The one access token that `/api` takes. */
  access: string | undefined;
  /** Awaited before each token request is handled. */
  beforeToken = async (): Promise<unknown> => undefined;
  #refresh: string | undefined;
  #consent = new URLSearchParams();

  readonly #server = createServer(async (request, response) => {
    const { pathname, searchParams } = new URL(request.url!, this.url);
    const answer = (status: number, body: object) =>
      response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body));
    if (pathname === '/api') return answer(request.headers.authorization === `Bearer ${this.access}` ? 200 : 401, {});
    if (pathname === '/authorize') {
      this.#consent = searchParams;
      const back = new URLSearchParams({ code: 'the-code', state: searchParams.get('state')! });
      return response.writeHead(302, { location: `${searchParams.get('redirect_uri')}?${back.toString()}` }).end();
    }
    const form = new URLSearchParams(await text(request));
    this.grants.push(form.get('grant_type')!);
    await this.beforeToken();
    const isRight = request.headers.authorization === `Basic ${btoa('app:shh')}` && this.#takes(form);
    [this.access, this.#refresh] = isRight ? [randomUUID(), randomUUID()] : [];
    if (!isRight) return answer(400, { error: 'invalid_grant' });
    return answer(200, { access_token: this.access, refresh_token: this.#refresh, expires_in: 3600 });
  });

  async start(): Promise<this> {
    await once(this.#server.listen(0, '127.0.0.1'), 'listening');
    this.url = `http://127.0.0.1:${(this.#server.address() as AddressInfo).port}`;
    return this;
  }

  close(): void {
    this.#server.close().closeAllConnections();
  }

  #takes(form: URLSearchParams): boolean {
    if (form.get('grant_type') === 'client_credentials') return true;
    if (form.get('grant_type') === 'refresh_token') return form.get('refresh_token') === this.#refresh;
    const verifier = form.get('code_verifier');
    return (
      form.get('code') === 'the-code' &&
      form.get('redirect_uri') === this.#consent.get('redirect_uri') &&
      (verifier && hash('sha256', verifier, 'base64url')) === this.#consent.get('code_challenge')
    );
  }
}
