import { actOnItems, type NodeDescription, type NodeType } from '@millrace/node-kit';
import { awsCredential, s3Credential } from './credentials.ts';
import { type Parameters, properties } from './description.ts';
import { act } from './operations.ts';

function nodeFor(credential: typeof s3Credential, naming: Omit<NodeDescription, 'properties'>): NodeType<Parameters> {
  return {
    description: { ...naming, properties },
    credentials: [credential],
    traits: () => ({ effect: true, credentials: [credential.name] }),
    pickLists: {
      bucket: (outside) =>
        outside.withClient(credential, async (client) => {
          const { Buckets = [] } = await client.listBuckets({});
          return Buckets.map(({ Name = '' }) => ({ name: Name, value: Name }));
        }),
    },
    run: (context) =>
      actOnItems(context, (task) => context.withClient(credential, (client) => act(client, task, context))),
  };
}

export const s3 = nodeFor(s3Credential, {
  name: 'n8n-nodes-base.s3',
  displayName: 'S3',
  description: 'Stores, fetches and lists files in an S3-compatible service.',
  version: [1],
});

export const awsS3 = nodeFor(awsCredential as unknown as typeof s3Credential, {
  name: 'n8n-nodes-base.awsS3',
  displayName: 'AWS S3',
  description: 'Stores, fetches and lists files in Amazon S3.',
  version: [1, 2],
});
