import type { z } from 'zod';

const MOST_PROBLEMS = 100;

export interface Problem {
  path: string;
  message: string;
  /** The name of the node at fault. */
  node?: string;
}

/** A refusal of the API. Clients may rely on `code`; `message` is for people. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly code: string,
    message: string,
    readonly errors: Problem[] = [],
  ) {
    super(message);
  }

  /** Many clients show only the message, so it names every problem too. */
  static listing(status: number, code: string, summary: string, all: Problem[]): ApiError {
    const problems = all.slice(0, MOST_PROBLEMS);
    const lines = problems.map(({ node, path, message }) =>
      [node ? `"${node}"` : path, message].filter(Boolean).join(': '),
    );
    if (all.length > problems.length) lines.push(`and ${all.length - problems.length} more`);
    return new ApiError(status, code, `${summary}: ${lines.join('; ')}`, problems);
  }
}

export function notFound(kind: string, id: string): ApiError {
  return new ApiError(404, 'not_found', `There is no ${kind} with the id "${id}"`);
}

/** Gives the parsed value, or throws a 400. `at` is where the value stands in the request. */
export function parsed<T>(schema: z.ZodType<T>, value: unknown, at?: string): T {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(({ path, message }) => ({
    path: (at ? [at, ...path] : path).join('.'),
    message,
  }));
  throw ApiError.listing(400, 'invalid', 'The request is not valid', problems);
}
