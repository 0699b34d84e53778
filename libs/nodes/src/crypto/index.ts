import { createHash, createHmac, createSign, randomInt, randomUUID } from 'node:crypto';
import { fileOf, type Item, mapItems, type NodeContext, NodeError, type NodeType } from '@millrace/node-kit';
import { withoutFile } from '../files/items.ts';
import { type CryptoParameters, description } from './description.ts';

type Context = NodeContext<CryptoParameters>;

const LONGEST_RANDOM_TEXT = 65_536;
const ALPHABETS = {
  hex: '0123456789abcdef',
  base64: 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789',
  ascii: String.fromCharCode(...Array.from({ length: 94 }, (_, index) => 33 + index)),
};

export const crypto: NodeType<CryptoParameters> = {
  description,
  traits: ({ action }, version) => ({
    credentials: version >= 2 && (action === 'hmac' || action === 'sign') ? ['crypto'] : [],
  }),
  run: (context) =>
    mapItems(context, async (item, parameters) => ({
      json: { ...item.json, [parameters.dataPropertyName]: await resultOf(item, parameters, context) },
      binary: parameters.binaryData ? withoutFile(item, parameters.binaryPropertyName) : item.binary,
    })),
};

async function resultOf(item: Item, parameters: CryptoParameters, context: Context): Promise<string> {
  const { action, type, encoding, binaryData, binaryPropertyName } = parameters;
  if (action === 'generate') return randomText(parameters);
  const content = binaryData ? await context.files.read(fileOf(item, binaryPropertyName)) : parameters.value;
  switch (action) {
    case 'hash':
      return createHash(type).update(content).digest(encoding);
    case 'hmac':
      return createHmac(type, parameters.secret ?? (await stored(context, 'hmacSecret')))
        .update(content)
        .digest(encoding);
    case 'sign':
      return createSign(parameters.algorithm)
        .update(content)
        .sign(parameters.privateKey ?? (await stored(context, 'signPrivateKey')), encoding);
  }
}

async function stored(context: Context, field: string): Promise<string> {
  const value = (await context.credential('crypto'))[field];
  if (typeof value !== 'string' || value === '') throw new NodeError(`The Crypto credential has no ${field}`);
  return value;
}

function randomText({ encodingType, stringLength: length }: CryptoParameters): string {
  if (encodingType === 'uuid') return randomUUID();
  if (!Number.isInteger(length) || length < 1 || length > LONGEST_RANDOM_TEXT) {
    const message = `The length is ${length}, but must be a whole number from 1 to ${LONGEST_RANDOM_TEXT}`;
    throw new NodeError(message, { parameter: 'stringLength' });
  }
  const alphabet = ALPHABETS[encodingType];
  return Array.from({ length }, () => alphabet[randomInt(alphabet.length)]).join('');
}
