import { Module } from '@nestjs/common';
import { Accounts } from './access/accounts.ts';
import { ApiKeysController } from './access/api-keys.controller.ts';
import { AuditLog } from './access/audit-log.ts';
import { AuditController } from './access/audit.controller.ts';
import { SessionController } from './access/session.controller.ts';
import { Throttle } from './access/throttle.ts';
import { UsersController } from './access/users.controller.ts';
import { AuthorizationsController, OAuth2CallbackController } from './credentials/authorizations.controller.ts';
import { Authorizations } from './credentials/authorizations.ts';
import { CredentialsController } from './credentials/credentials.controller.ts';
import { EncryptionKeyController } from './credentials/encryption-key.controller.ts';
import { ExecutionsController } from './executions/executions.controller.ts';
import { Executions } from './executions/executions.ts';
import { Retries } from './executions/retries.ts';
import { Stops } from './executions/stops.ts';
import { ExecutionViews } from './executions/views.ts';
import { OperationsController } from './operations/operations.controller.ts';
import { Operations } from './operations/operations.ts';
import { ReferenceController } from './reference/reference.controller.ts';
import { TagsController } from './tags/tags.controller.ts';
import { Tags } from './tags/tags.ts';
import { VariablesController } from './variables/variables.controller.ts';
import { Dependents } from './workflows/dependents.ts';
import { Drafts } from './workflows/drafts.ts';
import { Importer } from './workflows/importer.ts';
import { Publisher } from './workflows/publisher.ts';
import { PublishingController } from './workflows/publishing.controller.ts';
import { WorkflowRemoval } from './workflows/removal.ts';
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
    OAuth2CallbackController,
    OperationsController,
    PublishingController,
    ReferenceController,
    SessionController,
    TagsController,
    UsersController,
    VariablesController,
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
    Importer,
    Operations,
    Publisher,
    Retries,
    Stops,
    Tags,
    Throttle,
    Versions,
    WorkflowRemoval,
    Workflows,
    WorkflowViews,
  ],
})
export class ApiModule {}
