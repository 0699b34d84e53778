import {
  actInBatches,
  type Json,
  type JsonObject,
  type Made,
  type NodeType,
  parseJson,
  type Task,
  toNodeError,
  withField,
} from '@millrace/node-kit';
import { expiring, findKeys, getValue, infoOf, setValue } from './commands.ts';
import { redisCredential, type Send } from './credential.ts';
import { description, type Parameters } from './description.ts';

const BATCH_ITEMS = 100;

function under({ propertyName, options }: Parameters, value: Json): JsonObject {
  return options?.dotNotation === false ? { [propertyName]: value } : withField({}, propertyName, value);
}

function parsedIfJson(text: string | null): Json {
  try {
    return text && parseJson(text);
  } catch {
    return text;
  }
}

async function act(send: Send, { item, parameters }: Task<Parameters>): Promise<Made> {
  const { key, list, tail } = parameters;
  switch (parameters.operation) {
    case 'info':
      return { json: infoOf(await send('INFO')) };
    case 'get':
      return { json: under(parameters, await getValue(send, key, parameters.keyType)) };
    case 'pop':
      return { json: under(parameters, parsedIfJson(await send(tail ? 'RPOP' : 'LPOP', list))) };
    case 'llen':
      return { json: { [list]: await send<number>('LLEN', list) } };
    case 'incr':
      return { json: { [key]: await expiring(send, parameters, [['INCR', key]]) } };
    case 'keys': {
      const keys = await findKeys(send, parameters.keyPattern);
      if (!parameters.getValues) return { json: { keys } };
      return {
        json: Object.fromEntries(
          await Promise.all(keys.map(async (each) => [each, await getValue(send, each)] as const)),
        ),
      };
    }
    case 'set':
      return setValue(send, parameters).then(() => item);
    case 'delete':
      return send('DEL', key).then(() => item);
    case 'push':
      return send(tail ? 'RPUSH' : 'LPUSH', list, parameters.messageData).then(() => item);
    case 'publish':
      return send('PUBLISH', parameters.channel, parameters.messageData).then(() => item);
  }
}

export const redis: NodeType<Parameters> = {
  description,
  credentials: [redisCredential],
  traits: () => ({ effect: true, credentials: ['redis'] }),
  run: (context) =>
    actInBatches(context, BATCH_ITEMS, (tasks) =>
      Promise.all(
        tasks.map((task) => context.withClient(redisCredential, ({ send }) => act(send, task)).catch(toNodeError)),
      ),
    ),
};
