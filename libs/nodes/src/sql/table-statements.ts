import { NodeError } from '@millrace/node-kit';
import type { SqlParameters } from './parameters.ts';
import { type Dialect, statement, type Statement } from './statement.ts';

type Bind = (value: unknown) => string;

export function tableOf({ schema, table }: SqlParameters, dialect: Dialect): string {
  return (schema === undefined ? [table] : [schema, table]).map((name) => dialect.quote(name)).join('.');
}

export function outputOf({ options: { outputColumns = [] } }: SqlParameters, dialect: Dialect, prefix = ''): string {
  const names = outputColumns.flat();
  if (names.length === 0 || names.includes('*')) return `${prefix}*`;
  return names.map((name) => prefix + dialect.quote(name)).join(', ');
}

function whereOf({ where, combineConditions }: SqlParameters, dialect: Dialect, bind: Bind): string {
  const conditions = (where?.values ?? []).map(({ column, condition, value }) => {
    const test = `${dialect.quote(column)} ${condition === 'equal' ? '=' : condition}`;
    if (condition.startsWith('IS')) return test;
    if (value === undefined) throw new NodeError(`The condition on the column "${column}" has no value`);
    // MySQL would compare a number, and to it a boolean is one, with the number that each text begins with.
    const isNumber = typeof value === 'number' || (typeof value === 'boolean' && dialect.name === 'mysql');
    return `${test} ${bind(isNumber ? String(Number(value)) : value)}`;
  });
  return conditions.length > 0 ? ` WHERE ${conditions.join(` ${combineConditions} `)}` : '';
}

export function selectOf(parameters: SqlParameters, dialect: Dialect): Statement {
  const { sort, limit, options } = parameters;
  if (limit !== undefined && !(Number.isSafeInteger(limit) && limit >= 0)) {
    throw new NodeError('The limit must be a whole number', { parameter: 'limit' });
  }
  const order = (sort?.values ?? []).map(({ column, direction }) => `${dialect.quote(column)} ${direction}`).join(', ');
  return statement(
    dialect,
    (bind) =>
      `SELECT ${options.selectDistinct ? 'DISTINCT ' : ''}${outputOf(parameters, dialect)} ` +
      `FROM ${tableOf(parameters, dialect)}${whereOf(parameters, dialect, bind)}` +
      `${order && ` ORDER BY ${order}`}${limit === undefined ? '' : ` LIMIT ${limit}`}`,
  );
}

export function deleteOf(parameters: SqlParameters, dialect: Dialect): Statement {
  const { deleteCommand, restartSequences, options } = parameters;
  const table = tableOf(parameters, dialect);
  const cascade = options.cascade ? ' CASCADE' : '';
  return statement(dialect, (bind) => {
    if (deleteCommand === 'delete') return `DELETE FROM ${table}${whereOf(parameters, dialect, bind)}`;
    if (deleteCommand === 'drop') return `DROP TABLE IF EXISTS ${table}${cascade}`;
    return `TRUNCATE TABLE ${table}${restartSequences ? ' RESTART IDENTITY' : ''}${cascade}`;
  });
}
