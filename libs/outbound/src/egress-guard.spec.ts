import { describe, expect, test } from '@jest/globals';
import { EgressGuard } from './egress-guard.ts';
import { isPublicAddress } from './public-address.ts';

// Nothing here opens a socket: the guard is asked, and names are answered from a list.
function guardOf(allow, addresses = []) {
  return new EgressGuard(allow, async () =>
    addresses.map((address) => ({ address, family: address.includes(':') ? 6 : 4 })),
  );
}

function reachable(guard, name) {
  return new Promise((resolve, reject) =>
    guard.lookup(name, { all: true }, (error, found) =>
      error ? reject(error) : resolve(found.map(({ address }) => address)),
    ),
  );
}

describe('addresses', () => {
  test.each([
    '0.0.0.0',
    '10.1.2.3',
    '100.64.0.1',
    '127.0.0.2',
    '169.254.1.1',
    '172.16.0.1',
    '192.168.0.1',
    '198.18.0.1',
    '224.0.0.1',
    '255.255.255.255',
    '::',
    '::1',
    '::a00:1',
    '::ffff:10.0.0.1',
    '64:ff9b::a00:1',
    '2002:a00:1::',
    'fd00::1',
    'fe80::1',
    'ff02::1',
  ])('%s is not public', (address) => expect(isPublicAddress(address)).toBe(false));

  test.each(['93.184.216.34', '172.32.0.1', '::ffff:93.184.216.34', '64:ff9b::5db8:d822', '2606:2800:220:1::1'])(
    '%s is public',
    (address) => expect(isPublicAddress(address)).toBe(true),
  );

  test.each(['2130706433', '0x7f.1', '0177.0.0.1', '127.1', '127.0.0.1.', '[::ffff:127.0.0.1]'])(
    'the spelling %s is judged as the address that it means',
    (host) => {
      const url = new URL(`http://${host}/`);
      expect(() => guardOf([]).checkLiteral(url)).toThrow('MILLRACE_EGRESS_ALLOW');
      expect(() => guardOf(['127.0.0.0/8']).checkLiteral(url)).not.toThrow();
    },
  );
});

describe('names', () => {
  test('a socket gets only those addresses of a name that are public or allowed', async () => {
    const guard = guardOf(['10.1.0.0/16'], ['10.2.0.1', '10.1.0.1', '::1', '93.184.216.34']);
    expect(await reachable(guard, 'mixed.test')).toEqual(['10.1.0.1', '93.184.216.34']);
  });

  test('an allowed name may have any address, and lets no other name through', async () => {
    const guard = guardOf(['DB.test'], ['10.0.0.1']);
    expect(await reachable(guard, 'db.test.')).toEqual(['10.0.0.1']);
    await expect(reachable(guard, 'sub.db.test')).rejects.toThrow('MILLRACE_EGRESS_ALLOW');
  });

  test('a name that a proxy will look up must have no private address at all', async () => {
    const guard = guardOf([], ['93.184.216.34', '10.0.0.1']);
    await expect(guard.checkName(new URL('http://mixed.test'))).rejects.toThrow('MILLRACE_EGRESS_ALLOW');
  });
});

test.each(['10.0.0.0/33', '10.0.0', 'http://db.test', 'db.test:80', '*', ''])(
  'the entry "%s" is refused by name',
  (entry) => {
    expect(() => guardOf([entry])).toThrow(`MILLRACE_EGRESS_ALLOW: "${entry}" is not`);
  },
);
