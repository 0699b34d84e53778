import type { Item, JsonObject } from '@millrace/workflow';
import { type ReactNode, useState } from 'react';
import { Button } from '../ui/button.tsx';
import { brief, bytes, number } from '../ui/format.ts';
import { orderedKeys } from './fields.ts';
import { FieldChip } from './schema-view.tsx';

const MOST_COLUMNS = 40;
const LONGEST_JSON = 20_000;

export interface Numbered {
  index: number;
  item: Item;
}

export interface Choice {
  chosen: number | undefined;
  choose: (index: number | undefined) => void;
}

interface Props {
  items: Numbered[];
  choice?: Choice;
}

function ItemNumber({ index, choice }: { index: number; choice?: Choice }): ReactNode {
  if (!choice) return <span className="item-number">{number(index + 1)}</span>;
  const isChosen = choice.chosen === index;
  return (
    <button
      type="button"
      className="item-number"
      aria-pressed={isChosen}
      aria-label={`Item ${index + 1}: show where it came from`}
      title="Show where it came from"
      onClick={() => choice.choose(isChosen ? undefined : index)}
    >
      {number(index + 1)}
    </button>
  );
}

export function TableView({ items, choice, root, shape }: Props & { root: string; shape: JsonObject }): ReactNode {
  const keys = orderedKeys(shape);
  const columns = keys.slice(0, MOST_COLUMNS);
  return (
    <table className="items">
      <thead>
        <tr>
          <th>
            <span className="unseen">Item</span>
          </th>
          {columns.map((key) => (
            <th key={key}>
              <FieldChip root={root} path={[key]} value={shape[key]!} />
            </th>
          ))}
          {keys.length > columns.length && <th>{number(keys.length - columns.length)} more in JSON</th>}
        </tr>
      </thead>
      <tbody>
        {items.map(({ index, item: { json } }) => (
          <tr
            key={index}
            className={choice?.chosen === index ? 'chosen' : undefined}
            onClick={({ target }) => (target as Element).matches('td') && choice?.choose(index)}
          >
            <th scope="row">
              <ItemNumber index={index} choice={choice} />
            </th>
            {columns.map((key) => (
              <td key={key} className={typeof json[key] === 'string' ? undefined : 'mono'}>
                {Object.hasOwn(json, key) && brief(json[key])}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

export function JsonText({ json }: { json: JsonObject }): ReactNode {
  const [whole, setWhole] = useState(false);
  const text = JSON.stringify(Object.fromEntries(orderedKeys(json).map((key) => [key, json[key]])), null, 2);
  const isCut = !whole && text.length > LONGEST_JSON;
  return (
    <div className="grow">
      <pre>{isCut ? text.slice(0, LONGEST_JSON) : text}</pre>
      {isCut && <Button onClick={() => setWhole(true)}>Show all {bytes(text.length)}</Button>}
    </div>
  );
}

export function JsonView({ items, choice }: Props): ReactNode {
  return items.map(({ index, item }) => (
    <div key={index} className={choice?.chosen === index ? 'json-item chosen' : 'json-item'}>
      <ItemNumber index={index} choice={choice} />
      <JsonText json={item.json} />
    </div>
  ));
}
