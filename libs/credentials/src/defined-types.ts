// The types of credential that nodes bring along.

import type { CredentialDefinition, CredentialField, Json, JsonObject } from '@millrace/node-kit';
import { z } from 'zod';
import type { CredentialType } from './credential-types.ts';
import type { OAuth2Client } from './oauth2.ts';

function fieldsOf({ fields }: CredentialDefinition): [string, CredentialField<Json>][] {
  return Object.entries(fields);
}

function schemaOf(field: CredentialField<Json>): z.ZodType {
  const { displayName: title, description, default: byDefault, required, secret, multiline, values } = field;
  const text = required ? z.string().min(1) : z.string();
  const plain = typeof byDefault === 'number' ? z.number() : typeof byDefault === 'boolean' ? z.boolean() : text;
  const schema = (values ? z.literal(values as string[]) : plain).meta({
    title,
    description,
    ...(byDefault !== '' && { default: byDefault }),
    ...(secret && { writeOnly: true }),
    ...(multiline && { contentMediaType: 'text/plain' }),
  });
  return required ? schema : schema.optional();
}

export function typeDefinedBy(definition: CredentialDefinition): CredentialType {
  const { name, displayName } = definition;
  let schema: z.ZodObject | undefined;
  return {
    name,
    displayName,
    definition,
    get schema() {
      return (schema ??= z.strictObject({
        ...Object.fromEntries(fieldsOf(definition).map(([key, field]) => [key, schemaOf(field)])),
        // The tokens of a credential that was exported from n8n.
        ...(definition.oauth2 && { oauthTokenData: z.looseObject({}).optional() }),
      }));
    },
  };
}

export function withDefaults(definition: CredentialDefinition | undefined, data: JsonObject): JsonObject {
  if (!definition) return data;
  return { ...Object.fromEntries(fieldsOf(definition).map(([key, field]) => [key, field.default])), ...data };
}

export function secretsOf(definition: CredentialDefinition, data: JsonObject): string[] {
  return fieldsOf(definition).flatMap(([key, { secret }]) => (secret && data[key] ? [data[key] as string] : []));
}

export function isOAuth2({ name, definition }: CredentialType): boolean {
  return name === 'oAuth2Api' || definition?.oauth2 !== undefined;
}

/** For a type that `isOAuth2`. */
export function oauth2ClientOf({ definition }: CredentialType, data: JsonObject): OAuth2Client {
  if (!definition) return data as OAuth2Client;
  const settings = definition.oauth2!(withDefaults(definition, data));
  const imported = data.oauthTokenData as JsonObject | undefined;
  const tokens = (settings.tokensAt && imported?.[settings.tokensAt]) || imported;
  return { ...settings, oauthTokenData: tokens as OAuth2Client['oauthTokenData'] };
}
