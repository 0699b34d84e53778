import { hash } from 'node:crypto';
import {
  type HttpRequest,
  type HttpResponse,
  isSuccess,
  type Item,
  type JsonObject,
  NodeError,
  toText,
} from '@millrace/node-kit';
import qs from 'qs';
import { StatusError } from './failure.ts';
import type { Pagination } from './parameters.ts';
import { type Page, requestOf, type Task } from './request.ts';
import { bodyOf, headersOf, itemsOf, read, type Reading } from './response.ts';
import type { Slice } from './slice.ts';

const MAX_IDENTICAL_REPLIES = 3;

/** Where an item's paging stands. It is committed between runs, so it holds the next request and no reply. */
export interface Paging {
  next: Page;
  /** The digest of the last reply's body, and how many in a row had it. */
  digest?: string;
  repeats: number;
}

export interface Pages {
  items: Item[];
  /** Set when the slice ended before the pages did. */
  rest?: { paging: Paging; pauseMs: number };
}

export async function fetchPages(task: Task, pagination: Pagination, slice: Slice, resumed?: Paging): Promise<Pages> {
  const { context, parameters } = task;
  const { responseFormat, neverError } = parameters.options.response?.response ?? {};
  const { maxRequests = Infinity, requestInterval: pauseMs = 0 } = pagination;
  const pages: Item[][] = [];
  let paging = resumed ?? { next: await firstPage(task, pagination), repeats: 0 };
  do {
    const request = await requestOf(task, paging.next);
    const response = await context.http(request);
    slice.countPage();
    const hasLastStatus = listedStatuses(pagination).includes(response.status);
    if (!isSuccess(response) && !neverError && !hasLastStatus) throw new StatusError(response);
    const reading = read(response, responseFormat);
    pages.push(await itemsOf(task, request, response, reading));

    const number = paging.next.number + 1;
    const variables = variablesOf(request, response, reading, number);
    const isLast = hasLastStatus || number >= maxRequests || (await isComplete(task, pagination, variables, response));
    const next = isLast ? undefined : await nextPage(task, pagination, variables, number, request.url);
    if (!next) return { items: pages.flat() };
    paging = { next, ...repeatsOf(paging, response) };
  } while (await slice.goesOnAfter(pauseMs));
  return { items: pages.flat(), rest: { paging, pauseMs } };
}

function listedStatuses({ statusCodesWhenComplete = '' }: Pagination): number[] {
  return statusCodesWhenComplete.split(',').map(Number);
}

function variablesOf(
  { method, url, headers = {} }: HttpRequest,
  response: HttpResponse,
  reading: Reading,
  $pageCount: number,
): JsonObject {
  const isFile = reading.format === 'file' && !/json/.test(String(response.headers['content-type']));
  const body = reading.format === 'json' ? (reading.value ?? null) : isFile ? null : bodyOf(response);
  return {
    $pageCount,
    $request: { method, url, headers, qs: qs.parse(new URL(url).search.slice(1)) as JsonObject },
    $response: { body, headers: headersOf(response), statusCode: response.status },
  };
}

async function isComplete(
  { context, index }: Task,
  pagination: Pagination,
  variables: JsonObject,
  response: HttpResponse,
): Promise<boolean> {
  if (pagination.paginationCompleteWhen === 'other') {
    const verdict = await context.evaluate(pagination.completeExpression, index, variables);
    return verdict !== 'false' && Boolean(verdict);
  }
  const { body } = variables.$response as JsonObject;
  const isEmpty = (response.file?.bytes ?? response.body.length) === 0 || (Array.isArray(body) && body.length === 0);
  return pagination.paginationCompleteWhen === 'responseIsEmpty' && isEmpty;
}

async function firstPage(task: Task, pagination: Pagination): Promise<Page> {
  return { number: 0, updates: await updatesOf(task, pagination, { $pageCount: 0, $request: {}, $response: {} }) };
}

/** A reply that names no next URL is the last. */
async function nextPage(
  task: Task,
  pagination: Pagination,
  variables: JsonObject,
  number: number,
  lastUrl: string,
): Promise<Page | undefined> {
  if (pagination.paginationMode !== 'responseContainsNextURL') {
    return { number, updates: await updatesOf(task, pagination, variables) };
  }
  const url = toText(await task.context.evaluate(pagination.nextURL, task.index, variables)).trim();
  return url === '' ? undefined : { number, url: URL.parse(url, lastUrl)?.href ?? url, updates: [] };
}

async function updatesOf(
  { context, index }: Task,
  { parameters }: Pagination,
  variables: JsonObject,
): Promise<Page['updates']> {
  const updates: Page['updates'] = [];
  for (const { type, name, value: deferred } of parameters?.parameters ?? []) {
    const value = await context.evaluate(deferred, index, variables);
    if (name !== '' && value !== undefined) updates.push({ type, name, value });
  }
  return updates;
}

function repeatsOf(last: Paging, { body, file }: HttpResponse): Omit<Paging, 'next'> {
  const digest = file?.id ?? hash('sha256', body, 'base64');
  const repeats = digest === last.digest ? last.repeats + 1 : 1;
  if (repeats > MAX_IDENTICAL_REPLIES) {
    throw new NodeError(`Pagination got the same reply ${repeats} times in a row`, {
      description: 'Check that the request changes from page to page, and that the condition to stop can be met.',
    });
  }
  return { digest, repeats };
}
