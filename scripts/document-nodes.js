// Writes docs/node-reference.md from the nodes' descriptions. With --check, fails if it is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { builtInNodes } from '@millrace/nodes';
import { exitWith } from '../bin/node-version.js';

const PAGE = 'docs/node-reference.md';
const SIGNS = { gte: '≥', gt: '>', lte: '≤', lt: '<' };

const code = (value) => `\`${value}\``;
const cell = (text) => text.replaceAll('|', '\\|').replaceAll('\n', ' ');

function condition([name, values], verb) {
  const shown = values.map((value) =>
    value?._cnd
      ? Object.entries(value._cnd)
          .map(([sign, limit]) => `${SIGNS[sign]} ${limit}`)
          .join(' and ')
      : value,
  );
  return `${name.replace(/^[@/]/, '')} ${verb} ${shown.join(' or ')}`;
}

function rowsOf(property, prefix, inherited) {
  const {
    name,
    displayName,
    description,
    type,
    options = [],
    required,
    displayOptions: { show = {}, hide = {} } = {},
  } = property;
  const own = [
    ...Object.entries(show).map((entry) => condition(entry, 'is')),
    ...Object.entries(hide).map((entry) => condition(entry, 'is not')),
  ];
  const when = [...inherited, ...own];
  if (type === 'collection') return options.flatMap((option) => rowsOf(option, `${prefix}${name}.`, when));
  if (type === 'fixedCollection') {
    const list = property.typeOptions?.multipleValues ? '[]' : '';
    return options.flatMap((group) =>
      group.values.flatMap((value) => rowsOf(value, `${prefix}${name}.${group.name}${list}.`, when)),
    );
  }
  const values = options.length > 0 ? options.map(({ value }) => code(value)).join(', ') : type;
  const given = typeof property.default === 'string' ? property.default : JSON.stringify(property.default);
  const byDefault = given && given !== '{}' && given.length < 40 ? code(given) : required ? 'required' : '';
  const meaning = description ? `${displayName}. ${description}` : displayName;
  return [`| ${[code(prefix + name), meaning, values, byDefault, when.join('; ')].map(cell).join(' | ')} |\n`];
}

function sectionOf({ name, displayName, description, version, properties }) {
  const rows = properties.flatMap((property) => rowsOf(property, '', []));
  const table =
    rows.length > 0
      ? `\n| Parameter | Meaning | Values | Default | When |\n| - | - | - | - | - |\n${rows.join('')}`
      : '';
  return `\n## ${displayName}\n\n${description} Type ${code(name)}; versions ${version.join(', ')}.\n${table}`;
}

const descriptions = builtInNodes
  .map(({ description }) => description)
  .sort((a, b) => a.displayName.localeCompare(b.displayName, 'en'));
const current = `# Node reference

Every parameter that publishing accepts. \`npm run docs:nodes\` writes this page from the nodes' descriptions.
[Nodes](nodes.md) says how they behave.
${descriptions.map(sectionOf).join('')}`;

if (!process.argv.includes('--check')) writeFileSync(PAGE, current);
else if (current !== readFileSync(PAGE, 'utf8')) exitWith(`${PAGE} is out of date. Run "npm run docs:nodes"`);
