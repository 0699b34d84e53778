import { Module } from '@nestjs/common';
import { Admission } from './admission/admission.ts';
import { BacklogWatch } from './admission/backlog-watch.ts';
import { ClusterGauges } from './cluster-gauges.ts';
import { Committer } from './committer.ts';
import { DetachedJobs } from './consequences/detached-jobs.ts';
import { ErrorWorkflows } from './consequences/error-workflows.ts';
import { FollowUp } from './consequences/follow-up.ts';
import { DerivedExecutions } from './derived-executions.ts';
import { Duties } from './duties.ts';
import { Observer } from './observer.ts';
import { OrchestratorController } from './orchestrator.controller.ts';
import { Recovery } from './recovery.ts';
import { Retention } from './retention.ts';
import { EventStarts } from './sources/event-starts.ts';
import { SourceTurns } from './sources/source-turns.ts';
import { SourceWatch } from './sources/source-watch.ts';
import { Sweeper } from './sweeper.ts';
import { TimerWatch } from './timer-watch.ts';
import { TriggerWatch } from './trigger-watch.ts';

@Module({
  controllers: [OrchestratorController],
  providers: [
    Admission,
    BacklogWatch,
    ClusterGauges,
    Committer,
    DerivedExecutions,
    DetachedJobs,
    Duties,
    ErrorWorkflows,
    EventStarts,
    FollowUp,
    Observer,
    Recovery,
    Retention,
    SourceTurns,
    SourceWatch,
    Sweeper,
    TimerWatch,
    TriggerWatch,
  ],
})
export class OrchestratorModule {}
