import { z } from 'zod';

const DEFAULT_LIMIT = 100;
const LARGEST_LIMIT = 250;
const CURSOR_MARK = 'after:';

export const flag = z.stringbool().default(false);

/** A list in a query: `a,b`, or the parameter given several times. */
export const commaList = z
  .union([z.string(), z.array(z.string())])
  .transform((given) => [given].flat().flatMap((text) => text.split(',').map((each) => each.trim())));

export const pageQuery = z.object({
  limit: z.coerce
    .number()
    .int()
    .min(1)
    .transform((limit) => Math.min(limit, LARGEST_LIMIT))
    .default(DEFAULT_LIMIT),
  /** Parsed into the id at which the page before ended. */
  cursor: z
    .string()
    .transform((cursor) => Buffer.from(cursor, 'base64url').toString())
    .refine((text) => text.startsWith(CURSOR_MARK), 'Expected the nextCursor of the page before')
    .transform((text) => text.slice(CURSOR_MARK.length))
    .optional(),
});

export type PageQuery = z.infer<typeof pageQuery>;

export interface Page<View> {
  data: View[];
  nextCursor: string | null;
}

export function cursorAfter(id: string): string {
  return Buffer.from(CURSOR_MARK + id).toString('base64url');
}

/** Reads no further than it takes to know whether there is another page. */
export async function pageOf<T extends { id: string }, View>(
  entries: AsyncIterable<T>,
  limit: number,
  view: (entry: T) => View | Promise<View>,
): Promise<Page<View>> {
  const taken: T[] = [];
  let nextCursor: string | null = null;
  for await (const entry of entries) {
    if (taken.length === limit) {
      nextCursor = cursorAfter(taken.at(-1)!.id);
      break;
    }
    taken.push(entry);
  }
  return { data: await Promise.all(taken.map(async (entry) => view(entry))), nextCursor };
}
