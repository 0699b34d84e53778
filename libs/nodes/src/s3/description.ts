import {
  choice,
  collection,
  flag,
  number,
  type Property,
  requiredText,
  rows,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

export interface Parameters {
  resource: 'file' | 'folder' | 'bucket';
  operation: 'download' | 'upload' | 'getAll' | 'delete' | 'copy' | 'create' | 'search';
  bucketName?: string;
  name?: string;
  fileKey: string;
  fileName: string;
  folderName: string;
  sourcePath: string;
  destinationPath: string;
  binaryPropertyName?: string;
  fileContent?: string;
  limit?: number;
  tagsUi?: { tagsValues?: { key: string; value: string }[] };
  additionalFields?: Partial<
    Record<'acl' | 'parentFolderKey' | 'storageClass' | 'serverSideEncryption' | 'prefix', string>
  >;
  options?: { folderKey?: string; versionId?: string };
}

const bucket = (name: string): Property => ({ ...requiredText(name, 'Bucket'), pickList: 'bucket' });
const onFile = (...operation: string[]): Record<string, string[]> => ({ resource: ['file'], operation });

export const properties: Property[] = [
  selector('resource', 'Resource', { file: 'File', folder: 'Folder', bucket: 'Bucket' }),
  selector(
    'operation',
    'Operation',
    { download: 'Download', upload: 'Upload', getAll: 'List', copy: 'Copy', delete: 'Delete' },
    { resource: ['file'] },
  ),
  selector('operation', 'Operation', { create: 'Create', getAll: 'List' }, { resource: ['folder'] }),
  selector(
    'operation',
    'Operation',
    { create: 'Create', getAll: 'List', search: 'Search', delete: 'Delete' },
    { resource: ['bucket'] },
  ),
  ...shownWhen({ resource: ['bucket'], operation: ['create', 'delete'] }, [bucket('name')]),
  ...shownWhen({ resource: ['file', 'folder'], operation: ['download', 'upload', 'getAll', 'delete', 'create'] }, [
    bucket('bucketName'),
  ]),
  ...shownWhen({ operation: ['search'] }, [bucket('bucketName')]),
  ...shownWhen(onFile('download', 'delete'), [requiredText('fileKey', 'Key')]),
  ...shownWhen(onFile('download'), [requiredText('binaryPropertyName', 'Output file', 'data')]),
  ...shownWhen(onFile('copy'), [
    requiredText('sourcePath', 'From /bucket/key'),
    requiredText('destinationPath', 'To /bucket/key'),
  ]),
  ...shownWhen(onFile('upload'), [
    { ...text('fileName', 'Name'), description: "Default: the file's own." },
    { ...flag('binaryData', 'Send a file of the item', true), noDataExpression: true },
    ...shownWhen({ binaryData: [true] }, [requiredText('binaryPropertyName', 'File', 'data')]),
    ...shownWhen({ binaryData: [false] }, [text('fileContent', 'Text')]),
    rows('tagsUi', 'Tags', 'tagsValues', [text('key', 'Key'), text('value', 'Value')]),
  ]),
  ...shownWhen({ resource: ['folder'], operation: ['create'] }, [requiredText('folderName', 'Name')]),
  ...shownWhen({ operation: ['getAll', 'search'] }, [
    flag('returnAll', 'Return all'),
    ...shownWhen({ returnAll: [false] }, [number('limit', 'Limit', 100)]),
  ]),
  collection('additionalFields', 'More', [
    ...shownWhen({ '/operation': ['upload', 'create'] }, [text('parentFolderKey', 'Folder')]),
    ...shownWhen({ '/operation': ['upload', 'copy'] }, [
      choice('acl', 'Access', [
        'private',
        'publicRead',
        'publicReadWrite',
        'authenticatedRead',
        'awsExecRead',
        'bucketOwnerRead',
        'bucketOwnerFullControl',
      ]),
      choice('storageClass', 'Storage class', [
        'standard',
        'standardIA',
        'onezoneIA',
        'intelligentTiering',
        'glacier',
        'deepArchive',
      ]),
      choice('serverSideEncryption', 'Encryption', ['AES256', 'aws:kms']),
    ]),
    ...shownWhen({ '/operation': ['search'] }, [text('prefix', 'Prefix')]),
  ]),
  collection('options', 'Options', [
    ...shownWhen({ '/operation': ['getAll'] }, [text('folderKey', 'Folder')]),
    ...shownWhen({ '/operation': ['delete'] }, [text('versionId', 'Version')]),
  ]),
];
