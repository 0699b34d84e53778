import { Agent as HttpAgent } from 'node:http';
import { Agent as HttpsAgent } from 'node:https';
import type { S3, S3ClientConfig } from '@aws-sdk/client-s3';
import { defineCredential, field, httpUrlOf, type Network, NodeError } from '@millrace/node-kit';

const keys = {
  region: field.text('Region', 'us-east-1'),
  accessKeyId: field.required('Access key id'),
  secretAccessKey: field.secret('Secret access key', { required: true }),
};

async function open(
  config: S3ClientConfig & { endpoint?: string },
  network: Network,
  rejectUnauthorized = true,
): Promise<S3> {
  if (!/^[\w-]+$/.test(config.region as string)) throw new NodeError('The region must be a name such as us-east-1');
  const host = config.endpoint
    ? httpUrlOf(config.endpoint, 'endpoint').hostname.replace(/^\[|\]$/g, '')
    : 'amazonaws.com';
  const agent = { lookup: network.to(host).lookup, keepAlive: true };
  const { S3 } = await import('@aws-sdk/client-s3');
  return new S3({
    ...config,
    // The process's own AWS settings are for Millrace's bucket, and retries are the node's business.
    ignoreConfiguredEndpointUrls: true,
    maxAttempts: 1,
    // Many compatible servers know none of the newer checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
    requestHandler: {
      httpAgent: new HttpAgent(agent),
      httpsAgent: new HttpsAgent({ ...agent, rejectUnauthorized }),
      connectionTimeout: 30_000,
      socketTimeout: 120_000,
    },
  });
}

const lifetime = { close: (client: S3) => client.destroy(), check: (client: S3) => client.listBuckets({}) };

export const s3Credential = defineCredential({
  name: 's3',
  displayName: 'S3-compatible storage',
  fields: {
    endpoint: field.required('Endpoint'),
    ...keys,
    forcePathStyle: field.flag('The bucket goes in the path'),
    ignoreSSLIssues: field.flag('Accept a certificate that does not verify'),
  },
  connector: {
    open: ({ endpoint, region, forcePathStyle, ignoreSSLIssues, ...credentials }, network) =>
      open(
        { endpoint: endpoint.includes('://') ? endpoint : `https://${endpoint}`, region, forcePathStyle, credentials },
        network,
        !ignoreSSLIssues,
      ),
    ...lifetime,
  },
});

export const awsCredential = defineCredential({
  name: 'aws',
  displayName: 'AWS',
  fields: {
    ...keys,
    temporaryCredentials: field.flag('The keys are temporary'),
    sessionToken: field.secret('Session token'),
    customEndpoints: field.flag('Use another endpoint'),
    s3Endpoint: field.text('Endpoint of S3'),
  },
  connector: {
    open(
      { region, accessKeyId, secretAccessKey, temporaryCredentials, sessionToken, customEndpoints, s3Endpoint },
      network,
    ) {
      const credentials = {
        accessKeyId,
        secretAccessKey,
        sessionToken: temporaryCredentials ? sessionToken : undefined,
      };
      const endpoint = (customEndpoints && s3Endpoint) || undefined;
      return open({ region, credentials, endpoint, followRegionRedirects: !endpoint }, network);
    },
    ...lifetime,
  },
});
