import { scopesOf, type StaticValue } from '@millrace/journal';
import type { Storage } from '@millrace/storage';
import type { JsonObject } from '@millrace/workflow';

type Scopes = Record<string, JsonObject>;

export async function exportStaticData({ staticData }: Storage, workflowId: string): Promise<Scopes | null> {
  const scopes = scopesOf(await staticData.read(workflowId));
  return Object.keys(scopes).length > 0 ? scopes : null;
}

/** Keys that are not given are deleted. */
export async function importStaticData({ staticData }: Storage, workflowId: string, scopes: Scopes): Promise<void> {
  const stored = await staticData.read(workflowId);
  const stamp = stored.reduce((highest, value) => Math.max(highest, value.stamp + 1), Date.now());
  const deleted = stored.filter(({ scope, key }) => !Object.hasOwn(scopes[scope] ?? {}, key));
  const values: StaticValue[] = [
    ...deleted.map(({ scope, key }) => ({ workflowId, scope, key, stamp })),
    ...Object.entries(scopes).flatMap(([scope, data]) =>
      Object.entries(data).map(([key, value]) => ({ workflowId, scope, key, value, stamp })),
    ),
  ];
  if (values.length > 0) await staticData.save(values);
}
