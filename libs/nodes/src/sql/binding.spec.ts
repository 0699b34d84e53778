import { expect, test } from '@jest/globals';
import { dialect } from '../postgres/writes.ts';
import { planOf } from './binding.ts';
import { changesSession } from './run.ts';

/** Each `?` is an expression. */
const bound = (query: string, ...values: unknown[]) => planOf(query.split('?'), dialect)(values, undefined)[0];

test.each([
  "DELETE FROM people WHERE ? = '?'",
  'SELECT * FROM people WHERE age > 1 AND ? > 5',
  "SELECT * FROM people WHERE ? NOT LIKE 'a%'",
  'SELECT * FROM people WHERE ? IN (?)',
  'SELECT DISTINCT ? FROM people',
])('bare text is refused where a column may be meant: %s', (query) => {
  expect(() => bound(query, 'name', 'name')).toThrow('could be a column or a value');
});

test.each([
  [`SELECT "?" FROM people`, 'name', 'SELECT "name" FROM people'],
  ["SELECT * FROM people WHERE '?' = ''", 'name', "SELECT * FROM people WHERE $1 = ''"],
  ['SELECT * FROM people WHERE ? = ANY(tags)', 'name', 'SELECT * FROM people WHERE $1 = ANY(tags)'],
  ['SELECT * FROM people WHERE ? = "name"', 'Ada', 'SELECT * FROM people WHERE $1 = "name"'],
  ['SELECT * FROM people WHERE ? > 5', '7', 'SELECT * FROM people WHERE $1 > 5'],
  ["SELECT * FROM people ORDER BY data->>'age' ?", 'desc', "SELECT * FROM people ORDER BY data->>'age' DESC"],
])('quotes or a column beside it say what is meant: %s', (query, value, text) => {
  expect(bound(query, value).text).toBe(text);
});

test.each([
  ['/* tenant */ SET search_path = a', true],
  ['SELECT 1; # mode\n SET @a = 1', true],
  ['UPDATE people /* all */ SET age = 1', false],
])('a setting behind a comment is noticed: %j', (text, changes) => {
  expect(changesSession({ text, values: [] })).toBe(changes);
});
