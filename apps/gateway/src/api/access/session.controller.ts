import { CONFIG, type Config } from '@millrace/config';
import { Body, Controller, Delete, Get, HttpCode, Inject, Ip, Post, Put, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import { ApiError } from '../api-error.ts';
import { newDates, required, update } from '../documents.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { Accounts, type Caller } from './accounts.ts';
import { CallerOf } from './guard.ts';
import { hashPassword, isPassword, newPassword } from './passwords.ts';
import type { Scope } from './scopes.ts';
import { setSessionCookie } from './session-cookie.ts';
import { Throttle } from './throttle.ts';
import { uniqueEmail, type UserView, userView } from './users.controller.ts';

const given = z.string().max(256);
const signInBody = z.object({ email: given.trim().toLowerCase(), password: given });
const passwordBody = z.object({ password: given, newPassword });

@Controller('api/v1/session')
export class SessionController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly accounts: Accounts,
    private readonly throttle: Throttle,
  ) {}

  @Post()
  @HttpCode(200)
  @Operation('Sign in, and get a session cookie', answers.user)
  async signIn(
    @Body({ schema: signInBody }) { email, password }: z.infer<typeof signInBody>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<UserView> {
    const userId = await this.#requirePassword(email, password, request.ip);
    request.caller = { userId, email, scopes: [] };
    setSessionCookie(reply, this.config, await this.accounts.openSession(userId));
    return userView(await required(this.accounts.users, userId));
  }

  @Get()
  @Operation('Tell who is calling', answers.session)
  async whoAmI(@CallerOf() { userId, scopes }: Caller): Promise<{ user: UserView | null; scopes: Scope[] }> {
    return { user: userId ? userView(await required(this.accounts.users, userId)) : null, scopes };
  }

  @Delete()
  @HttpCode(204)
  @Operation('Sign out')
  async signOut(@CallerOf() caller: Caller, @Res({ passthrough: true }) reply: FastifyReply): Promise<void> {
    await this.accounts.closeSession(caller);
    setSessionCookie(reply, this.config, '');
  }

  @Put('password')
  @HttpCode(204)
  @Operation('Change your password, which ends your other sessions')
  async changePassword(
    @Body({ schema: passwordBody }) body: z.infer<typeof passwordBody>,
    @CallerOf() { email = '' }: Caller,
    @Ip() address: string,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<void> {
    const id = await this.#requirePassword(email, body.password, address);
    const password = await hashPassword(body.newPassword);
    await update(
      this.accounts.users,
      id,
      (user) => ({ ...user, password, updatedAt: newDates().updatedAt }),
      uniqueEmail,
    );
    await this.accounts.closeAllSessions(id);
    setSessionCookie(reply, this.config, await this.accounts.openSession(id));
  }

  /** Gives the user's id. */
  async #requirePassword(email: string, password: string, address: string): Promise<string> {
    const id = (await this.accounts.users.claims()).get(email);
    const isRight = async (): Promise<boolean> =>
      isPassword(password, (await this.accounts.users.get(id ?? ''))?.value.password);
    if (await this.throttle.attempt(email, address, isRight)) return id!;
    throw new ApiError(401, 'unauthorized', 'The address or the password is wrong');
  }
}
