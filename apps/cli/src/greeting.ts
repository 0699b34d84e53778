import { localUrl, type Settings } from '@millrace/config';
import type { DataFolder } from './data-folder.ts';
import type { Example } from './example.ts';

const SAMPLE_EVENT = { collection: 'appointments', _event: 'created', id: 'a1', member: { email: 'ada@example.com' } };

export function greet(settings: Settings, folder: DataFolder, example?: Example): void {
  const url = localUrl(settings);
  console.log(`Millrace is ready at ${url}\nThe API key is in ${folder.apiKeySource()}`);
  if (!example) return;
  console.log('The clinic example is loaded. Send it an event:');
  console.log(`curl -i ${url}/webhook/clinic -H 'content-type: application/json' -d '${JSON.stringify(SAMPLE_EVENT)}'`);
}
