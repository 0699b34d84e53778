import type { NodeType, Traits } from '@millrace/node-kit';
import { description } from './description.ts';
import { legacyCredentialType, type LegacyParameters } from './legacy.ts';
import type { Parameters } from './parameters.ts';
import { run } from './run.ts';

export const httpRequest: NodeType<Parameters | LegacyParameters> = { description, traits, run };

function traits(parameters: Parameters | LegacyParameters): Traits {
  const credentials =
    'requestMethod' in parameters
      ? [legacyCredentialType(parameters)]
      : [
          parameters.genericAuthType ?? parameters.nodeCredentialType,
          parameters.provideSslCertificates && 'httpSslAuth',
        ];
  return { effect: true, credentials: credentials.filter((type) => typeof type === 'string') };
}
