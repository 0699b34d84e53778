import type { Stored } from '@millrace/catalog';
import { Body, Controller, Delete, Get, Param, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { type Claims, create, newDates, required, update } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { Accounts, type Caller, type UserDocument } from './accounts.ts';
import { CallerOf, requireScope } from './guard.ts';
import { hashPassword, newPassword } from './passwords.ts';
import { type Role, ROLES, SCOPES_OF } from './scopes.ts';

export const userFields = z.strictObject({
  email: z.email().max(254).toLowerCase(),
  name: z.string().max(128),
  role: z.enum(ROLES),
  password: newPassword,
});
const createBody = userFields.partial({ name: true });
const patchBody = userFields.partial();

export type UserView = Omit<UserDocument, 'password'> & { id: string };

export function userView({ id, value: { password: _password, ...shown } }: Stored<UserDocument>): UserView {
  return { id, ...shown };
}

export const uniqueEmail: Claims<UserDocument> = {
  of: ({ email }) => [email],
  refusal: ({ email }) => new ApiError(409, 'name_taken', `There is a user with the address ${email} already`),
};

function requireOther({ userId }: Caller, id: string): void {
  if (userId === id) throw new ApiError(409, 'own_account', 'Another owner must do that, so that there always is one');
}

/** Whoever sets up an account can sign in to it, so a key must have all that the account can do. */
function requireReach(caller: Caller, role: Role): void {
  for (const scope of SCOPES_OF[role]) requireScope(caller, scope);
}

@Controller('api/v1/users')
export class UsersController {
  constructor(private readonly accounts: Accounts) {}

  @Post()
  @Operation('Create a user', answers.user)
  async create(
    @Body({ schema: createBody }) { password, name = '', ...rest }: z.infer<typeof createBody>,
    @CallerOf() caller: Caller,
  ): Promise<UserView> {
    requireReach(caller, rest.role);
    const user = { ...rest, name, password: await hashPassword(password), ...newDates() };
    return userView(await create(this.accounts.users, user, uniqueEmail));
  }

  @Get()
  @Operation('List users', answers.page(answers.user))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<UserView>> {
    return pageOf(this.accounts.users.scan({ after: cursor }), limit, userView);
  }

  @Get(':id')
  @Operation('Read a user', answers.user)
  async get(@Param('id') id: string): Promise<UserView> {
    return userView(await required(this.accounts.users, id));
  }

  @Patch(':id')
  @Operation("Change a user. A new password ends the user's sessions", answers.user)
  async change(
    @Param('id') id: string,
    @Body({ schema: patchBody }) { password, ...patch }: z.infer<typeof patchBody>,
    @CallerOf() caller: Caller,
  ): Promise<UserView> {
    if (patch.role && patch.role !== 'owner') requireOther(caller, id);
    requireReach(caller, (await this.get(id)).role);
    if (patch.role) requireReach(caller, patch.role);
    const changes = {
      ...patch,
      ...(password && { password: await hashPassword(password) }),
      updatedAt: newDates().updatedAt,
    };
    const changed = await update(this.accounts.users, id, (user) => ({ ...user, ...changes }), uniqueEmail);
    if (password) await this.accounts.closeAllSessions(id);
    return userView(changed);
  }

  @Delete(':id')
  @Operation("Delete a user, which ends the user's sessions and keys", answers.user)
  async remove(@Param('id') id: string, @CallerOf() caller: Caller): Promise<UserView> {
    requireOther(caller, id);
    const user = await this.get(id);
    await this.accounts.users.remove(id);
    return user;
  }
}
