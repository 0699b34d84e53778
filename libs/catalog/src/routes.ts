import type { PreparedNode } from '@millrace/node-kit';
import type { PreparedWorkflow } from './prepared-workflow.ts';

// A route is `<METHOD> <path>`. A published workflow holds its routes as claims in the store, which keeps them unique.

export interface Route {
  claim: string;
  node: PreparedNode;
}

export interface PathMatch {
  path: string;
  params: Record<string, string>;
  /** The id of the workflow that serves each method. */
  methods: ReadonlyMap<string, string>;
}

const routesByWorkflow = new WeakMap<PreparedWorkflow, Route[]>();

function hasParameters(path: string): boolean {
  return path.split('/').some((segment) => segment.startsWith(':'));
}

/** A form's path begins with `/form/`. No webhook's begins with a slash, so the two never collide. */
export function formSegments(segments: string[]): string[] {
  return ['', 'form', ...segments];
}

export function claimOf(method: string, path: string): string {
  return `${method} ${path}`;
}

/** Where a route is served. `variant` is what follows `webhook` or `form`. */
export function urlPathOf(claim: string, variant = ''): string {
  const path = claim.slice(claim.indexOf(' ') + 1);
  return path.startsWith('/form/') ? `/form${variant}${path.slice('/form'.length)}` : `/webhook${variant}/${path}`;
}

export function claimsOfNode({ node, type, parameters, problems }: PreparedNode): string[] {
  if (problems.length > 0) return [];
  const { methods, path, suffix, page } = type!.webhook!.route(parameters, node.typeVersion);
  const needsId = path === '' || hasParameters(path);
  const segments = [needsId && node.webhookId, path, suffix].filter((segment) => Boolean(segment)) as string[];
  const served = (page ? formSegments(segments) : segments).join('/');
  return methods.map((method) => claimOf(method, served));
}

export function routesOf(workflow: PreparedWorkflow): Route[] {
  let routes = routesByWorkflow.get(workflow);
  if (!routes) {
    routes = workflow.triggers('webhook').flatMap((node) => claimsOfNode(node).map((claim) => ({ claim, node })));
    routesByWorkflow.set(workflow, routes);
  }
  return routes;
}

/** Finds the published routes that fit a path. */
export class RouteTable {
  readonly #fixed = new Map<string, PathMatch>();
  /** By their first segment, which is the node's `webhookId`. */
  readonly #patterns: Map<string, PathMatch[]>;

  constructor(claims: ReadonlyMap<string, string>) {
    const paths = new Map<string, Map<string, string>>();
    for (const [claim, workflowId] of claims) {
      const space = claim.indexOf(' ');
      if (space === -1) continue;
      const path = claim.slice(space + 1);
      paths.set(path, (paths.get(path) ?? new Map<string, string>()).set(claim.slice(0, space), workflowId));
    }
    const all = [...paths].map(([path, methods]) => ({ path, params: {}, methods }));
    for (const match of all) if (!hasParameters(match.path)) this.#fixed.set(match.path, match);
    const patterns = all.filter(({ path }) => hasParameters(path));
    this.#patterns = Map.groupBy(patterns, ({ path }) => path.split('/')[0]!);
  }

  /** Takes a path's decoded segments. */
  match(segments: string[], method: string): PathMatch | undefined {
    const fixed = this.#fixed.get(segments.join('/'));
    if (fixed) return fixed;
    const fitting = (this.#patterns.get(segments[0]!) ?? []).flatMap((match) => {
      const pattern = match.path.split('/');
      const fits = (part: string, index: number): boolean => part.startsWith(':') || part === segments[index];
      if (pattern.length !== segments.length || !pattern.every(fits)) return [];
      const params = pattern.flatMap((part, index) =>
        part.startsWith(':') ? [[part.slice(1), segments[index]!] as const] : [],
      );
      return [{ ...match, params: Object.fromEntries(params) }];
    });
    return fitting.find(({ methods }) => methods.has(method)) ?? fitting[0];
  }
}
