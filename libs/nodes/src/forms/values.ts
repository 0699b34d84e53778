import { type BinaryFile, isLongInteger, type Json } from '@millrace/node-kit';
import { DateTime } from 'luxon';
import { acceptedTypes, type Field, labelOf, limitOf, takesSeveral } from './fields.ts';

const EMAIL = /^[^\s@]+@[^\s@]+$/;
const NUMBER = /^[+-]?(?:\d+(?:\.\d*)?|\.\d+)(?:e[+-]?\d+)?$/i;

const dateOf = (text: string): DateTime => DateTime.fromFormat(text, 'yyyy-MM-dd', { zone: 'utc', locale: 'en-US' });

/** What is wrong with a field's answer, as a sentence that names the field. */
export function problemOf(field: Field, values: string[], uploads: BinaryFile[]): string | undefined {
  if (field.fieldType === 'html' || field.fieldType === 'hiddenField') return undefined;
  const given = values.filter((value) => value.trim() !== '');
  const isBlank = (field.fieldType === 'file' ? uploads : given).length === 0;
  const fault = isBlank ? field.requiredField && 'is required' : faultOf(field, given, uploads);
  return fault ? `“${labelOf(field)}” ${fault}` : undefined;
}

function faultOf(field: Field, values: string[], uploads: BinaryFile[]): string | false {
  if (field.fieldType === 'file') return faultOfFiles(field, uploads);
  if (values.length > 1 && !takesSeveral(field)) return 'takes only one answer';
  const text = values[0]!.trim();
  switch (field.fieldType) {
    case 'email':
      return !EMAIL.test(text) && 'must be an email address';
    case 'number':
      return !(NUMBER.test(text) && Number.isFinite(Number(text))) && 'must be a number';
    case 'date':
      return !dateOf(text).isValid && 'must be a date such as 2030-01-31';
    case 'dropdown':
    case 'checkbox':
    case 'radio':
      return faultOfChoices(field, new Set(values));
    default:
      return false;
  }
}

function faultOfChoices(field: Field, chosen: Set<string>): string | false {
  if (!chosen.isSubsetOf(new Set(field.fieldOptions))) return 'must be among the choices that are offered';
  const limit = limitOf(field);
  return (
    limit !== undefined &&
    (chosen.size < limit.least || chosen.size > limit.most) &&
    `needs ${limit.wording} of its choices`
  );
}

function faultOfFiles(field: Field, uploads: BinaryFile[]): string | false {
  if (uploads.length > 1 && !field.multipleFiles) return 'takes only one file';
  const types = acceptedTypes(field);
  const isAccepted = ({ fileName = '', mimeType }: BinaryFile): boolean =>
    types.some(
      (type) => fileName.toLowerCase().endsWith(type) || type === mimeType || type === mimeType.replace(/\/.*/, '/*'),
    );
  return types.length > 0 && !uploads.every(isAccepted) && `takes only ${types.join(', ')} files`;
}

/** What a field other than a file gives the item, for an answer that has no problem. */
export function valueOf(field: Field, values: string[]): Json {
  if (takesSeveral(field)) return [...new Set(values)];
  const [value] = values;
  const text = value?.trim();
  switch (field.fieldType) {
    case 'html':
      return field.html;
    case 'hiddenField':
      return value ?? field.fieldValue;
    case 'number':
      if (isLongInteger(text)) return text;
      return text ? Number(text) : null;
    case 'date':
      // A date has no minutes, and forms write the month as `mm`.
      return text && field.formatDate ? dateOf(text).toFormat(field.formatDate.replaceAll('m', 'M')) : (text ?? null);
    case 'text':
    case 'email':
      return text ?? null;
    default:
      return value ?? null;
  }
}

/** What a field holds at first: what the URL's query says under its name or label, else its default. */
export function initialValues(field: Field, query: URLSearchParams): string[] {
  const text = query.get(field.key) ?? query.get(field.fieldLabel) ?? (field.fieldValue || field.defaultValue);
  return takesSeveral(field) ? [text, ...text.split(',').map((choice) => choice.trim())] : [text];
}
