import { Pattern, type ReplyNotice } from '@millrace/messaging';
import { Log } from '@millrace/telemetry';
import { Controller } from '@nestjs/common';
import { EventPattern } from '@nestjs/microservices';
import { HeldRequests } from './held-requests.ts';

@Controller()
export class RepliesController {
  constructor(
    private readonly held: HeldRequests,
    private readonly log: Log,
  ) {}

  @EventPattern(Pattern.reply)
  reply(notices: ReplyNotice[]): void {
    const failed = (error: unknown): void => this.log.warn('A reply could not be read yet', error);
    for (const notice of notices) this.held.deliver(notice).catch(failed);
  }
}
