import { EDITOR_ASSETS, EDITOR_PAGES } from '../../editor/routes.ts';

const CONTENT = ['workflows', 'executions', 'credentials', 'tags', 'variables'] as const;
const RESOURCES = [...CONTENT, 'api-keys', 'users', 'audit'] as const;

type Resource = (typeof RESOURCES)[number];
export type Scope = `${Resource}:${'read' | 'write'}`;

export const ROLES = ['owner', 'editor', 'viewer'] as const;
export type Role = (typeof ROLES)[number];

const reading = (resources: readonly Resource[]): Scope[] => resources.map((resource) => `${resource}:read` as const);
const changing = (resources: readonly Resource[]): Scope[] => [
  ...reading(resources),
  ...resources.map((resource) => `${resource}:write` as const),
];

export const SCOPES = changing(RESOURCES).filter((scope) => scope !== 'audit:write');

export const SCOPES_OF: Record<Role, Scope[]> = {
  owner: SCOPES,
  editor: changing([...CONTENT, 'api-keys']),
  viewer: [...reading(CONTENT), ...changing(['api-keys'])],
};

/** The paths that are not named after the resource that they act on. */
const RESOURCE_OF: Record<string, Resource> = {
  operations: 'executions',
  overview: 'executions',
  replays: 'executions',
  findings: 'workflows',
  'node-types': 'workflows',
  'encryption-key': 'users',
};
const PUBLIC = new Set([
  'GET /healthz',
  'GET /healthz/readiness',
  'GET /api/v1/openapi.yml',
  'GET /api/v1/docs',
  'POST /api/v1/session',
  'GET /api/v1/setup',
  'POST /api/v1/setup',
  'GET /rest/oauth2-credential/callback',
  ...[...EDITOR_PAGES, EDITOR_ASSETS].map((route) => `GET ${route}`),
]);

/** Questions that are too large for a query. */
const ASKED_BY_POST = new Set(['/api/v1/node-types/inspect', '/api/v1/findings']);

export function onlyReads(method: string, route: string): boolean {
  return method === 'GET' || method === 'HEAD' || ASKED_BY_POST.has(route);
}

/** What a route asks of its caller. A path that nobody has thought of here asks for a scope that nobody has. */
export function requirementOf(method: string, route: string): Scope | 'nothing' | 'anyone' {
  const reads = onlyReads(method, route);
  if (PUBLIC.has(`${reads ? 'GET' : method} ${route}`)) return 'nothing';
  const name = route.split('/')[3] ?? '';
  return name === 'session' ? 'anyone' : (`${RESOURCE_OF[name] ?? name}:${reads ? 'read' : 'write'}` as Scope);
}
