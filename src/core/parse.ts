import type { z } from 'zod';
import { Failure } from './failure.js';
import { clip } from './text.js';

const ISSUES_SHOWN = 4;

/** Parses input from outside, or throws `invalid_request` with each fault and its place. */
export function parseInput<Schema extends z.ZodType>(
  schema: Schema,
  input: unknown,
  subject: string,
  next: string,
): z.output<Schema> {
  const parsed = schema.safeParse(input, {
    // Compiling a schema costs more than the few parses of it that follow.
    jitless: true,
    error: (issue) => (issue.code === 'invalid_type' && issue.input === undefined ? 'is missing' : undefined),
  });
  if (parsed.success) return parsed.data;
  const faults = parsed.error.issues
    .slice(0, ISSUES_SHOWN)
    .map(({ path, message }) => clip(path.length ? `${path.join('.')}: ${message}` : message, 300));
  throw new Failure('invalid_request', `${subject}: ${faults.join('; ')}`, next);
}
