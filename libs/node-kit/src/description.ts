// The field names are n8n's, so that a node described for n8n fits the same validation and forms.

export type Condition = string | number | boolean | { _cnd: Partial<Record<'gte' | 'gt' | 'lte' | 'lt', number>> };

/**
 * Each key names a parameter at the same level, one at the top (`/mode`), or `@version`. A hidden parameter is
 * dropped unread, as the editor leaves stale values behind.
 */
export interface DisplayOptions {
  /** Shown when every key has one of its values. */
  show?: Record<string, Condition[]>;
  /** Hidden when any key has one of its values. */
  hide?: Record<string, Condition[]>;
}

interface Common {
  /** Several properties may share a name when only one of them is shown at a time. */
  name: string;
  displayName: string;
  description?: string;
  /** Publishing refuses an empty value. */
  required?: boolean;
  displayOptions?: DisplayOptions;
  /** Publishing refuses an expression here. Parameters that decide what else is shown need this. */
  noDataExpression?: boolean;
  /** Names one of the node's `pickLists`, from which the editor offers values. Any other value is allowed too. */
  pickList?: string;
}

/** The node gets a value of the declared type, whatever an expression gave; one that does not convert fails the item. */
export interface ScalarProperty extends Common {
  type: 'string' | 'number' | 'boolean' | 'dateTime';
  default: unknown;
  /**
   * - `keepType`: the value is handed over as it is, `undefined` too.
   * - `deferred`: it is handed over unevaluated, for `context.evaluate`.
   * - `never`: a leading `=` means nothing, as in source code.
   * - `embedded`: each `{{ }}` is evaluated even without a leading `=`, as in a page.
   * - `pieces`: the same, but the node gets `Pieces`, so that it can bind the values, as in a query.
   */
  evaluation?: 'keepType' | 'deferred' | 'never' | 'embedded' | 'pieces';
  /** A list of such values. */
  typeOptions?: { multipleValues?: boolean };
}

/** Text with the values of its expressions kept apart. Each value stands between two texts. */
export interface Pieces {
  texts: string[];
  values: unknown[];
}

/** Handed over as it is, text or not. Values that an expression inserts into text are written as JSON. */
export interface JsonProperty extends Common {
  type: 'json';
  default: unknown;
}

/** A value that is not listed is refused by name: on publishing, or for an expression when it runs. */
export interface OptionsProperty extends Common {
  type: 'options' | 'multiOptions';
  default: unknown;
  options: { name: string; value: string | number; description?: string }[];
}

/** Optional parameters. Those that the workflow leaves out stay `undefined`; their `default` is for the editor. */
export interface CollectionProperty extends Common {
  type: 'collection';
  default: unknown;
  options: Property[];
}

/** Named groups, each one row or, with `multipleValues`, a list of rows. A row gets its defaults. */
export interface FixedCollectionProperty extends Common {
  type: 'fixedCollection';
  default: unknown;
  typeOptions?: { multipleValues?: boolean };
  options: { name: string; displayName: string; values: Property[] }[];
}

/**
 * A structure with an editor of its own. Expressions are evaluated at any depth and keep their type.
 * A `resourceLocator` is handed over as the text of its `value`; with `modes`, as a `Locator`.
 */
export interface StructureProperty extends Common {
  type: 'filter' | 'assignmentCollection' | 'resourceMapper' | 'resourceLocator';
  default: unknown;
  /** The ways in which a locator may name its resource. Bare text counts as the first. */
  modes?: string[];
}

export interface Locator {
  mode: string;
  value: string;
}

export type Property =
  ScalarProperty | JsonProperty | OptionsProperty | CollectionProperty | FixedCollectionProperty | StructureProperty;

export interface NodeDescription {
  /** The `type` in workflow JSON. */
  name: string;
  displayName: string;
  description: string;
  /** The heading that the editor lists it under. Default: `Apps`. */
  group?: 'Triggers' | 'Flow' | 'Transform' | 'Files' | 'Web and mail' | 'Data stores' | 'Apps';
  version: number[];
  properties: Property[];
}
