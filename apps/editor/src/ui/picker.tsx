import { Fragment, type KeyboardEvent, type ReactNode, useEffect, useId, useState } from 'react';
import { useClose } from './dialog.tsx';
import { attempt } from './toasts.tsx';

const MOST_SHOWN = 200;

export interface Option {
  label: string;
  about?: string;
  icon?: ReactNode;
  /** Options with one heading stand together. */
  heading?: string;
  pick: () => unknown;
}

interface Props {
  label: string;
  options: Option[];
  initial?: string;
  /** Enter was pressed, and nothing matches this text. */
  onNothing?: (text: string) => void;
}

function matching(options: Option[], text: string): Option[] {
  const wanted = text.trim().toLowerCase();
  if (!wanted) return options;
  const rank = ({ label, about = '' }: Option): number => {
    const name = label.toLowerCase();
    const fits = [name === wanted, name.startsWith(wanted), name.split(/\W/).includes(wanted), name.includes(wanted)];
    const hasWords = (given: string): boolean => wanted.split(/\s+/).every((word) => given.includes(word));
    return [...fits, hasWords(name), hasWords(`${name} ${about.toLowerCase()}`)].indexOf(true);
  };
  return options.filter((option) => rank(option) >= 0).sort((a, b) => rank(a) - rank(b));
}

/** A search box over a list, in a dialog that closes when one is picked. */
export function Picker({ label, options, initial = '', onNothing }: Props): ReactNode {
  const id = useId();
  const close = useClose();
  const [text, setText] = useState(initial);
  const [active, setActive] = useState(0);
  const found = matching(options, text).slice(0, MOST_SHOWN);
  useEffect(() => void document.getElementById(`${id}-${active}`)?.scrollIntoView({ block: 'nearest' }), [id, active]);

  function pick(option: Option): void {
    close?.();
    attempt(option.pick);
  }
  function onKeyDown(event: KeyboardEvent): void {
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    if (!step && event.key !== 'Enter') return;
    event.preventDefault();
    if (step) setActive((active + step + found.length) % (found.length || 1));
    else if (found[active]) pick(found[active]);
    else onNothing?.(text);
  }
  return (
    <div className="picker">
      <input
        role="combobox"
        aria-label={label}
        aria-expanded={found.length > 0}
        aria-controls={id}
        aria-activedescendant={found[active] && `${id}-${active}`}
        placeholder={label}
        autoFocus
        value={text}
        onKeyDown={onKeyDown}
        onChange={({ target }) => {
          setText(target.value);
          setActive(0);
        }}
      />
      <div id={id} role="listbox" aria-label="Matches" tabIndex={0} hidden={found.length === 0} onKeyDown={onKeyDown}>
        {found.map((option, index) => (
          <Fragment key={index}>
            {!text && option.heading !== found[index - 1]?.heading && <small aria-hidden>{option.heading}</small>}
            <div id={`${id}-${index}`} role="option" aria-selected={index === active} onClick={() => pick(option)}>
              {option.icon}
              <strong>{option.label}</strong>
              <span className="muted clipped">{option.about}</span>
            </div>
          </Fragment>
        ))}
      </div>
      {found.length === 0 && (
        <p className="muted padded">Nothing matches.{onNothing && text && ' Press Enter to ask the service.'}</p>
      )}
    </div>
  );
}
