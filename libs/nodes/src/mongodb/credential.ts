import { defineCredential, field, type Network, NodeError } from '@millrace/node-kit';
import type { MongoClient, TopologyDescription } from 'mongodb';
import { closingConnection } from './closing-connection.ts';

const SELECTION_TIMEOUT_MS = 10_000;
const PEM = { multiline: true };
/** They would read this machine's files, use its cloud identity, or go round the egress guard. */
const REFUSED_OPTION = /^(?:tls\w*File$|proxy|authMechanismProperties$)/i;
const REFUSED_MECHANISM = /AWS|OIDC|GSSAPI/i;

function requireSafeOptions(url: string): void {
  for (const [name, value] of new URLSearchParams(url.split('?')[1])) {
    if (REFUSED_OPTION.test(name) || (/^authMechanism$/i.test(name) && REFUSED_MECHANISM.test(value))) {
      throw new NodeError(`The option ${name} is not supported in a MongoDB connection string`);
    }
  }
}

/**
 * A replica set names its other members, and the driver looks up none that is an address. It has no hook before it
 * connects to one, so a member that may not be reached is given a name that does not resolve.
 */
function guardMembers(client: MongoClient, network: Network): void {
  client.on('serverOpening', ({ address }) => {
    try {
      network.to(address.replace(/:\d+$/, '').replace(/^\[|\]$/g, ''));
    } catch {
      const { description } = (client as unknown as { topology: { description: TopologyDescription } }).topology;
      description.servers.get(address)!.address = 'refused-by-the-egress-guard.invalid:1';
    }
  });
}

export const mongoDbCredential = defineCredential({
  name: 'mongoDb',
  displayName: 'MongoDB',
  fields: {
    configurationType: field.choice('Connect by', ['values', 'connectionString']),
    connectionString: field.secret('Connection string'),
    host: { ...field.text('Host', 'localhost'), description: 'With the port 0, the name of an SRV record.' },
    port: field.number('Port', 27_017),
    database: field.text('Database'),
    user: field.text('User'),
    password: field.secret('Password'),
    tls: field.flag('TLS'),
    ca: { ...field.text('Certificate authority, as PEM'), ...PEM },
    cert: { ...field.text('Client certificate, as PEM'), ...PEM },
    key: field.secret("That certificate's key", PEM),
    passphrase: field.secret("That key's passphrase"),
  },
  connector: {
    async open(
      { configurationType, connectionString, host, port, database, user, password, tls, ca, cert, key, passphrase },
      network,
    ) {
      const byValues = configurationType === 'values';
      if (byValues) network.to(host);
      const address = port ? `mongodb://${host.includes(':') ? `[${host}]` : host}:${port}` : `mongodb+srv://${host}`;
      const url = byValues ? address : connectionString.trim();
      requireSafeOptions(url);
      const { MongoClient } = await import('mongodb');
      const client = new MongoClient(url, {
        ...(byValues && user && { auth: { username: user, password } }),
        ...(tls && {
          tls,
          ...Object.fromEntries(Object.entries({ ca, cert, key, passphrase }).filter(([, pem]) => pem)),
        }),
        lookup: (name, options, callback) => network.to(name).lookup(name, options, callback),
        serverSelectionTimeoutMS: SELECTION_TIMEOUT_MS,
        maxPoolSize: 10,
        ...{ connectionType: closingConnection() },
      });
      for (const seed of client.options.hosts) network.to(seed.host ?? '');
      guardMembers(client, network);
      await client.connect();
      return client.db(database || undefined);
    },
    close: (db) => db.client.close(),
    check: (db) => db.command({ ping: 1 }),
  },
});
