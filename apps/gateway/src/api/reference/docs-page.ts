import { stringify } from 'yaml';
import { type Call, groupOf } from './openapi.ts';

const STYLE = `
  :root { color-scheme: light dark; font: 16px/1.5 system-ui, sans-serif }
  body { max-width: 60rem; margin: 2rem auto; padding: 0 1rem }
  h2 { text-transform: capitalize; margin-top: 2rem }
  details { border-top: 1px solid #8884; padding: 0.4rem 0 }
  summary { cursor: pointer }
  summary b { display: inline-block; width: 4.5rem; text-transform: uppercase }
  summary code { margin-right: 1rem }
  pre { background: #8881; padding: 0.75rem; overflow: auto; font-size: 0.85rem }`;

const escaped = (text: string): string => text.replaceAll('&', '&amp;').replaceAll('<', '&lt;');

function part(title: string, schema: object | undefined): string {
  return schema ? `<h3>${title}</h3><pre>${escaped(stringify(schema, { aliasDuplicateObjects: false }))}</pre>` : '';
}

function entry({ method, path, summary, parameters, body, status, answer }: Call): string {
  const query = parameters.filter((parameter) => parameter.in === 'query').map(({ name, schema }) => [name, schema]);
  return `<details><summary><b>${method}</b><code>${escaped(path)}</code> ${escaped(summary)}</summary>
    ${part('Query', query.length > 0 ? Object.fromEntries(query) : undefined)}${part('Body', body?.schema)}
    ${part(`Answer ${status}`, answer) || `<h3>Answer ${status}</h3>`}</details>`;
}

/** One page without scripts or anything from another host. */
export function docsPage(calls: Call[]): string {
  const groups = [...Map.groupBy(calls, groupOf)].map(([name, same]) => `<h2>${name}</h2>${same.map(entry).join('')}`);
  return `<!doctype html><html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width">
    <title>Millrace API</title><style>${STYLE}</style><h1>Millrace API</h1>
    <p>Paths follow <code>/api/v1</code>. Send your key in the header <code>X-N8N-API-KEY</code>.
    The same for programs: <a href="/api/v1/openapi.yml">openapi.yml</a>.</p>${groups.join('')}</html>`;
}
