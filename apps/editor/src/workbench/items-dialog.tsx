import { isObject, type Item, messageOf, parseJson } from '@millrace/workflow';
import { type ReactNode, useState } from 'react';
import { CodeEditor } from '../code/code-editor.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';

function itemsIn(text: string): Item[] {
  let values: unknown[];
  try {
    values = [parseJson(text)].flat();
  } catch (error) {
    throw new Error(`That is not JSON: ${messageOf(error)}`);
  }
  if (!values.every(isObject)) throw new Error('Give an object for each item');
  return values.map((json) => ({ json }));
}

interface Props {
  title: string;
  action: string;
  items: Item[] | undefined;
  /** A name is asked for too. */
  named?: boolean;
  onSave: (items: Item[], name: string) => unknown;
}

/** Items, typed as a list of objects. */
export function ItemsDialog({ title, action, items = [{ json: {} }], named, onSave }: Props): ReactNode {
  const [text, setText] = useState(() =>
    JSON.stringify(
      items.map(({ json }) => json),
      null,
      2,
    ),
  );
  return (
    <Dialog title={title} wide>
      <Form action={action} onSubmit={({ name = '' }) => onSave(itemsIn(text), name.trim())}>
        {named && (
          <Field label="Name">
            <input name="name" maxLength={100} pattern=".*[^\s.].*" required autoComplete="off" />
          </Field>
        )}
        <CodeEditor label="Items" language="json" value={text} onChange={setText} />
      </Form>
    </Dialog>
  );
}
