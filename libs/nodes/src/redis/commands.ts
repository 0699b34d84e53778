import { isObject, type Json, type JsonObject, jsonParameter, NodeError, parseJson, toText } from '@millrace/node-kit';
import type { Send } from './credential.ts';
import type { KeyType, Parameters } from './description.ts';

export async function getValue(send: Send, key: string, given: KeyType = 'automatic'): Promise<Json> {
  const type = given === 'automatic' ? await send<string>('TYPE', key) : given;
  if (type === 'list') return send('LRANGE', key, '0', '-1');
  if (type === 'set' || type === 'sets') return send('SMEMBERS', key);
  if (type !== 'hash') return send('GET', key);
  const flat = await send<string[]>('HGETALL', key);
  return Object.fromEntries(flat.flatMap((name, at) => (at % 2 === 0 ? [[name, flat[at + 1]!]] : [])));
}

function setCommands({ key, value, keyType, valueIsJSON }: Parameters): string[][] {
  const guessed = Array.isArray(value) ? 'list' : isObject(value) ? 'hash' : 'string';
  const entries = [value].flat().map(toText);
  switch (keyType === 'automatic' ? guessed : keyType) {
    case 'string':
      return [['SET', key, toText(value)]];
    case 'sets':
      return [['SADD', key, ...entries]];
    case 'list':
      return [['DEL', key], ...(entries.length > 0 ? [['RPUSH', key, ...entries]] : [])];
    case 'hash': {
      if (valueIsJSON === false) return [['HSET', key, ...toText(value).split(' ')]];
      const fields = jsonParameter(value, 'value', parseJson);
      if (!isObject(fields)) throw new NodeError('The value of a hash must be a JSON object', { parameter: 'value' });
      return [['HSET', key, ...Object.entries(fields).flat().map(toText)]];
    }
  }
}

/** Runs the commands and the expiry as one, so that no key is left without it. Gives the first reply. */
export async function expiring(send: Send, { key, ttl }: Parameters, commands: string[][]): Promise<Json> {
  if (ttl !== undefined && !(Number.isInteger(ttl) && ttl > 0)) {
    throw new NodeError('The time to live must be a whole number of seconds', { parameter: 'ttl' });
  }
  const all = ttl === undefined ? commands : [...commands, ['EXPIRE', key, String(ttl)]];
  if (all.length === 1) return send(...all[0]!);
  const replies = (await Promise.all([['MULTI'], ...all, ['EXEC']].map((command) => send(...command)))).at(
    -1,
  ) as unknown[];
  const failure = replies.find((reply) => reply instanceof Error);
  if (failure) throw failure;
  return replies[0] as Json;
}

export function setValue(send: Send, parameters: Parameters): Promise<Json> {
  return expiring(send, parameters, setCommands(parameters));
}

/** KEYS would hold up the server. */
export async function findKeys(send: Send, pattern: string): Promise<string[]> {
  const keys = new Set<string>();
  let cursor = '0';
  do {
    const [next, found] = await send<[string, string[]]>('SCAN', cursor, 'MATCH', pattern, 'COUNT', '1000');
    for (const key of found) keys.add(key);
    cursor = next;
  } while (cursor !== '0');
  return [...keys];
}

export function infoOf(text: string): JsonObject {
  const scalar = (value: string): Json => (/^\d+(?:\.\d+)?$/.test(value) ? Number(value) : value);
  const pairs = (list: string, between: RegExp, sign: string, read: (value: string) => Json): JsonObject =>
    Object.fromEntries(
      list.split(between).flatMap((pair) => {
        const at = pair.indexOf(sign);
        return at === -1 ? [] : [[pair.slice(0, at), read(pair.slice(at + 1))]];
      }),
    );
  return pairs(text, /\r\n/, ':', (value) => (value.includes('=') ? pairs(value, /,/, '=', scalar) : scalar(value)));
}
