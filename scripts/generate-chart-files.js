// Writes the dashboards and the schema of the chart's values. With --check, fails if one is out of date.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import { exitWith } from '../bin/node-version.js';
import { chartSchema } from './chart-schema.js';
import { health } from './dashboards/health.js';
import { overview } from './dashboards/overview.js';
import { workflow } from './dashboards/workflow.js';

const FILES = {
  'helm/millrace/values.schema.json': chartSchema,
  'helm/millrace/files/dashboards/overview.json': overview,
  'helm/millrace/files/dashboards/workflow.json': workflow,
  'helm/millrace/files/dashboards/health.json': health,
};

for (const [filepath, content] of Object.entries(FILES)) {
  const current = await format(JSON.stringify(content), { ...(await resolveConfig(filepath)), filepath });
  if (!process.argv.includes('--check')) writeFileSync(filepath, current);
  else if (current !== readFileSync(filepath, 'utf8'))
    exitWith(`${filepath} is out of date. Run "npm run chart:files"`);
}
