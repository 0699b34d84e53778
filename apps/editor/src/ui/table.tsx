import type { ReactNode } from 'react';

export interface Column<T> {
  title: string;
  cell: (row: T) => ReactNode;
  /** `number` aligns right, `main` takes the room that is left, and `actions` has no visible title. */
  kind?: 'number' | 'main' | 'actions';
}

interface Props<T> {
  label: string;
  rows: readonly T[];
  keyOf: (row: T) => string;
  columns: (Column<T> | false)[];
}

export function Table<T>({ label, rows, keyOf, columns }: Props<T>): ReactNode {
  const shown = columns.filter((column) => !!column);
  return (
    <div className="table-frame">
      <table aria-label={label}>
        <thead>
          <tr>
            {shown.map(({ title, kind }) => (
              <th key={title} className={kind}>
                <span className={kind === 'actions' ? 'unseen' : undefined}>{title}</span>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row) => (
            <tr key={keyOf(row)}>
              {shown.map(({ title, kind, cell }) => (
                <td key={title} className={kind}>
                  {cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </div>
  );
}
