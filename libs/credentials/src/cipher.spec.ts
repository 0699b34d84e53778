import { expect, test } from '@jest/globals';
import { Cipher } from './index.ts';

const cipher = new Cipher('one key');
const data = { token: 'sécret' };

test('sealed data opens again, and never looks the same twice', () => {
  const sealed = cipher.encrypt(data, 'id');
  expect(new Cipher('one key').decrypt(sealed, 'id')).toEqual(data);
  expect(cipher.encrypt(data, 'id')).not.toBe(sealed);
});

test('another key, another id or a shortened tag gives a message that names the setting', () => {
  const sealed = cipher.encrypt(data, 'id');
  expect(() => new Cipher('other').decrypt(sealed, 'id')).toThrow('MILLRACE_ENCRYPTION_KEY');
  expect(() => cipher.decrypt(sealed, 'other')).toThrow('MILLRACE_ENCRYPTION_KEY');
  expect(() => cipher.decrypt(sealed.slice(0, -6), 'id')).toThrow('MILLRACE_ENCRYPTION_KEY');
});

test('an unknown format is told apart from a wrong key', () => {
  expect(() => cipher.decrypt('v2.a.b.c', 'id')).toThrow('format');
});

test('a signature holds for its own text and key only', () => {
  const signature = cipher.sign('1');
  expect(cipher.verify('1', signature)).toBe(true);
  expect([cipher.verify('2', signature), cipher.verify('1', ''), new Cipher('other').verify('1', signature)]).toEqual([
    false,
    false,
    false,
  ]);
});
