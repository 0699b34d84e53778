import type { Completion, CompletionContext, CompletionResult } from '@codemirror/autocomplete';
import { EXTENSIONS_ON } from '@millrace/expressions/names';
import { isObject } from '@millrace/workflow';
import { accessor, orderedKeys, quoted, typeOf } from '../data/fields.ts';

/** What completion may ask of the node that is being edited. */
export interface Surroundings {
  earlierNodes: () => string[];
  /** The value of an expression without its braces, on the present input. */
  valueOf: (expression: string) => Promise<unknown>;
}

type Kind = keyof typeof EXTENSIONS_ON;

const options = (type: string, labels: string): Completion[] => labels.split(' ').map((label) => ({ label, type }));

const VARIABLES = options(
  'variable',
  '$json $binary $input $vars $now $today $itemIndex $runIndex $prevNode $workflow $execution $if $ifEmpty $jmespath',
);
const READERS = options('method', 'item first() last() all()');
const METHODS: Partial<Record<Kind, Completion[]>> = {
  string: options('method', 'length includes startsWith endsWith split slice trim replace toLowerCase toUpperCase'),
  array: options('method', 'length map filter find some every includes join slice'),
  number: options('method', 'toFixed toString'),
  date: options(
    'method',
    'year month day weekday hour minute startOf endOf diff setZone toFormat toISO toISODate toMillis',
  ),
};
/** A preview gives a date as text, so one is known by how it is made. */
const IS_DATE = /^\$(now|today)$|\.toDate(Time)?\(\)$/;

function methodsOf(kind: Kind): Completion[] {
  const own = METHODS[kind] ?? [];
  const extensions = [...EXTENSIONS_ON[kind], ...EXTENSIONS_ON.any].filter(
    (name) => !own.some(({ label }) => label === name),
  );
  return [...own, ...extensions.map((label) => ({ label, type: 'function', boost: -50 }))];
}

const STRING = String.raw`(?:'(?:\\.|[^'\\])*'|"(?:\\.|[^"\\])*")`;
/** A path up to its last dot. Its only calls are those that read items, so evaluating it does nothing. */
const PATH = new RegExp(
  String.raw`(\$(?:\w+|\(${STRING}\))(?:\??\.\w+(?:\(\))?|\[(?:\d+|${STRING})\])*)\??\.([\w$]*)$`,
);
const READS_ITEMS = new RegExp(String.raw`^\$(input|\(${STRING}\))$`);

function fieldsOf(value: unknown): Completion[] {
  if (value === undefined || value === null) return [];
  if (!isObject(value)) return methodsOf(typeOf(value) as Kind);
  const fields = orderedKeys(value).map((key, index): Completion => {
    const text = accessor(key);
    return {
      label: key,
      type: 'property',
      detail: typeOf(value[key]),
      boost: Math.max(0, 99 - index),
      apply: (view, _completion, from, to) =>
        view.dispatch({ changes: { from: from - 1, to, insert: text }, selection: { anchor: from - 1 + text.length } }),
    };
  });
  return [...fields, ...methodsOf('object')];
}

/** A preview cuts a large value short, and gives it as text. Of such a value, only its fields and their types are asked for. */
async function outlineOf(base: string, { valueOf }: Surroundings): Promise<unknown> {
  const value = await valueOf(base);
  if (typeof value !== 'string' || !/^[[{].*…$/s.test(value)) return value;
  const emptied = "Array.isArray(v) ? [] : typeof v === 'string' ? '' : v && typeof v === 'object' ? {} : v";
  return value.startsWith('[')
    ? []
    : valueOf(`Object.fromEntries(Object.entries(${base}).slice(0, 200).map(([k, v]) => [k, ${emptied}]))`);
}

async function membersOf(base: string, around: Surroundings): Promise<Completion[]> {
  if (READS_ITEMS.test(base)) return READERS;
  if (IS_DATE.test(base)) return methodsOf('date');
  return fieldsOf(await outlineOf(base, around).catch(() => undefined));
}

export async function complete(context: CompletionContext, around: Surroundings): Promise<CompletionResult | null> {
  const line = context.state.doc.lineAt(context.pos);
  const before = line.text.slice(0, context.pos - line.from).slice(-300);
  const [, base, begun = ''] = PATH.exec(before) ?? [];
  if (base) return { from: context.pos - begun.length, options: await membersOf(base, around), validFor: /^[\w$]*$/ };
  const variable = context.matchBefore(/\$\w*(\(['"]?[^'")]*)?/);
  if (!variable && !context.explicit) return null;
  const nodes = around.earlierNodes().map((name) => ({ label: `$(${quoted(name)})`, type: 'class', detail: 'node' }));
  return {
    from: variable?.from ?? context.pos,
    options: [{ ...VARIABLES[0]!, boost: 10 }, ...VARIABLES.slice(1), ...nodes],
  };
}
