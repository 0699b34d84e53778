import { keepPreviousData, QueryClient, useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api, ApiError, everyPage } from './client.ts';
import type { Workflow } from './types.ts';

export const queries = new QueryClient({
  defaultOptions: {
    queries: {
      networkMode: 'always',
      retry: (tries, error) => tries < 2 && error instanceof ApiError && error.isPassing && error.status !== 401,
    },
  },
});

interface Reading {
  /** Read again this often, in ms, while the page is visible. */
  every?: number | false;
  /** The answer never changes. */
  fixed?: boolean;
  /** Show the last answer while that of a new path is on its way. */
  keep?: boolean;
}

/** Reads nothing without a path. */
export function useApi<T>(path: string | undefined, { every, fixed, keep }: Reading = {}): UseQueryResult<T> {
  return useQuery<T>({
    queryKey: [path],
    queryFn: ({ signal }) => api.get<T>(path!, signal),
    enabled: path !== undefined,
    refetchInterval: every,
    staleTime: fixed ? Infinity : 0,
    placeholderData: keep ? keepPreviousData : undefined,
  });
}

/** For a POST that changes nothing. */
export function useAnswer<T>(path: string | undefined, body: unknown = {}): UseQueryResult<T> {
  return useQuery<T>({
    queryKey: [path, body],
    queryFn: () => api.post<T>(path!, body),
    enabled: path !== undefined,
    gcTime: 0,
    refetchOnWindowFocus: false,
  });
}

export function useAll<T>(path: string): UseQueryResult<T[]> {
  return useQuery({ queryKey: [path, 'all'], queryFn: ({ signal }) => everyPage<T>(path, signal) });
}

export function useWorkflows(): UseQueryResult<Workflow[]> {
  return useAll('/workflows?excludePinnedData=true');
}

/** Reads again all that is shown of the paths that begin so. */
export function refresh(prefix: string): Promise<void> {
  return queries.invalidateQueries({ predicate: ({ queryKey: [path] }) => String(path).startsWith(prefix) });
}
