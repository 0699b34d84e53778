import { randomUUID } from 'node:crypto';
import type { Client } from '../harness/client.ts';
import { node, type TestNode } from '../harness/workflows.ts';

export const field = (fieldLabel: string, fieldType = 'text', more = {}) => ({ fieldLabel, fieldType, ...more });

export const choices = (...options: string[]) => ({ fieldOptions: { values: options.map((option) => ({ option })) } });

export const trigger = (values: object[], more = {}, version = 2.2, settings = {}) =>
  node('First', 'formTrigger', version, { formTitle: 'Apply', formFields: { values }, ...more }, settings);

export const nextPage = (name: string, values: object[], more = {}) =>
  node(name, 'form', 2.3, { formFields: { values }, ...more });

export const ending = (more = {}) => node('End', 'form', 2.3, { operation: 'completion', ...more });

export async function publishForm(client: Client, [first, ...rest]: TestNode[], settings = {}) {
  const webhookId = randomUUID();
  const id = await client.save([{ ...first!, webhookId }, ...rest], settings);
  const published = await client.api('POST', `/workflows/${id}/publish`);
  if (published.status !== 200) throw new Error(published.text);
  return { id, webhookId, url: `${client.url}/form/${webhookId}` };
}

/** One answer, or a list of them, for each field in turn. */
export function submit(url: string, answers: unknown[], headers = {}) {
  const body = new FormData();
  answers.forEach((answer, at) => [answer ?? []].flat().forEach((each) => body.append(`field-${at}`, each as string)));
  return fetch(url, { method: 'POST', body, headers, redirect: 'manual' });
}
