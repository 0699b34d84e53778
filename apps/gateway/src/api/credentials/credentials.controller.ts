import { Catalog, type CredentialDocument, NodeOutside, type Stored } from '@millrace/catalog';
import { Cipher, isOAuth2 } from '@millrace/credentials';
import { type CredentialDefinition, toNodeError } from '@millrace/node-kit';
import { Outbound } from '@millrace/outbound';
import { type JsonObject, messageOf } from '@millrace/workflow';
import { Body, Controller, Delete, Get, HttpCode, Param, Patch, Post, Query } from '@nestjs/common';
import { z } from 'zod';
import { ApiError, parsed } from '../api-error.ts';
import { newDates, newId, required, update, write } from '../documents.ts';
import { type Page, pageOf, type PageQuery, pageQuery } from '../paging.ts';
import * as answers from '../reference/answers.ts';
import { Operation } from '../reference/operation.ts';
import { type Dependent, Dependents } from '../workflows/dependents.ts';

const TEST_LIMIT_MS = 30_000;

const name = z.string().min(1).max(128);
const data = z.record(z.string(), z.json());
const createBody = z.object({ name, type: z.string(), data });
const patchBody = z.object({ name, type: z.string(), data, isPartialData: z.boolean() }).partial();

type CredentialView = Omit<CredentialDocument, 'sealed' | 'grant'> & { id: string };

function credentialView({
  id,
  value: { sealed: _sealed, grant: _grant, ...shown },
}: Stored<CredentialDocument>): CredentialView {
  return { id, ...shown };
}

function isTestable(definition: CredentialDefinition | undefined): boolean {
  return definition?.test !== undefined || definition?.connector !== undefined;
}

/** No answer ever holds a credential's data. */
@Controller('api/v1/credentials')
export class CredentialsController {
  constructor(
    private readonly catalog: Catalog,
    private readonly cipher: Cipher,
    private readonly dependents: Dependents,
    private readonly outbound: Outbound,
  ) {}

  @Post()
  @HttpCode(200)
  @Operation('Create a credential', answers.credential)
  async create(
    @Body({ schema: createBody }) { name, type, data }: z.infer<typeof createBody>,
  ): Promise<CredentialView> {
    const id = newId();
    const value = { name, type, sealed: this.#seal(id, type, data), ...newDates() };
    await write(this.catalog.credentials, id, 0, value);
    return credentialView({ id, revision: 1, value });
  }

  @Get()
  @Operation('List credentials', answers.page(answers.credential))
  list(@Query({ schema: pageQuery }) { cursor, limit }: PageQuery): Promise<Page<CredentialView>> {
    return pageOf(this.catalog.credentials.scan({ after: cursor }), limit, credentialView);
  }

  @Get('types')
  @Operation('List the types of credential', answers.anyObject)
  types(): { data: object[] } {
    const data = Array.from(this.catalog.credentialTypes.values(), (type) => ({
      name: type.name,
      displayName: type.displayName,
      oauth2: isOAuth2(type),
      testable: isTestable(type.definition),
      schema: z.toJSONSchema(type.schema, { io: 'input' }),
    }));
    return { data };
  }

  @Get('schema/:type')
  @Operation("Read the JSON Schema of a type's data", answers.anyObject)
  schema(@Param('type') type: string): object {
    return z.toJSONSchema(this.#schemaOf(type, 404), { io: 'input' });
  }

  @Get(':id')
  @Operation('Read a credential, without its data', answers.credential)
  async get(@Param('id') id: string): Promise<CredentialView> {
    return credentialView(await required(this.catalog.credentials, id));
  }

  @Patch(':id')
  @Operation('Change a credential', answers.credential)
  async change(
    @Param('id') id: string,
    @Body({ schema: patchBody }) patch: z.infer<typeof patchBody>,
  ): Promise<CredentialView> {
    const changed = await update(this.catalog.credentials, id, ({ name, type, sealed, grant, createdAt }) => {
      if (patch.type !== undefined && patch.type !== type) {
        throw new ApiError(400, 'invalid', "A credential's type cannot change. Create another");
      }
      const data = patch.data && patch.isPartialData ? { ...this.#open(id, sealed), ...patch.data } : patch.data;
      return {
        name: patch.name ?? name,
        type,
        sealed: data ? this.#seal(id, type, data) : sealed,
        grant: grant && data && !this.#opens(id, grant) ? undefined : grant,
        ...newDates(),
        createdAt,
      };
    });
    await this.catalog.announce();
    return credentialView(changed);
  }

  @Post(':id/test')
  @HttpCode(200)
  @Operation('Test a credential', answers.testResult)
  async test(@Param('id') id: string): Promise<{ status: 'OK' | 'Error'; message: string }> {
    const { type } = await this.get(id);
    const definition = this.catalog.credentialTypes.get(type)?.definition;
    if (!definition || !isTestable(definition)) {
      return { status: 'Error', message: `A credential of type ${type} names no service to test it against` };
    }
    const node = { credentials: { [type]: { id } } };
    const outside = new NodeOutside(this.catalog, this.outbound, node, AbortSignal.timeout(TEST_LIMIT_MS));
    try {
      if (definition.test) await definition.test(outside);
      else await outside.withClient(definition, async (client) => definition.connector!.check?.(client));
      return { status: 'OK', message: 'The service accepts the credential' };
    } catch (thrown) {
      return { status: 'Error', message: toNodeError(thrown).message };
    }
  }

  @Delete(':id')
  @Operation('Delete a credential, and name its users', answers.credential)
  async remove(@Param('id') id: string): Promise<CredentialView & { usedBy: Dependent[] }> {
    const [credential, usedBy] = await Promise.all([this.get(id), this.dependents.ofCredential(id)]);
    await this.catalog.credentials.remove(id);
    await this.catalog.announce();
    return { ...credential, usedBy };
  }

  #schemaOf(type: string, statusIfUnknown: 400 | 404): z.ZodType {
    const types = this.catalog.credentialTypes;
    const known = types.get(type);
    if (known) return known.schema;
    const message = `The credential type "${type}" is not supported; these are: ${[...types.keys()].join(', ')}`;
    throw new ApiError(statusIfUnknown, 'unknown_type', message);
  }

  #seal(id: string, type: string, data: JsonObject): string {
    parsed(this.#schemaOf(type, 400), data, 'data');
    return this.cipher.encrypt(data, id);
  }

  /** Sending the whole data mends a credential whose key is lost, and its tokens must not stand in the way. */
  #opens(id: string, sealed: string): boolean {
    try {
      return Boolean(this.cipher.decrypt(sealed, id));
    } catch {
      return false;
    }
  }

  #open(id: string, sealed: string): JsonObject {
    try {
      return this.cipher.decrypt(sealed, id);
    } catch (error) {
      throw new ApiError(409, 'undecryptable', `${messageOf(error)}. Send the whole data`);
    }
  }
}
