import { localUrl, type Settings } from '@millrace/config';
import type { DataFolder } from './data-folder.ts';
import type { Example } from './example.ts';

const SAMPLE_EVENT = { collection: 'appointments', _event: 'created', id: 'a1', member: { email: 'ada@example.com' } };

export function setupLine(link: string): string {
  return `Open this link once to create the owner: ${link}`;
}

export function greet(settings: Settings, folder: DataFolder, example?: Example, setupLink?: string): void {
  const url = localUrl(settings);
  const lines = [`Millrace is ready at ${url}`, `The API key is in ${folder.apiKeySource()}`];
  if (setupLink) lines.push(setupLine(setupLink));
  const curl = `curl -i ${url}/webhook/clinic -H 'content-type: application/json' -d '${JSON.stringify(SAMPLE_EVENT)}'`;
  if (example) lines.push('The clinic example is loaded. Send it an event:', curl);
  console.log(lines.join('\n'));
}
