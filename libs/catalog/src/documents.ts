import { type Definition, isObject, type Item, type JsonObject } from '@millrace/workflow';

interface Dated {
  createdAt: string;
  updatedAt: string;
}

/** `nodes` and `connections` are the draft. */
export interface WorkflowDocument extends Definition, Dated {
  name: string;
  description: string | null;
  versionId: string;
  versionCounter: number;
  activeVersionId: string | null;
  isArchived: boolean;
  /** The snapshot that production runs and calls: the published version, else the draft as last released. */
  live: string;
  hasUnpublishedChanges?: boolean;
  /** Set while the draft's version is not in the history: when its first autosave was. */
  unrecordedSince?: number;
  /** The claims of the published version. */
  routes: string[];
  /** Since when its watched triggers have been published as they are now. Unset when it has none in production. */
  watchedSince?: number;
  triggerCount: number;
  tagIds: string[];
  /** `pinData`, `meta` and whatever else came with the workflow. Nothing here affects production. */
  kept: JsonObject;
}

/** Under the id `<workflow>/<versionId>`. */
export interface VersionDocument extends Pick<Definition, 'nodes' | 'connections'>, Dated {
  versionId: string;
  counter: number;
  name: string | null;
  description: string | null;
  publishedAt?: string;
}

export interface CredentialDocument extends Dated {
  name: string;
  type: string;
  /** The data, encrypted. */
  sealed: string;
  /** The tokens of an OAuth2 credential, encrypted. */
  grant?: string;
}

export interface TagDocument extends Dated {
  name: string;
}

export interface VariableDocument {
  key: string;
  value: string;
}

/** Routes have a space, and this has none. */
export const WATCH_CLAIM = 'watch:';

/** Through its claims, a published workflow is found without reading every other. */
export function claimsOf(id: string, { routes, watchedSince }: WorkflowDocument): string[] {
  return watchedSince === undefined ? routes : [...routes, WATCH_CLAIM + id];
}

/** Each pinned node's items. They may have been saved as bare objects. */
export function pinsOf({ kept: { pinData } }: WorkflowDocument): Map<string, Item[]> {
  const pins = Object.entries(isObject(pinData) ? pinData : {});
  return new Map(pins.flatMap(([node, items]) => (Array.isArray(items) ? [[node, items.map(asItem)]] : [])));
}

export function asItem(given: unknown): Item {
  if (!isObject(given)) return { json: { value: given } as JsonObject };
  return { json: isObject(given.json) ? given.json : given };
}
