// Writes the table of settings in docs/running.md from their schema. With --check, fails if it is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { readSettings, settings, variableOf } from '@millrace/config';
import { exitWith } from '../bin/node-version.js';

const PAGE = 'docs/running.md';
const TABLE = /^\| Variable +\| Default .*\n(\|.*\n)*/m;

const defaults = readSettings({});
const rows = Object.entries(settings.shape).map(([name, { description }]) => {
  const value = String(defaults[name] ?? '');
  return `| \`${variableOf(name)}\` | ${value && `\`${value}\``} | ${description} |\n`;
});

const page = readFileSync(PAGE, 'utf8');
const table = `| Variable | Default | Meaning |\n| - | - | - |\n${rows.join('')}`;
const current = await format(
  page.replace(TABLE, () => table),
  { ...(await resolveConfig(PAGE)), filepath: PAGE },
);
if (!process.argv.includes('--check')) writeFileSync(PAGE, current);
else if (current !== page) exitWith(`${PAGE} is out of date. Run "npm run docs:settings"`);
