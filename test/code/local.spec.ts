import { cpSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, test } from '@jest/globals';
import { parseStringPromise } from 'xml2js';
import { ROOT } from '../harness/instance.ts';
import { startRecipient } from '../harness/recipient.ts';
import { call, called, chain, fail, hook, node, set, subWorkflow, waitForRequest } from '../harness/workflows.ts';
import { Folder } from './folder.ts';

const recipient = await startRecipient();
afterAll(() => recipient.close());

const code = (name: string, jsCode: string) => node(name, 'code', 2, { jsCode });
const day = node('Wait', 'wait', 1.1, { amount: 1, unit: 'days' });

describe('millrace run', () => {
  test('takes stdin, calls sub-workflows of the folder and the outside, and prints items and progress apart', async () => {
    using folder = new Folder({
      'main.json': chain([
        hook('a'),
        subWorkflow('Call', '17'),
        subWorkflow('Start', 'later', { waitForSubWorkflow: false }),
      ]),
      'sub.json': {
        id: 17,
        ...chain([
          called(),
          code('Double', 'console.log("hi"); return [{ n: $json.body.n * 2, big: $json.body.big }];'),
        ]),
      },
      'later.json': chain([called(), call('Tell', `=${recipient.url}/told/{{ $json.n }}`)]),
    });
    const {
      code: exit,
      stdout,
      stderr,
    } = await folder.millrace(['run', 'main.json'], undefined, '{"n": 21, "big": 12345678901234567890}');
    expect([exit, JSON.parse(stdout)]).toEqual([0, [{ n: 42, big: '12345678901234567890' }]]);
    expect(stderr).toMatch(/Double: 1 item.*\n\s+hi/);
    expect(recipient.calls.splice(0)).toEqual(['/told/42']);
  });

  test('takes a file, variables and credentials by name', async () => {
    const signed = {
      ...call('Get', `=${recipient.url}/{{ $vars.path }}/{{ $json.id }}`, {
        authentication: 'genericCredentialType',
        genericAuthType: 'httpQueryAuth',
      }),
      credentials: { httpQueryAuth: { name: 'Key' } },
    };
    using folder = new Folder({
      'main.json': chain([node('Start', 'manualTrigger', 1), day, signed]),
      'in.json': [{ id: 1 }],
      'keys.json': [{ name: 'Key', type: 'httpQueryAuth', data: { name: 'k', value: 'secret' } }],
    });
    const ended = await folder.millrace([
      'run',
      'main.json',
      '-i',
      'in.json',
      '--var',
      'path=p',
      '--credentials',
      'keys.json',
      '--skip-waits',
      '-q',
    ]);
    expect(ended).toMatchObject({ code: 0, stderr: '' });
    expect(recipient.calls.splice(0)).toEqual(['/p/1?k=secret']);
  });

  test('exits with 1 when the workflow fails, and with 2 when it cannot be run', async () => {
    using folder = new Folder({
      'fails.json': chain([called(), fail()]),
      'waits.json': chain([called(), waitForRequest()]),
    });
    expect(await folder.millrace(['run', 'fails.json'])).toMatchObject({
      code: 1,
      stdout: '',
      stderr: expect.stringContaining('"Fail" failed: No'),
    });
    expect(await folder.millrace(['run', 'fails.json'], undefined, '{')).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('stdin: It is not JSON'),
    });
    expect(await folder.millrace(['run', 'waits.json'])).toMatchObject({
      code: 2,
      stderr: expect.stringContaining('waits for a request'),
    });
  });
});

describe('millrace test', () => {
  test("passes the clinic's tests, and fails them when a route is broken", async () => {
    using folder = new Folder();
    cpSync(join(ROOT, 'examples/clinic'), folder.path, { recursive: true });
    expect(await folder.millrace(['test'])).toMatchObject({
      code: 0,
      stdout: expect.stringContaining('10 passed, 0 failed'),
    });

    folder.write(
      'members.json',
      folder.read('members.json').replace('"rightValue": "lapsed"', '"rightValue": "expired"'),
    );
    const { code, stdout } = await folder.millrace(['test', '--junit', 'out/report.xml']);
    expect(code).toBe(1);
    expect(stdout).toMatch(/✗ a member who lapses[^]*- - title: Ask about renewing[^]*9 passed, 1 failed/);
    const { testsuites } = await parseStringPromise(folder.read('out/report.xml'));
    expect(testsuites.$).toMatchObject({ tests: '10', failures: '1' });
    expect(testsuites.testsuite[0].testcase.filter(({ failure }) => failure)[0].$.name).toBe(
      'a member who lapses is asked to renew',
    );
  });

  const order = chain(
    [
      hook('a', 'responseNode'),
      {
        ...call('Charge', `${recipient.url}/charge`, {
          method: 'POST',
          sendBody: true,
          specifyBody: 'json',
          jsonBody: '={{ $json.body }}',
        }),
        retryOnFail: true,
        waitBetweenTries: 5000,
      },
      node('Answer', 'respondToWebhook', 1.4),
      day,
      waitForRequest(),
    ]
      .map((each, at) => (at === 4 ? { ...each, name: 'Approval' } : each))
      .concat([
        node('Save', 'readWriteFile', 1, { fileSelector: '=/orders/{{ $json.by }}' }),
        code(
          'Stamp',
          'const data = $getWorkflowStaticData("global"); return [{ on: new Date().toISOString().slice(0, 10), n: ++data.n }];',
        ),
      ]),
  );

  test('answers effects from mocks, notes their calls, and lets waits move only the clock', async () => {
    using folder = new Folder({
      'order.json': order,
      'order.test.yaml': `
        workflow: order.json
        now: 2030-01-01T00:00:00Z
        staticData: { global: { n: 4 } }
        input: { total: 5 }
        mocks:
          Charge: [{ status: 503 }, { body: { paid: true } }]
          Approval: { items: { by: ada } }
          Save: { items: {} }
        expect:
          response: { status: 200, body: { paid: true } }
          calls:
            Charge: [{ method: POST, body: { total: 5 } }, { body: { total: 5 } }]
            Save: { fileSelector: /orders/ada }
          output: { on: '2030-01-02', n: 5 }`,
    });
    expect((await folder.millrace(['test'])).stdout).toContain('1 passed, 0 failed');
    expect(recipient.calls).toEqual([]);
  });

  test('fails on an effect without a mock whatever the node says, on a misspelt name, and on a wrong call', async () => {
    const tolerant = { ...call('Get', `${recipient.url}/x`), onError: 'continueRegularOutput' };
    using folder = new Folder({
      'flow.json': chain([called(), tolerant, set('Set', 'a')]),
      'a.test.yaml': `
        workflow: flow.json
        tests:
          - { name: unmocked, expect: {} }
          - { name: misspelt, mocks: { Get: {} }, expect: { nodes: { Sett: [] } } }
          - { name: wrong, mocks: { Get: {} }, expect: { calls: { Get: { method: PUT } } } }`,
      'b.test.json': { workflow: 'flow.json', expect: { outputs: [] } },
    });
    const { code, stdout } = await folder.millrace(['test']);
    expect(code).toBe(1);
    for (const phrase of [
      '/x, and has no mock',
      'the node "Sett"',
      '- - method: PUT',
      '+ - method: GET',
      'Unrecognized key: "outputs"',
      '0 passed, 4 failed',
    ])
      expect(stdout).toContain(phrase);
    expect(recipient.calls).toEqual([]);
  });
});
