/** What a node's expressions gave: one column for each expression, one row for each item. */
export type Columns = unknown[][];

/** A parameter's value with holes for its expressions. Parts without a hole are built once and shared. */
export interface Tree {
  /** With each expression as its text. */
  typed: unknown;
  fill?: (columns: Columns, row: number) => unknown;
}

export function listTree(entries: Tree[]): Tree {
  const typed = entries.map((entry) => entry.typed);
  if (!entries.some(({ fill }) => fill)) return { typed };
  return {
    typed,
    fill: (columns, row) => entries.map((entry) => (entry.fill ? entry.fill(columns, row) : entry.typed)),
  };
}

export function objectTree(entries: [string, Tree][]): Tree {
  const typed = Object.fromEntries(entries.map(([key, entry]) => [key, entry.typed]));
  const holes = entries.flatMap(([key, { fill }]) => (fill ? [{ key, fill }] : []));
  if (holes.length === 0) return { typed };
  return {
    typed,
    fill: (columns, row) => {
      const filled = { ...typed };
      for (const { key, fill } of holes) filled[key] = fill(columns, row);
      return filled;
    },
  };
}
