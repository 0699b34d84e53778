import { CONFIG, type Config } from '@millrace/config';
import { Body, Controller, Get, Inject, Post, Req, Res } from '@nestjs/common';
import type { FastifyReply, FastifyRequest } from 'fastify';
import { z } from 'zod';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { Accounts } from './accounts.ts';
import { setSessionCookie } from './session-cookie.ts';
import { Setup } from './setup.ts';
import { userFields, type UserView, userView } from './users.controller.ts';

const setupBody = userFields
  .omit({ role: true })
  .partial({ name: true })
  .extend({ token: z.string().max(256) });

@Controller('api/v1/setup')
export class SetupController {
  constructor(
    @Inject(CONFIG) private readonly config: Config,
    private readonly accounts: Accounts,
    private readonly setup: Setup,
  ) {}

  @Get()
  @Operation('Tell whether the first owner is still to be made', z.object({ needed: z.boolean() }))
  async status(): Promise<{ needed: boolean }> {
    return { needed: await this.setup.isNeeded() };
  }

  @Post()
  @Operation('Make the first owner with the token of the printed link, and sign in', answers.user)
  async createOwner(
    @Body({ schema: setupBody }) { token, name = '', ...user }: z.infer<typeof setupBody>,
    @Req() request: FastifyRequest,
    @Res({ passthrough: true }) reply: FastifyReply,
  ): Promise<UserView> {
    const owner = await this.setup.createOwner(token, { ...user, name });
    request.caller = { userId: owner.id, email: user.email, scopes: [] };
    setSessionCookie(reply, this.config, await this.accounts.openSession(owner.id));
    return userView(owner);
  }
}
