import { Module } from '@nestjs/common';
import { Accounts } from './access/accounts.ts';
import { ApiKeysController } from './access/api-keys.controller.ts';
import { AuditLog } from './access/audit-log.ts';
import { AuditController } from './access/audit.controller.ts';
import { SessionController } from './access/session.controller.ts';
import { SetupController } from './access/setup.controller.ts';
import { Setup } from './access/setup.ts';
import { Throttle } from './access/throttle.ts';
import { UsersController } from './access/users.controller.ts';
import { AuthorizationsController, OAuth2CallbackController } from './credentials/authorizations.controller.ts';
import { Authorizations } from './credentials/authorizations.ts';
import { CredentialsController } from './credentials/credentials.controller.ts';
import { EncryptionKeyController } from './credentials/encryption-key.controller.ts';
import { ExecutionsController } from './executions/executions.controller.ts';
import { Executions } from './executions/executions.ts';
import { Jobs } from './executions/jobs.ts';
import { Retries } from './executions/retries.ts';
import { Search } from './executions/search.ts';
import { Stops } from './executions/stops.ts';
import { ExecutionViews } from './executions/views.ts';
import { FindingsController } from './findings/findings.controller.ts';
import { Findings } from './findings/findings.ts';
import { Listeners } from './manual-runs/listeners.ts';
import { ManualRunsController } from './manual-runs/manual-runs.controller.ts';
import { ManualRuns } from './manual-runs/manual-runs.ts';
import { Samples } from './manual-runs/samples.ts';
import { WorkbenchController } from './manual-runs/workbench.controller.ts';
import { Journals } from './node-runs/journals.ts';
import { NodeRunsController } from './node-runs/node-runs.controller.ts';
import { OutputCountsController } from './node-runs/output-counts.controller.ts';
import { RunPages } from './node-runs/run-pages.ts';
import { NodeTypesController } from './node-types/node-types.controller.ts';
import { Lookups } from './node-types/lookups.ts';
import { PickListsController } from './node-types/pick-lists.controller.ts';
import { OperationsController } from './operations/operations.controller.ts';
import { Operations } from './operations/operations.ts';
import { OverviewController } from './overview/overview.controller.ts';
import { ReferenceController } from './reference/reference.controller.ts';
import { ReplaysController } from './replays/replays.controller.ts';
import { TagsController } from './tags/tags.controller.ts';
import { Tags } from './tags/tags.ts';
import { VariablesController } from './variables/variables.controller.ts';
import { Dependents } from './workflows/dependents.ts';
import { Drafts } from './workflows/drafts.ts';
import { Importer } from './workflows/importer.ts';
import { Publisher } from './workflows/publisher.ts';
import { PublishingController } from './workflows/publishing.controller.ts';
import { Registrations } from './workflows/registrations.ts';
import { WorkflowRemoval } from './workflows/removal.ts';
import { SourceController } from './workflows/source.controller.ts';
import { TriggersController } from './workflows/triggers.controller.ts';
import { Versions } from './workflows/versions.ts';
import { WorkflowViews } from './workflows/views.ts';
import { WorkflowsController } from './workflows/workflows.controller.ts';
import { Workflows } from './workflows/workflows.ts';

@Module({
  controllers: [
    ApiKeysController,
    AuditController,
    AuthorizationsController,
    CredentialsController,
    EncryptionKeyController,
    ExecutionsController,
    FindingsController,
    ManualRunsController,
    NodeRunsController,
    NodeTypesController,
    OAuth2CallbackController,
    OperationsController,
    OutputCountsController,
    OverviewController,
    PickListsController,
    PublishingController,
    ReferenceController,
    ReplaysController,
    SessionController,
    SetupController,
    SourceController,
    TagsController,
    TriggersController,
    UsersController,
    VariablesController,
    WorkbenchController,
    WorkflowsController,
  ],
  providers: [
    Accounts,
    AuditLog,
    Authorizations,
    Dependents,
    Drafts,
    Executions,
    ExecutionViews,
    Findings,
    Importer,
    Jobs,
    Journals,
    Listeners,
    ManualRuns,
    Lookups,
    Operations,
    Publisher,
    Registrations,
    Retries,
    RunPages,
    Samples,
    Search,
    Setup,
    Stops,
    Tags,
    Throttle,
    Versions,
    WorkflowRemoval,
    Workflows,
    WorkflowViews,
  ],
  exports: [Listeners, ManualRuns],
})
export class ApiModule {}
