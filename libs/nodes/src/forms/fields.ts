import { choice, flag, NodeError, number, type Property, rows, shownWhen, text } from '@millrace/node-kit';
import { z } from 'zod';

const TYPES = [
  'text',
  'textarea',
  'number',
  'email',
  'password',
  'date',
  'dropdown',
  'checkbox',
  'radio',
  'file',
  'hiddenField',
  'html',
] as const;
const LIMITS = ['unlimited', 'exact', 'range'] as const;

const words = z.union([z.string(), z.number().transform(String)]);
const options = z.array(z.union([words, z.object({ option: words }).transform(({ option }) => option)]));

/** Reads the editor's rows, and fields that are given as JSON. */
const fieldSchema = z.strictObject({
  fieldType: z.enum(TYPES).default('text'),
  fieldLabel: words.default(''),
  fieldName: words.default(''),
  elementName: words.default(''),
  placeholder: words.default(''),
  defaultValue: words.default(''),
  fieldValue: words.default(''),
  html: z.string().default(''),
  requiredField: z.boolean().default(false),
  fieldOptions: z
    .union([options, z.object({ values: options.default([]) }).transform(({ values }) => values)])
    .default([]),
  multiselect: z.boolean().default(false),
  limitSelection: z.enum(LIMITS).default('unlimited'),
  numberOfSelections: z.number().default(1),
  minSelections: z.number().default(0),
  maxSelections: z.number().default(1),
  multipleFiles: z.boolean().default(true),
  acceptFileTypes: z.string().default(''),
  formatDate: z.string().default(''),
});

export type Field = z.infer<typeof fieldSchema> & {
  /** Its name in the request. */
  id: string;
  /** Its name in the item. Empty for HTML that gives no value. */
  key: string;
};

const forTypes = (types: Field['fieldType'][], properties: Property[]): Property[] =>
  shownWhen({ fieldType: types }, properties);

export const fieldsProperty = rows('formFields', 'Fields', 'values', [
  choice('fieldType', 'Type', TYPES),
  text('fieldLabel', 'Label'),
  { ...text('fieldName', 'Name'), description: 'The key in the item, for a hidden field and from version 2.4.' },
  text('placeholder', 'Placeholder'),
  text('defaultValue', 'Default'),
  flag('requiredField', 'Required'),
  ...forTypes(['hiddenField'], [text('fieldValue', 'Value')]),
  ...forTypes(['html'], [text('elementName', 'Name'), { ...text('html', 'HTML'), evaluation: 'embedded' }]),
  ...forTypes(
    ['dropdown', 'checkbox', 'radio'],
    [rows('fieldOptions', 'Choices', 'values', [text('option', 'Choice')])],
  ),
  ...forTypes(['dropdown'], [flag('multiselect', 'Several choices')]),
  ...forTypes(['checkbox'], [choice('limitSelection', 'How many', LIMITS)]),
  ...shownWhen({ limitSelection: ['exact'] }, [number('numberOfSelections', 'Exactly', 1)]),
  ...shownWhen({ limitSelection: ['range'] }, [
    number('minSelections', 'At least'),
    number('maxSelections', 'At most', 1),
  ]),
  ...forTypes(['file'], [flag('multipleFiles', 'Several files', true), text('acceptFileTypes', 'File types')]),
  ...forTypes(['date'], [text('formatDate', 'Date format')]),
]);

/** Throws `NodeError` for a list that makes no form. */
export function readFields(given: unknown, version: number): Field[] {
  const { data, error } = z.array(fieldSchema).safeParse(given ?? []);
  if (error) {
    const { path, message } = error.issues[0]!;
    const [at, property] = path;
    const place = at === undefined ? 'The list of fields' : `Field ${Number(at) + 1}`;
    throw new NodeError(`${place} of the form is not valid${property ? ` in "${String(property)}"` : ''}: ${message}`);
  }
  return data.map((field, at) => ({ ...field, id: `field-${at}`, key: keyOf(field, version) }));
}

function keyOf(
  { fieldType, fieldLabel, fieldName, elementName }: z.infer<typeof fieldSchema>,
  version: number,
): string {
  if (fieldType === 'html') return elementName;
  return fieldType === 'hiddenField' || version >= 2.4 ? fieldName || fieldLabel : fieldLabel || fieldName;
}

export function labelOf({ fieldLabel, key }: Field): string {
  return fieldLabel || key;
}

export function takesSeveral({ fieldType, multiselect }: Field): boolean {
  return fieldType === 'checkbox' || (fieldType === 'dropdown' && multiselect);
}

/** How many choices a field takes, when it has a limit. */
export function limitOf(field: Field): { least: number; most: number; wording: string } | undefined {
  const { limitSelection, numberOfSelections: exact, minSelections: least, maxSelections: most } = field;
  if (limitSelection === 'exact') return { least: exact, most: exact, wording: `exactly ${exact}` };
  return limitSelection === 'range' ? { least, most, wording: `from ${least} to ${most}` } : undefined;
}

/** Such as `.pdf` and `image/*`. Empty when any file will do. */
export function acceptedTypes({ acceptFileTypes }: Field): string[] {
  const types = acceptFileTypes
    .toLowerCase()
    .split(/[\s,;]+/)
    .filter(Boolean);
  if (types.some((type) => /^[*./]+$/.test(type))) return [];
  return types.map((type) => (type.includes('/') ? type : `.${type.replace(/^\*?\.?/, '')}`));
}
