import { Module } from '@nestjs/common';
import { ApiModule } from './api/api.module.ts';
import { EditorController } from './editor/editor.controller.ts';
import { HealthController } from './health.controller.ts';
import { Backlogs } from './webhooks/backlogs.ts';
import { HeldRequests } from './webhooks/held-requests.ts';
import { Intake } from './webhooks/intake.ts';
import { Receptions } from './webhooks/reception.ts';
import { Repeats } from './webhooks/repeats.ts';
import { RepliesController } from './webhooks/replies.controller.ts';
import { Resumption } from './webhooks/resumption.ts';
import { TestIntake } from './webhooks/test-intake.ts';
import { WebhookDoor } from './webhooks/webhook-door.ts';

@Module({
  imports: [ApiModule],
  controllers: [EditorController, HealthController, RepliesController],
  providers: [Backlogs, HeldRequests, Intake, Receptions, Repeats, Resumption, TestIntake, WebhookDoor],
})
export class GatewayModule {}
