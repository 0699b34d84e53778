import { basename } from 'node:path/posix';
import type { PutObjectCommandInput, S3 } from '@aws-sdk/client-s3';
import {
  allPages,
  type ByteStream,
  fileOf,
  type JsonObject,
  type Made,
  type NodeContext,
  NodeError,
  type Task,
} from '@millrace/node-kit';
import { readableOf, withinLimit } from '../files/streams.ts';
import type { Parameters } from './description.ts';

const SUCCESS = { json: { success: true } };

const joined = (sign: string, name?: string): string | undefined => name?.replace(/(?<=[a-z])(?=[A-Z])/g, sign);

function settingsOf({
  additionalFields = {},
}: Parameters): Pick<PutObjectCommandInput, 'ACL' | 'StorageClass' | 'ServerSideEncryption'> {
  const { acl, storageClass, serverSideEncryption: ServerSideEncryption } = additionalFields;
  return {
    ACL: joined('-', acl)?.toLowerCase(),
    StorageClass: joined('_', storageClass)?.toUpperCase(),
    ServerSideEncryption,
  } as object;
}

/** The client would resolve `..` as a URL does, and so leave the folder or the bucket. */
function checked(key: string): string {
  if (key === '' || /(?:^|\/)\.\.?(?:\/|$)/.test(key)) throw new NodeError(`"${key}" cannot be a key`);
  return key;
}

function keyIn({ additionalFields }: Parameters, name: string): string {
  const folder = additionalFields?.parentFolderKey?.replace(/\/+$/, '');
  return checked(folder ? `${folder}/${name}` : name);
}

async function list(client: S3, parameters: Parameters): Promise<JsonObject[]> {
  const { resource, operation, bucketName: Bucket, options, additionalFields, limit } = parameters;
  const found = await allPages<object>(async (ContinuationToken) => {
    if (Bucket === undefined) {
      const page = await client.listBuckets({ ContinuationToken });
      return { entries: page.Buckets, next: page.ContinuationToken };
    }
    const page = await client.listObjectsV2({
      Bucket,
      Prefix: options?.folderKey ?? additionalFields?.prefix,
      ContinuationToken,
    });
    const wanted = page.Contents?.filter(
      ({ Key }) => operation === 'search' || Key!.endsWith('/') === (resource === 'folder'),
    );
    // n8n hands on the XML's text.
    return {
      entries: wanted?.map((entry) => ({ ...entry, Size: String(entry.Size) })),
      next: page.NextContinuationToken,
    };
  }, limit);
  return JSON.parse(JSON.stringify(found)) as JsonObject[];
}

export async function act(
  client: S3,
  { item, parameters }: Task<Parameters>,
  context: NodeContext<Parameters>,
): Promise<Made> {
  const { resource, bucketName, name, fileKey, binaryPropertyName: key } = parameters;
  const Bucket = bucketName ?? name;
  if (Bucket !== undefined && !/^\w[\w.-]*$/.test(Bucket))
    throw new NodeError(`"${Bucket}" is not the name of a bucket`);
  switch (parameters.operation) {
    case 'getAll':
    case 'search':
      return (await list(client, parameters)).map((json) => ({ json }));
    case 'download': {
      const { Body, ContentType } = await client.getObject({ Bucket, Key: checked(fileKey) });
      const details = {
        fileName: basename(fileKey),
        mimeType: ContentType?.endsWith('/octet-stream') ? undefined : ContentType,
      };
      const file = await context.files.write(withinLimit(Body as ByteStream, context.maxFileBytes), details);
      return { json: item.json, binary: { ...item.binary, [key!]: file } };
    }
    case 'upload': {
      const file = key === undefined ? undefined : fileOf(item, key);
      const tags = parameters.tagsUi?.tagsValues?.map((tag) => [tag.key, tag.value] as [string, string]);
      await client.putObject({
        Bucket,
        Key: keyIn(parameters, parameters.fileName || (file?.fileName ?? '')),
        ...(file
          ? { Body: readableOf(file, context.files), ContentLength: file.bytes, ContentType: file.mimeType }
          : { Body: parameters.fileContent }),
        Tagging: tags && new URLSearchParams(tags).toString(),
        ...settingsOf(parameters),
      });
      return SUCCESS;
    }
    case 'copy': {
      const [to, ...toKey] = checked(parameters.destinationPath).replace(/^\//, '').split('/');
      const CopySource = checked(parameters.sourcePath).split('/').map(encodeURIComponent).join('/');
      const { CopyObjectResult } = await client.copyObject({
        Bucket: to,
        Key: toKey.join('/'),
        CopySource,
        ...settingsOf(parameters),
      });
      return { json: JSON.parse(JSON.stringify(CopyObjectResult ?? {})) as JsonObject };
    }
    case 'create':
      if (resource === 'bucket') await client.createBucket({ Bucket });
      else await client.putObject({ Bucket, Key: `${keyIn(parameters, parameters.folderName)}/`, Body: '' });
      return SUCCESS;
    case 'delete':
      if (resource === 'bucket') await client.deleteBucket({ Bucket });
      else
        await client.deleteObject({
          Bucket,
          Key: checked(fileKey),
          VersionId: parameters.options?.versionId || undefined,
        });
      return SUCCESS;
  }
}
