import {
  choice,
  flag,
  type NodeDescription,
  number,
  requiredText,
  selector,
  shownWhen,
  text,
} from '@millrace/node-kit';

export interface CryptoParameters {
  action: 'hash' | 'hmac' | 'sign' | 'generate';
  dataPropertyName: string;
  type: string;
  algorithm: string;
  encoding: 'hex' | 'base64';
  value: string;
  binaryData?: boolean;
  binaryPropertyName: string;
  secret?: string;
  privateKey?: string;
  encodingType: 'uuid' | 'ascii' | 'base64' | 'hex';
  stringLength: number;
}

const type = choice('type', 'Type', ['MD5', 'SHA1', 'SHA256', 'SHA384', 'SHA512', 'SHA3-256', 'SHA3-384', 'SHA3-512']);

export const description: NodeDescription = {
  name: 'n8n-nodes-base.crypto',
  displayName: 'Crypto',
  description: 'Hashes or signs text or a file, or makes random text.',
  version: [1, 2],
  properties: [
    selector('action', 'Action', { hash: 'Hash', hmac: 'HMAC', sign: 'Sign', generate: 'Generate' }),
    requiredText('dataPropertyName', 'Output Field', 'data'),
    ...shownWhen({ action: ['hash', 'hmac'] }, [
      ...shownWhen({ '@version': [1] }, [type]),
      { ...type, default: 'SHA256' },
      flag('binaryData', 'Read a File'),
      ...shownWhen({ binaryData: [true] }, [requiredText('binaryPropertyName', 'Input File', 'data')]),
    ]),
    ...shownWhen({ action: ['hash', 'hmac', 'sign'] }, [
      text('value', 'Value'),
      choice('encoding', 'Encoding', ['hex', 'base64']),
    ]),
    ...shownWhen({ action: ['hmac'], '@version': [1] }, [text('secret', 'Secret')]),
    ...shownWhen({ action: ['sign'] }, [
      requiredText('algorithm', 'Algorithm, Such as RSA-SHA256'),
      ...shownWhen({ '@version': [1] }, [requiredText('privateKey', 'Private Key')]),
    ]),
    choice('encodingType', 'Kind', ['uuid', 'ascii', 'base64', 'hex'], { action: ['generate'] }),
    ...shownWhen({ encodingType: ['ascii', 'base64', 'hex'] }, [number('stringLength', 'Length', 32)]),
  ],
};
