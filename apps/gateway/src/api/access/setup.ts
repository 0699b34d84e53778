import { Shelf, type Stored } from '@millrace/catalog';
import { CONFIG, type Config } from '@millrace/config';
import { Cipher } from '@millrace/credentials';
import { Storage } from '@millrace/storage';
import { Inject, Injectable } from '@nestjs/common';
import { ApiError } from '../api-error.ts';
import { newDates, write } from '../documents.ts';
import { Accounts, type UserDocument } from './accounts.ts';
import { hashPassword } from './passwords.ts';
import { uniqueEmail } from './users.controller.ts';

const PURPOSE = 'setup';
/** The same for every caller, so that of two at once only one makes an owner. */
const OWNER_ID = 'FirstOwner000000';

/** The link that makes the first owner. It holds until there is an owner, and never again once it was used. */
@Injectable()
export class Setup {
  readonly #marks: Shelf<object>;

  constructor(
    @Inject(CONFIG) private readonly config: Config,
    storage: Storage,
    private readonly accounts: Accounts,
    private readonly cipher: Cipher,
  ) {
    this.#marks = new Shelf(storage.documents, 'instance');
  }

  async isNeeded(): Promise<boolean> {
    if (await this.#marks.get(PURPOSE)) return false;
    for await (const { value } of this.accounts.users.scan()) if (value.role === 'owner') return false;
    return true;
  }

  /** The token is in the fragment, which no proxy sees or logs. */
  async link(): Promise<string | undefined> {
    return (await this.isNeeded()) ? `${this.config.publicUrl}/#setup=${this.cipher.sign(PURPOSE)}` : undefined;
  }

  async createOwner(
    token: string,
    { email, name, password }: Record<'email' | 'name' | 'password', string>,
  ): Promise<Stored<UserDocument>> {
    if (!this.cipher.verify(PURPOSE, token))
      throw new ApiError(401, 'unauthorized', 'The link is wrong. Use the one that Millrace printed when it started');
    const spent = new ApiError(409, 'set_up', 'There is an owner already. Sign in');
    if (!(await this.isNeeded())) throw spent;
    const value: UserDocument = { email, name, role: 'owner', password: await hashPassword(password), ...newDates() };
    if (!(await write(this.accounts.users, OWNER_ID, 0, value, uniqueEmail))) throw spent;
    await this.#marks.put(PURPOSE, 0, {});
    return { id: OWNER_ID, revision: 1, value };
  }
}
