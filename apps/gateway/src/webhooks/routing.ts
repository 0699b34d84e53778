import { claimOf, type PathMatch, type PreparedWorkflow, type RouteTable, routesOf } from '@millrace/catalog';
import type { Reply } from '@millrace/node-kit';
import type { Exchange } from './exchange.ts';
import type { Receiver } from './reception.ts';
import { refusal } from './refusals.ts';

export type RoutedReceiver = Receiver & { route: string };

/** Published workflows, or the drafts that listen at test URLs. */
export interface Destinations {
  routes(): Promise<RouteTable>;
  /** None when it takes no requests any more. */
  workflow(id: string): Promise<PreparedWorkflow | undefined>;
  notFound(path: string): string;
  accept(exchange: Exchange, receiver: RoutedReceiver): Promise<Reply>;
}

/** Hands a request to the node that serves its path and method. `segments` are those after `/webhook`. */
export async function route(exchange: Exchange, segments: string[], destinations: Destinations): Promise<Reply> {
  const { method, headers } = exchange;
  const wanted = method === 'OPTIONS' ? String(headers['access-control-request-method']) : method;
  const match = (await destinations.routes()).match(segments, wanted);
  const notFound = (): Reply => refusal(404, destinations.notFound(segments.join('/')));
  if (!match) return notFound();

  const methods = [...match.methods.keys()];
  const isPreflight = method === 'OPTIONS' && !match.methods.has(method);
  const served = isPreflight ? (match.methods.has(wanted) ? wanted : methods[0]!) : method;
  if (!match.methods.has(served))
    return refusal(404, `This webhook takes ${methods.join(', ')} requests, not ${method}`);
  const receiver = receiverIn(await destinations.workflow(match.methods.get(served)!), match, served);
  if (!receiver) return notFound();
  if (isPreflight) return receiver.node.type!.webhook!.preflight(exchange, receiver.parameters, methods);
  exchange.params = match.params;
  return destinations.accept(exchange, receiver);
}

function receiverIn(
  workflow: PreparedWorkflow | undefined,
  { path }: PathMatch,
  method: string,
): RoutedReceiver | undefined {
  const wanted = claimOf(method, path);
  const node = workflow && routesOf(workflow).find(({ claim }) => claim === wanted)?.node;
  return node && { workflow, node, parameters: node.parameters, route: wanted };
}
