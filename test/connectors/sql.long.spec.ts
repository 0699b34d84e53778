import { beforeEach, describe, expect, test } from '@jest/globals';
import { MYSQL, PASSWORD, POSTGRES, startServer } from '@millrace/servers/testing';
import { node } from '../harness/workflows.ts';
import { CONTINUE, locator, portOf, sharedRig, sharedServer } from './rig.ts';

const rig = sharedRig();
const HOSTILE = `x'); DROP TABLE people; -- \\' "$1" ? \``;

describe.each([
  ['postgres', 2.6, POSTGRES, { user: 'postgres', database: 'postgres' }, ['postgres-tables', 'postgres-queries']],
  ['mySql', 2.5, MYSQL, { user: 'tester', database: 'test' }, ['mysql']],
])('%s', (type, version, kind, login, recorded) => {
  const server = sharedServer(() => startServer(kind));
  const isPostgres = type === 'postgres';
  const connect = (more = {}) =>
    rig.credential(type, { host: '127.0.0.1', port: portOf(server()), password: PASSWORD, ...login, ...more });
  let account;
  const sql = (parameters, settings = {}) => node('SQL', type, version, parameters, { ...account, ...settings });
  const query = (text, rows?: object[], options = {}) =>
    rig.run(sql({ operation: 'executeQuery', query: text, options }), rows);
  const write = (operation, more = {}, settings = {}) => {
    const mapping = isPostgres
      ? { columns: { mappingMode: 'autoMapInputData', matchingColumns: ['id'] } }
      : { columnToMatchOn: 'id' };
    return sql({ operation, table: locator('people'), ...mapping, ...more }, settings);
  };
  const ids = async () => (await query('SELECT id FROM people ORDER BY id')).rows.map(({ id }) => id);

  for (const name of recorded) rig.testRecorded(name, type.toUpperCase(), server);

  beforeEach(async () => {
    account = await connect();
    const columns = `id int PRIMARY KEY, name varchar(60), big bigint, price decimal(30, 10), at ${isPostgres ? 'timestamptz' : 'datetime(6)'}, extra json`;
    expect((await query(`DROP TABLE IF EXISTS people; CREATE TABLE people (${columns})`)).error).toBeUndefined();
  });

  test('text from an event stays a value, in quotes, bare, in a list and as a parameter', async () => {
    const rows = [{ name: HOSTILE, names: [HOSTILE, 'b'] }];
    await query(
      "INSERT INTO people (id, name) VALUES (1, '{{ $json.name }}'); INSERT INTO people (id, name) VALUES (2, {{ $json.name }})",
      rows,
    );
    await query('INSERT INTO people (id, name) VALUES ($1, $2)', rows, { queryReplacement: '=3,{{ $json.name }}' });
    const found = await query('SELECT id, name FROM people WHERE name IN ({{ $json.names }}) ORDER BY id', rows);
    expect(found.rows).toEqual([1, 2, 3].map((id) => ({ id, name: HOSTILE })));
  });

  test('a name from an event is quoted, and a fragment is refused with the reason', async () => {
    await rig.run(write('insert'), [{ id: 1 }, { id: 2 }]);
    const sorted = 'SELECT id FROM {{ $json.table }} ORDER BY {{ $json.by }} {{ $json.way }}';
    expect((await query(sorted, [{ table: 'people', by: 'id', way: 'desc' }])).rows).toEqual([{ id: 2 }, { id: 1 }]);
    expect((await query(sorted, [{ table: 'people; DROP TABLE people', by: 'id', way: '' }])).error).toMatch(/exist/);
    expect((await query(sorted, [{ table: 'people', by: 'id', way: '; DROP TABLE people' }])).error).toMatch(
      /ASC or DESC/,
    );
    expect((await query('DELETE FROM people WHERE {{ $json.when }}', [{ when: '1=1' }])).error).toMatch(
      /whole condition/,
    );
    await expect(query('{{ $json.sql }}')).rejects.toThrow(/cannot begin with an expression/);
    expect(await ids()).toEqual([1, 2]);
  });

  test('big integers, decimals, times and JSON keep their value', async () => {
    const at = isPostgres ? '2027-03-04T05:06:07.123456Z' : '2027-03-04 05:06:07.123456';
    const row = {
      id: 1,
      name: 'é🌊',
      big: '9223372036854775807',
      price: '12345678901234567890.0123456789',
      at,
      extra: [{ a: 1 }],
    };
    await rig.run(write('insert'), [row]);
    const options = { largeNumbersOutput: 'numbers' };
    expect((await rig.run(sql({ operation: 'select', table: locator('people'), options }))).rows).toEqual([row]);
  });

  test('2,500 items are inserted, updated and upserted, and a later write to a row wins', async () => {
    const rows = Array.from({ length: 2500 }, (_, id) => ({ id, name: 'new' }));
    await rig.run(write('insert'), rows);
    await rig.run(write('update'), [...rows.map(({ id }) => ({ id, name: `n${id}` })), { id: 2499, name: 'last' }]);
    await rig.run(write('upsert'), [
      { id: 2500, name: 'a' },
      { id: 2500, name: 'b' },
      { id: 0, name: 'c' },
    ]);
    expect(
      (await query('SELECT name FROM people WHERE id IN (0, 1234, 2499, 2500) ORDER BY id')).rows.map(
        ({ name }) => name,
      ),
    ).toEqual(['c', 'n1234', 'last', 'b']);
  });

  test('one bad item stores nothing when the node stops, and only fails itself when it continues', async () => {
    const rows = [{ id: 1 }, { id: 2, name: 'b' }, { id: 'three' }, { id: 4 }];
    expect((await rig.run(write('insert'), rows)).error).toMatch(/three/);
    await rig.run(write('insert', { options: { queryBatching: 'transaction' } }, CONTINUE), rows);
    expect(await ids()).toEqual([]);
    const { failed } = await rig.run(write('insert', {}, { onError: 'continueErrorOutput' }), rows);
    expect(failed).toEqual([{ id: 'three', error: expect.stringMatching(/three/) }]);
    expect(await ids()).toEqual([1, 2, 4]);
  });

  test("a wrong password, a missing table and a missing column fail with the server's cause", async () => {
    expect((await rig.run(write('insert', { table: locator('nobody') }), [{ id: 1 }])).error).toMatch(/nobody.* exist/);
    expect((await rig.run(write('update'), [{ id: 1, colour: 'red' }])).error).toMatch(/colour/);
    expect(await rig.testOf(account)).toMatchObject({ status: 'OK' });
    const { error, stored } = await rig.run(write('insert', {}, await connect({ password: 'wrong-secret' })), [
      { id: 1 },
    ]);
    expect(error).toMatch(/password/);
    expect(stored).not.toContain('wrong-secret');
  });

  test('a boolean from an event does not match every text', async () => {
    await rig.run(write('insert'), [{ id: 1, name: 'secret' }]);
    const where = { values: [{ column: 'name', condition: 'equal', value: '={{ $json.name }}' }] };
    const select = sql({ operation: 'select', table: locator('people'), where });
    expect((await rig.run(select, [{ name: 'secret' }, { name: false }])).rows).toHaveLength(1);
  });

  test('items with transactions of their own each get their own outcome', async () => {
    const text = '/* one */ BEGIN; INSERT INTO people (id) VALUES ({{ $json.id }}); COMMIT; SELECT 1 AS done';
    const { rows } = await rig.run(sql({ operation: 'executeQuery', query: text }, CONTINUE), [
      { id: 1 },
      { id: 1 },
      { id: 3 },
    ]);
    expect(rows.map((row) => 'done' in row)).toEqual([true, false, true]);
    expect(await ids()).toEqual([1, 3]);
  });

  test('an interval takes its amount from an event', async () => {
    const days = (interval) =>
      query(`SELECT 1 AS yes WHERE DATE '2027-01-01' + ${interval} = DATE '2027-01-04'`, [{ n: 3 }]);
    const outside = "INTERVAL '{{ $json.n }}' DAY";
    expect((await days(isPostgres ? "INTERVAL '{{ $json.n }} days'" : outside)).rows).toEqual([{ yes: 1 }]);
    if (isPostgres) await expect(days(outside)).rejects.toThrow('inside its quotes');
  });

  test('a transaction that a query leaves open does not reach the next user of the pool', async () => {
    account = await connect({ maxConnections: 1 });
    await query('BEGIN; INSERT INTO people (id) VALUES (1)');
    expect(await ids()).toEqual([]);
  });

  test('the editor is offered tables and columns', async () => {
    expect(await rig.pickList(write('insert'), 'table')).toContainEqual({ name: 'people', value: 'people' });
    expect((await rig.pickList(write('insert'), 'columns')).map(({ name }) => name)).toEqual([
      'id',
      'name',
      'big',
      'price',
      'at',
      'extra',
    ]);
  });

  test('a connection that drops fails the item, and a retry gets a new one', async () => {
    const dropping = isPostgres ? 'SELECT pg_terminate_backend(pg_backend_pid())' : 'KILL CONNECTION_ID()';
    expect((await query(dropping)).error).toMatch(/terminat|interrupted|killed|lost/i);
    await server().kill();
    const retrying = {
      retryOnFail: true,
      retryBackoff: 'exponential',
      maxTries: 100,
      waitBetweenTries: 200,
      maxWaitBetweenTries: 500,
    };
    expect((await rig.run(write('insert'), [{ id: 1 }])).error).toMatch(/ECONN|lost|terminat/);
    const id = await rig.start(write('insert', {}, retrying), [{ id: 1 }]);
    await server().restart();
    expect((await rig.result(id)).error).toBeUndefined();
    expect(await ids()).toEqual([1]);
  });
});
