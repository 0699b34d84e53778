import { create } from 'zustand';
import { api, useLink } from '../api/client.ts';
import { queries } from '../api/queries.ts';
import type { User } from '../api/types.ts';

interface Session {
  user: User | null;
  scopes: string[];
}

export const useSession = create<Session>(() => ({ user: null, scopes: [] }));

export function useCan(scope: string): boolean {
  return useSession(({ scopes }) => scopes.includes(scope));
}

export async function readSession(): Promise<void> {
  useSession.setState(await api.get<Session>('/session'));
  useLink.setState({ expired: false });
  void queries.invalidateQueries();
}

export async function signOut(): Promise<void> {
  await api.delete('/session');
  location.assign('/');
}
