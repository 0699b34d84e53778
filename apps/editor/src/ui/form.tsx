import { cloneElement, type ReactElement, type ReactNode, type SubmitEvent, useId, useState } from 'react';
import { Button } from './button.tsx';
import { Dialog, openDialog, useClose } from './dialog.tsx';
import { Failure } from './notice.tsx';

interface FormProps {
  /** The label of the button that submits. */
  action: string;
  danger?: boolean;
  disabled?: boolean;
  /** Gets the named controls' values. The dialog around the form closes when it succeeds. */
  onSubmit: (values: Record<string, string>) => unknown;
  /** More buttons. */
  beside?: ReactNode;
  children?: ReactNode;
}

export function Form({ action, danger, disabled, onSubmit, beside, children }: FormProps): ReactNode {
  const close = useClose();
  const [busy, setBusy] = useState(false);
  const [error, setError] = useState<unknown>();
  async function submit(event: SubmitEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    if (busy) return;
    setBusy(true);
    setError(undefined);
    try {
      await onSubmit(Object.fromEntries(new FormData(event.currentTarget)) as Record<string, string>);
      close?.();
    } catch (thrown) {
      setError(thrown);
    }
    setBusy(false);
  }
  return (
    <form className="stack" onSubmit={submit}>
      {children}
      <Failure error={error} />
      <footer>
        {beside}
        <span className="grow" />
        {close && <Button onClick={close}>Cancel</Button>}
        <Button type="submit" kind={danger ? 'danger' : 'primary'} disabled={disabled} aria-busy={busy}>
          {action}
        </Button>
      </footer>
    </form>
  );
}

/** Text between backticks is code. */
export function Hint({ text, id }: { text: string; id?: string }): ReactNode {
  return (
    <small id={id}>{text.split('`').map((part, index) => (index % 2 ? <code key={index}>{part}</code> : part))}</small>
  );
}

interface FieldProps {
  label: string;
  hint?: string;
  children: ReactElement<{ id?: string; 'aria-describedby'?: string }>;
}

export function Field({ label, hint, children }: FieldProps): ReactNode {
  const id = useId();
  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {cloneElement(children, { id, 'aria-describedby': hint ? `${id}-hint` : undefined })}
      {hint && <Hint id={`${id}-hint`} text={hint} />}
    </div>
  );
}

export function Check({ label, onChange, ...rest }: CheckProps): ReactNode {
  return (
    <label className="check">
      <input type="checkbox" onChange={onChange && ((event) => onChange(event.target.checked))} {...rest} />
      {label}
    </label>
  );
}

interface CheckProps {
  label: ReactNode;
  name?: string;
  checked?: boolean;
  defaultChecked?: boolean;
  disabled?: boolean;
  onChange?: (checked: boolean) => void;
}

/** Asks before something that cannot be undone. */
export function confirm(title: string, text: ReactNode, action: string, onConfirm: () => unknown): void {
  openDialog(
    <Dialog title={title}>
      <Form action={action} danger onSubmit={onConfirm}>
        <p>{text}</p>
      </Form>
    </Dialog>,
  );
}

/** Asks for one line of text. */
export function ask(
  title: string,
  label: string,
  initial: string,
  action: string,
  onAnswer: (text: string) => unknown,
): void {
  openDialog(
    <Dialog title={title}>
      <Form action={action} onSubmit={({ text }) => onAnswer(text!.trim())}>
        <Field label={label}>
          <input
            name="text"
            defaultValue={initial}
            pattern=".*\S.*"
            maxLength={128}
            required
            onFocus={({ target }) => target.select()}
          />
        </Field>
      </Form>
    </Dialog>,
  );
}
