import { type Dialect, quotedWith, statement, type Statement } from '../sql/statement.ts';
import { valueAt, type Write } from '../sql/writes.ts';

const quote = (name: string): string => quotedWith('`', name);

export const dialect: Dialect = {
  name: 'mysql',
  quote,
  placeholder: () => '?',
  // The driver binds a number as a double, which LIMIT does not take.
  literal: (value, before, bind) =>
    bind(/\b(?:LIMIT|OFFSET|LIMIT \S+ ?,) ?$/.test(before) ? String(value as number) : value),
};

export function writeStatement(batch: Write[]): Statement {
  const { table, columns, keys, parameters } = batch[0]!;
  const others = columns.filter((column) => !keys.includes(column));
  return statement(dialect, (bind) => {
    if (parameters.operation === 'update') {
      // As text, a key is compared by its column's type.
      const keyOf = (write: Write): string => bind(String(valueAt(write, keys[0]!)));
      const key = quote(keys[0]!);
      const changes = others.map((column) => {
        const cases = batch.map((write) => `WHEN ${key} = ${keyOf(write)} THEN ${bind(valueAt(write, column))}`);
        return `${quote(column)} = CASE ${cases.join(' ')} ELSE ${quote(column)} END`;
      });
      return `UPDATE ${table} SET ${changes.join(', ')} WHERE ${key} IN (${batch.map(keyOf).join(', ')})`;
    }
    const rows = batch.map(({ values }) => `(${values.map(bind).join(', ')})`);
    const insert = `INSERT INTO ${table} (${columns.map(quote).join(', ')}) VALUES ${rows.join(', ')}`;
    if (keys.length > 0) {
      const changes = (others.length > 0 ? others : keys).map(
        (column) => `${quote(column)} = VALUES(${quote(column)})`,
      );
      return `${insert} ON DUPLICATE KEY UPDATE ${changes.join(', ')}`;
    }
    // INSERT IGNORE would also cut values short, and turn bad ones into zeros.
    const [first] = columns.map(quote);
    return parameters.options.skipOnConflict && first
      ? `${insert} ON DUPLICATE KEY UPDATE ${first} = ${first}`
      : insert;
  });
}
