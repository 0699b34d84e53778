import type { Json } from '@millrace/workflow';
import { ChevronDown, ChevronRight } from 'lucide-react';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { brief, number } from '../ui/format.ts';
import { copyText } from '../ui/transfer.tsx';
import { fieldAt, orderedKeys, type Path, startDrag, startsFolded, typeOf } from './fields.ts';

const PAGE = 100;
const DEEPEST_OPEN = 4;
const SIGNS: Record<string, string> = {
  string: 'Aa',
  number: '#',
  boolean: '✓',
  array: '[ ]',
  object: '{ }',
  null: '∅',
};

interface Props {
  /** The expression that gives the item. */
  root: string;
  value: Json;
  path?: Path;
}

/** Dragging it writes its expression, and pressing it copies that. */
export function FieldChip({ root, path = [], value }: Props): ReactNode {
  const field = fieldAt(root, path, value);
  const key = path.at(-1);
  return (
    <span
      role="button"
      tabIndex={0}
      className="field-chip"
      draggable
      title={`${field.type}: drag it to a parameter, or press it to copy its expression`}
      onDragStart={(event) => startDrag(event, field)}
      onClick={() => copyText(`{{ ${field.expression} }}`, 'the expression')}
      onKeyDown={({ key, currentTarget }) => key === 'Enter' && currentTarget.click()}
    >
      <span aria-hidden data-sign={SIGNS[typeOf(value)]} />
      {typeof key === 'number' ? `[${key}]` : key || '""'}
    </span>
  );
}

function Row({ root, value, path = [], folded }: Props & { folded: boolean }): ReactNode {
  const [open, setOpen] = useState(!folded);
  const hasFields = typeof value === 'object' && value !== null && Object.keys(value).length > 0;
  const Chevron = open ? ChevronDown : ChevronRight;
  return (
    <li>
      <div className="schema-row">
        {hasFields && (
          <button
            type="button"
            className="fold"
            aria-label={`Fields of ${path.at(-1)}`}
            aria-expanded={open}
            onClick={() => setOpen(!open)}
          >
            <Chevron aria-hidden />
          </button>
        )}
        <FieldChip root={root} path={path} value={value} />
        {!hasFields && <span className="clipped muted">{brief(value)}</span>}
      </div>
      {hasFields && open && <SchemaView root={root} value={value} path={path} />}
    </li>
  );
}

export function SchemaView({ root, value, path = [] }: Props): ReactNode {
  const [limit, setLimit] = useState(PAGE);
  const parent = value as Record<string | number, Json>;
  const keys = Array.isArray(value) ? [...value.keys()] : orderedKeys(parent);
  if (keys.length === 0) return <p className="muted padded">No fields</p>;
  return (
    <ul className="schema">
      {keys.slice(0, limit).map((key) => (
        <Row
          key={key}
          root={root}
          value={parent[key]!}
          path={[...path, key]}
          folded={startsFolded(parent, key) || path.length >= DEEPEST_OPEN}
        />
      ))}
      {keys.length > limit && (
        <li>
          <Button kind="quiet" onClick={() => setLimit(limit + PAGE)}>
            Show more of {number(keys.length)}
          </Button>
        </li>
      )}
    </ul>
  );
}
