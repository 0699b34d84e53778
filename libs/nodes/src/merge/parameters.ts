export type JoinMode = 'keepMatches' | 'keepNonMatches' | 'keepEverything' | 'enrichInput1' | 'enrichInput2';

export interface ClashHandling {
  /** `addSuffix`, `preferLast`, or `preferInput` and a number. */
  resolveClash?: string;
  mergeMode?: 'deepMerge' | 'shallowMerge';
  overrideEmpty?: boolean;
}

export interface MergeOptions {
  clashHandling?: { values?: ClashHandling };
  disableDotNotation?: boolean;
  fuzzyCompare?: boolean;
  includeUnpaired?: boolean;
  multipleMatches?: 'all' | 'first';
  emptyQueryResult?: 'empty' | 'success';
  queryParameters?: unknown;
}

export interface MergeParameters {
  mode: 'append' | 'combine' | 'chooseBranch' | 'combineBySql' | LegacyMode;
  numberInputs?: number;
  query?: string;
  combineBy?: 'combineByFields' | 'combineByPosition' | 'combineAll';
  /** Version 2's name for `combineBy`. */
  combinationMode?: 'mergeByFields' | 'mergeByPosition' | 'multiplex';
  fieldsToMatchString?: unknown;
  mergeByFields?: { values?: { field1: string; field2: string }[] };
  joinMode?: JoinMode;
  outputDataFrom?: 'both' | 'input1' | 'input2';
  output?: 'specifiedInput' | 'input1' | 'input2' | 'empty';
  useDataOfInput?: number;
  options?: MergeOptions;
  // Version 1.
  join?: 'inner' | 'left' | 'outer';
  propertyName1?: string;
  propertyName2?: string;
  overwrite?: 'always' | 'blank' | 'undefined';
}

type LegacyMode =
  'keepKeyMatches' | 'removeKeyMatches' | 'mergeByKey' | 'mergeByIndex' | 'multiplex' | 'passThrough' | 'wait';
