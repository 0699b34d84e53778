import {
  Draft,
  fieldNames,
  forEachItem,
  isObject,
  type Item,
  type JsonObject,
  lastPartOf,
  type NodeType,
  readField,
} from '@millrace/node-kit';
import { assign, assignmentsOf } from './assign.ts';
import { description, type SetParameters } from './description.ts';

/** Types that ask for a conversion which is not made here. Any other unknown type leaves its value as it is. */
const REFUSED_TYPES = /^(?:binary|dateTime|time|url|jwt)$/i;

export const set: NodeType<SetParameters> = {
  description,
  traits: (parameters) => ({ problems: problemsOf(parameters) }),
  run(context) {
    const output: Item[] = [];
    return forEachItem(context, [output], ({ json, binary }, parameters, pairedItem) => {
      const draft = keptFields(json, parameters);
      assign(draft, parameters, context.version);
      const keeps = binary && keepsFiles(parameters, context.version);
      output.push(keeps ? { json: draft.json, binary, pairedItem } : { json: draft.json, pairedItem });
    });
  },
};

function keptFields(json: JsonObject, parameters: SetParameters): Draft {
  const { dotNotation = true } = parameters.options;
  const include = parameters.keepOnlySet || parameters.includeOtherFields === false ? 'none' : parameters.include;
  const draft = new Draft(include === 'none' || include === 'selected' ? undefined : json, dotNotation);
  if (include === 'except') {
    for (const name of fieldNames(parameters.excludeFields)) draft.remove(name);
  } else if (include === 'selected') {
    for (const name of fieldNames(parameters.includeFields)) {
      const value = readField(json, name, dotNotation);
      if (value !== undefined) draft.set(dotNotation ? lastPartOf(name) : name, value);
    }
  }
  return draft;
}

function keepsFiles({ keepOnlySet, includeOtherFields, options }: SetParameters, version: number): boolean {
  if (version < 3) return !keepOnlySet;
  return version < 3.4 ? options.includeBinary === true : includeOtherFields === true && !options.stripBinary;
}

function problemsOf(parameters: SetParameters): string[] {
  if (parameters.assignments === undefined) return [];
  const assignments: unknown = isObject(parameters.assignments) && assignmentsOf(parameters);
  if (!Array.isArray(assignments) || !assignments.every(isObject)) {
    return ['The parameter "assignments.assignments" must be a list of fields'];
  }
  return assignments.flatMap(({ name, type }) =>
    typeof type === 'string' && REFUSED_TYPES.test(type)
      ? [`The field ${JSON.stringify(name)} has the type "${type}", which is not supported`]
      : [],
  );
}
