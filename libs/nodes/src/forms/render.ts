import { randomUUID } from 'node:crypto';
import { attributes, type Fragment, type Html, markup, pageReply, type Reply } from '@millrace/node-kit';
import { acceptedTypes, type Field, labelOf, limitOf, takesSeveral } from './fields.ts';
import type { Form } from './form.ts';
import { loadSanitiser } from './sanitise.ts';

/** The hidden field that tells one showing of a form from another. */
export const SHOWING = 'showing';

/** What a form shows in its fields. */
export interface Filling {
  valuesOf(field: Field): string[];
  problems?: Map<Field, string>;
}

/** `action` is where it posts to, when that is not its own URL. */
export async function formPage(form: Form, filling: Filling, action?: string): Promise<Reply> {
  const sanitise = await loadSanitiser();
  const { problems = new Map<Field, string>() } = filling;
  const title = form.title || 'Form';
  const fields = form.fields.map((field) =>
    field.fieldType === 'html'
      ? markup`<div class="field">${sanitise(field.html)}</div>`
      : fieldOf(field, filling.valuesOf(field), problems.get(field)),
  );
  return pageReply(problems.size > 0 ? 422 : 200, {
    title,
    name: problems.size > 0 ? `Not sent: ${title}` : title,
    css: form.css,
    description: form.description && sanitise(form.description),
    content: markup`${problems.size > 0 && summaryOf(problems)}
<form method="post" enctype="multipart/form-data"${attributes({ action })}>
<input type="hidden" name="${SHOWING}" value="${randomUUID()}">
${fields}
<button class="button">${form.buttonLabel || 'Submit'}</button>
</form>`,
  });
}

function summaryOf(problems: Map<Field, string>): Html {
  const lines = [...problems].map(([{ id }, problem]) => markup`<li><a href="#${id}">${problem}</a></li>`);
  return markup`<div class="problems" role="alert" tabindex="-1" autofocus>
<h2>The form was not sent</h2><ul>${lines}</ul></div>`;
}

function fieldOf(field: Field, values: string[], problem: string | undefined): Html {
  const { id, fieldType, requiredField } = field;
  if (fieldType === 'hiddenField') return markup`<input type="hidden" name="${id}" value="${values[0]}">`;
  const label = markup`${labelOf(field)}${requiredField && markup` <span class="required">(required)</span>`}`;
  const hint = hintOf(field);
  const notes = markup`<div id="${id}-notes">${hint && markup`<p class="hint">${hint}</p>`}${
    problem && markup`<p class="problem">${problem}</p>`
  }</div>`;
  if (fieldType === 'radio' || takesSeveral(field)) {
    return markup`<fieldset class="field" id="${id}" aria-describedby="${id}-notes">
<legend class="label">${label}</legend>${notes}${choicesOf(field, values)}</fieldset>`;
  }
  const shared = attributes({
    class: 'control',
    id,
    name: id,
    required: requiredField,
    'aria-describedby': `${id}-notes`,
    'aria-invalid': problem && 'true',
  });
  return markup`<div class="field"><label class="label" for="${id}">${label}</label>${notes}${controlOf(field, shared, values[0])}</div>`;
}

function hintOf(field: Field): string | undefined {
  const limit = limitOf(field);
  const types = acceptedTypes(field);
  return limit ? `Choose ${limit.wording}.` : types.length > 0 ? `Accepts ${types.join(', ')}` : undefined;
}

function choicesOf({ id, fieldType, fieldOptions, requiredField }: Field, values: string[]): Fragment {
  const type = fieldType === 'radio' ? 'radio' : 'checkbox';
  const chosen = new Set(values);
  return fieldOptions.map((value) => {
    const state = attributes({ checked: chosen.has(value), required: requiredField && type === 'radio' });
    return markup`<label class="choice"><input type="${type}" name="${id}" value="${value}"${state}>${value}</label>`;
  });
}

function controlOf(field: Field, shared: Html, value: string | undefined): Html {
  const { fieldType: type, placeholder } = field;
  switch (type) {
    case 'textarea':
      // A browser drops the first line break in the element.
      return markup`<textarea rows="4"${shared}${attributes({ placeholder })}>\n${value}</textarea>`;
    case 'dropdown': {
      const options = field.fieldOptions.map(
        (option) => markup`<option value="${option}"${attributes({ selected: option === value })}>${option}</option>`,
      );
      return markup`<select${shared}><option value="">${placeholder || 'Choose…'}</option>${options}</select>`;
    }
    case 'file':
      return markup`<input${shared}${attributes({ type, multiple: field.multipleFiles, accept: acceptedTypes(field).join() })}>`;
    default: {
      const own = { type, placeholder, value: type !== 'password' && value, step: type === 'number' && 'any' };
      return markup`<input${shared}${attributes(own)}>`;
    }
  }
}
