import {
  choice,
  collection,
  flag,
  type NodeDescription,
  type Property,
  selector,
  type Show,
  text,
} from '@millrace/node-kit';
import { disableDotNotation, fieldList } from '../lists/properties.ts';

export const MAX_INPUTS = 10;

const V1 = { '@version': [1] };
const V2 = { '@version': [2, 2.1] };
const V3 = { '@version': [3, 3.1, 3.2] };
const BY_FIELDS: Show[] = [{ '/combinationMode': ['mergeByFields'] }, { '/combineBy': ['combineByFields'] }];
const BY_POSITION: Show[] = [{ '/combinationMode': ['mergeByPosition'] }, { '/combineBy': ['combineByPosition'] }];
const BY_KEY = { mode: ['keepKeyMatches', 'removeKeyMatches', 'mergeByKey'] };
const DEFAULT_QUERY = 'SELECT * FROM input1';
const INPUTS = { input1: 'Input 1', input2: 'Input 2' };

/** Shows a property in any one of several situations. */
function shownInAny(situations: Show[], property: Property): Property[] {
  return situations.map((show) => ({ ...property, displayOptions: { show } }));
}

const clashHandling: Property = {
  name: 'clashHandling',
  displayName: 'Clash Handling',
  type: 'fixedCollection',
  default: {},
  options: [
    {
      name: 'values',
      displayName: 'Values',
      values: [
        choice('resolveClash', 'When Fields Clash', {
          preferLast: 'Prefer the Last Input',
          ...Object.fromEntries(
            Array.from({ length: MAX_INPUTS }, (_, index) => [`preferInput${index + 1}`, `Prefer Input ${index + 1}`]),
          ),
          addSuffix: 'Add the Input Number to Every Name',
        }),
        choice('mergeMode', 'Nested Fields', { deepMerge: 'Deep Merge', shallowMerge: 'Shallow Merge' }),
        flag('overrideEmpty', 'Never Replace a Value by Null or Empty Text'),
      ],
    },
  ],
};

const version1: Property[] = [
  selector(
    'mode',
    'Mode',
    {
      append: 'Append',
      keepKeyMatches: 'Keep Key Matches',
      removeKeyMatches: 'Remove Key Matches',
      mergeByKey: 'Merge by Key',
      mergeByIndex: 'Merge by Index',
      multiplex: 'Multiplex',
      passThrough: 'Pass Through',
      wait: 'Wait',
    },
    V1,
  ),
  choice('join', 'Join', { left: 'Left', inner: 'Inner', outer: 'Outer' }, { mode: ['mergeByIndex'] }),
  ...shownInAny([BY_KEY], { ...text('propertyName1', 'Key in Input 1'), required: true }),
  ...shownInAny([BY_KEY], { ...text('propertyName2', 'Key in Input 2'), required: true }),
  choice(
    'overwrite',
    'Overwrite',
    { always: 'Always', blank: 'If Blank', undefined: 'If Missing' },
    { mode: ['mergeByKey'] },
  ),
  choice('output', 'Output', INPUTS, { mode: ['passThrough'] }),
];

const MODES = { append: 'Append', combine: 'Combine', chooseBranch: 'Choose Branch' };

const version2: Property[] = [
  selector('mode', 'Mode', MODES, V2),
  selector(
    'combinationMode',
    'Combine By',
    { mergeByFields: 'Matching Fields', mergeByPosition: 'Position', multiplex: 'All Combinations' },
    { mode: ['combine'], ...V2 },
  ),
  choice('chooseBranchMode', 'Wait For', { waitForBoth: 'Both Inputs' }, { mode: ['chooseBranch'], ...V2 }),
  choice('output', 'Output', { ...INPUTS, empty: 'One Empty Item' }, { mode: ['chooseBranch'], ...V2 }),
];

const version3: Property[] = [
  selector('mode', 'Mode', { ...MODES, combineBySql: 'SQL Query' }, V3),
  selector(
    'combineBy',
    'Combine By',
    { combineByFields: 'Matching Fields', combineByPosition: 'Position', combineAll: 'All Combinations' },
    { mode: ['combine'], ...V3 },
  ),
  ...shownInAny([{ mode: ['append', 'chooseBranch', 'combineBySql'], ...V3 }, { combineBy: ['combineByPosition'] }], {
    name: 'numberInputs',
    displayName: 'Number of Inputs',
    type: 'number',
    default: 2,
    noDataExpression: true,
  }),
  ...shownInAny([{ mode: ['combineBySql'] }], { ...text('query', 'Query', DEFAULT_QUERY), evaluation: 'embedded' }),
  ...shownInAny(
    [{ mode: ['combineBySql'] }],
    collection('options', 'Options', [
      choice('emptyQueryResult', 'When No Row Is Found', { empty: 'No Items', success: 'One Item {success: true}' }),
      { ...text('queryParameters', 'Values for Each "?", with Commas Between Them'), evaluation: 'keepType' },
    ]),
  ),
  ...shownInAny([{ combineBy: ['combineByFields'] }], {
    ...flag('advanced', 'Fields to Match Have Different Names'),
    noDataExpression: true,
  }),
  fieldList('fieldsToMatchString', 'Fields to Match', { show: { advanced: [false] } }),
  choice('chooseBranchMode', 'Wait For', { waitForAll: 'All Inputs' }, { mode: ['chooseBranch'], ...V3 }),
  choice(
    'output',
    'Output',
    { specifiedInput: 'One Input', empty: 'One Empty Item' },
    { mode: ['chooseBranch'], ...V3 },
  ),
  {
    name: 'useDataOfInput',
    displayName: 'Use Data of Input',
    description: 'Counts from 1.',
    type: 'number',
    default: 1,
    displayOptions: { show: { output: ['specifiedInput'], ...V3 } },
  },
];

const combining: Property[] = [
  ...shownInAny([{ combinationMode: ['mergeByFields'] }, { advanced: [true] }], {
    name: 'mergeByFields',
    displayName: 'Fields to Match',
    type: 'fixedCollection',
    default: {},
    typeOptions: { multipleValues: true },
    options: [
      {
        name: 'values',
        displayName: 'Pair',
        values: [text('field1', 'Input 1 Field'), text('field2', 'Input 2 Field')],
      },
    ],
  }),
  ...shownInAny(
    BY_FIELDS,
    choice('joinMode', 'Output Type', {
      keepMatches: 'Keep Matches',
      keepNonMatches: 'Keep Non-Matches',
      keepEverything: 'Keep Everything',
      enrichInput1: 'Enrich Input 1',
      enrichInput2: 'Enrich Input 2',
    }),
  ),
  choice(
    'outputDataFrom',
    'Output Data From',
    { both: 'Both Inputs', ...INPUTS },
    { joinMode: ['keepMatches', 'keepNonMatches'] },
  ),
  {
    name: 'options',
    displayName: 'Options',
    type: 'collection',
    default: {},
    options: [
      clashHandling,
      ...shownInAny(BY_FIELDS, disableDotNotation),
      ...shownInAny(BY_FIELDS, flag('fuzzyCompare', 'Match a Value with the Text That Spells It')),
      ...shownInAny(BY_FIELDS, choice('multipleMatches', 'Multiple Matches', { all: 'All', first: 'First Only' })),
      ...shownInAny(BY_POSITION, flag('includeUnpaired', 'Include Unpaired Items')),
    ],
    displayOptions: { show: { mode: ['combine'] } },
  },
];

export const description: NodeDescription = {
  name: 'n8n-nodes-base.merge',
  displayName: 'Merge',
  description: 'Waits for several inputs, and appends, combines or chooses between their items.',
  version: [1, 2, 2.1, 3, 3.1, 3.2],
  properties: [...version1, ...version2, ...version3, ...combining],
};
