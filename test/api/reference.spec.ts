import { expect, test } from '@jest/globals';
import { parse } from 'yaml';
import { z } from 'zod';
import { Client } from '../harness/client.ts';
import { EMBEDDED } from '../harness/instance.ts';
import { sharedInstance } from '../harness/shared-instance.ts';
import { called, fail, subWorkflow } from '../harness/workflows.ts';

const instance = sharedInstance(EMBEDDED);
const fetchText = async (path: string) => (await fetch(`${instance().url}/api/v1${path}`)).text();

test('every GET of the OpenAPI document gives the answer that it describes', async () => {
  const client = new Client(instance().url);
  const workflow = await client.publish([subWorkflow('Sub', await client.save([called(), fail()]))]);
  const execution = await client.reaches((await workflow.send()).id, 'error');
  const made = async (path: string, body: object) => (await client.api('POST', path, body)).body.id;
  const ids = {
    workflows: workflow.id,
    executions: execution.id,
    operations: await made('/operations', { action: 'stop', filter: { status: ['waiting'] } }),
    users: await made('/users', { email: 'ada@example.com', role: 'viewer', password: 'twelve letters' }),
    tags: await made('/tags', { name: 'red' }),
    variables: await made('/variables', { key: 'a', value: 'b' }),
    credentials: await made('/credentials', { name: 'Key', type: 'httpBearerAuth', data: { token: 't' } }),
  };
  const { paths } = parse(await fetchText('/openapi.yml'));
  const gets = Object.keys(paths).filter((path) => paths[path].get?.responses[200].content);
  expect(gets.length).toBeGreaterThan(10);
  for (const path of gets) {
    const url = path
      .replace('{id}', ids[path.split('/')[1]])
      .replace('{versionId}', execution.workflowVersionId)
      .replace('{runId}', '0')
      .replace('{name}', 'n8n-nodes-base.set')
      .replace('{type}', 'jwtAuth');
    const { body } = await client.api('GET', `${url}?includeData=true`);
    const schema = z.fromJSONSchema(paths[path].get.responses[200].content['application/json'].schema);
    expect([path, schema.safeParse(body).error?.message]).toEqual([path, undefined]);
  }
});

test('requests are described by the schemas that check them', async () => {
  const { paths } = parse(await fetchText('/openapi.yml'));
  expect(paths['/workflows'].post.requestBody.content['application/json'].schema.required).toEqual([
    'nodes',
    'connections',
    'settings',
    'name',
  ]);
  expect(paths['/executions'].get.parameters.map(({ name }) => name)).toContain('failedNode');
  expect(await fetchText('/docs')).toContain('/executions/{id}/retry');
});
