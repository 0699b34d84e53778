import { type ReactNode, useState } from 'react';
import type { Listener } from '../api/types.ts';
import { Dialog } from '../ui/dialog.tsx';
import { Field, Form } from '../ui/form.tsx';
import { brief } from '../ui/format.ts';
import { Select } from '../ui/select.tsx';
import { toast } from '../ui/toasts.tsx';

/** The next request mostly differs little from the last. */
let last = { headers: 'content-type: application/json', body: '{\n  \n}' };

function headersIn(text: string): [string, string][] {
  return text
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => {
      const [, name, value] = /^\s*([\w-]+)\s*:\s*(.*)$/.exec(line) ?? [];
      if (!name) throw new Error(`"${line}" is no header. Write it as name: value`);
      return [name, value!.trim()];
    });
}

/** Calls a test URL from the browser, by the gateway that served this page. */
export function RequestDialog({ urls }: Pick<Listener, 'urls'>): ReactNode {
  const [method, setMethod] = useState(urls[0]!.method);
  const { pathname } = new URL(urls[0]!.url);
  const hasBody = method !== 'GET' && method !== 'HEAD';
  async function submit({ path = '', headers = '', body }: Record<string, string>): Promise<void> {
    last = { headers, body: body ?? last.body };
    const response = await fetch(path, {
      method,
      body,
      headers: headersIn(headers),
      credentials: 'omit',
      redirect: 'manual',
    });
    const answer = `${response.status || 'A redirect'} ${brief(await response.text(), 300)}`;
    const wasRefused = response.status >= 400 && !response.headers.has('x-millrace-execution-id');
    if (wasRefused) throw new Error(`The request was refused: ${answer}`);
    toast(`The webhook answered: ${answer}`);
  }
  return (
    <Dialog title="Send a request">
      <Form action="Send" onSubmit={submit}>
        <div className="row">
          <Select
            aria-label="Method"
            value={method}
            options={urls.map((each) => [each.method, each.method])}
            onChange={setMethod}
          />
          <input
            name="path"
            aria-label="Path and query"
            className="grow mono"
            defaultValue={pathname}
            pattern="/(webhook|form)-test/.*"
            required
          />
        </div>
        <Field label="Headers">
          <textarea name="headers" className="mono" rows={2} defaultValue={last.headers} spellCheck={false} />
        </Field>
        {hasBody && (
          <Field label="Body">
            <textarea
              name="body"
              className="mono"
              rows={9}
              defaultValue={last.body}
              spellCheck={false}
              data-autofocus
            />
          </Field>
        )}
      </Form>
    </Dialog>
  );
}
