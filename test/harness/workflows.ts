// Short ways to write workflows in tests.

export interface TestNode {
  name: string;
  [key: string]: unknown;
}

export function node(name: string, type: string, typeVersion: number, parameters = {}, settings = {}): TestNode {
  return { name, type: `n8n-nodes-base.${type}`, typeVersion, parameters, ...settings };
}

export const hook = (path: string, responseMode = 'onReceived', more = {}) =>
  node('Hook', 'webhook', 2.1, { httpMethod: 'POST', path, responseMode, ...more });

export const set = (name: string, value: string, type = 'string') =>
  node(name, 'set', 3.4, { assignments: { assignments: [{ id: 'a', name: 'v', value, type }] } });

export const call = (name: string, url: string, more = {}) => node(name, 'httpRequest', 4.2, { url, ...more });

export const waitForRequest = (more = {}) =>
  node('Wait', 'wait', 1.1, { resume: 'webhook', httpMethod: 'POST', ...more });

export const fail = () => node('Fail', 'stopAndError', 1, { errorMessage: 'No' });

export const called = () => node('Called', 'executeWorkflowTrigger', 1.1, { inputSource: 'passthrough' });

export const subWorkflow = (name: string, value: string, options = {}) =>
  node(name, 'executeWorkflow', 1.3, { workflowId: { __rl: true, mode: 'id', value }, options });

/** Each node leads to the next. */
export function chain(nodes: TestNode[], settings = {}) {
  const connections = nodes
    .slice(1)
    .map((to, at) => [nodes[at]!.name, { main: [[{ node: to.name, type: 'main', index: 0 }]] }]);
  return {
    name: 'Test',
    nodes: nodes.map((each, at) => ({ ...each, position: [at * 200, 0] })),
    connections: Object.fromEntries(connections),
    settings: { executionOrder: 'v1', ...settings },
  };
}
