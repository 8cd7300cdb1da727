// What the browsing tools and the library take. Each shape feeds both validation and the advertised schema.
import { z } from 'zod';
import { CHECK_INPUT } from '../assertions/schema.js';
import { flag, givenFields, label, listOf, numberBetween, oneOf, ref, textUpTo } from '../core/fields.js';
import { LIMITS } from '../core/limits.js';
import { parseInput } from '../core/parse.js';
import { OP_INPUT, OPS } from '../ops/schema.js';

export const session = textUpTo(100).optional();
export const url = textUpTo(LIMITS.urlCharacters);
export const domains = listOf(label, 1000);
export const checks = listOf(CHECK_INPUT, LIMITS.checksPerCall);

export const OPEN_REQUEST = {
  url: url.optional(),
  session,
  hint: label.optional().describe('What you came for; matching controls are listed even past the row cap'),
  allow_domains: domains.optional().describe('Keep this session on these hosts'),
  isolated: flag.optional().describe('Own cookies'),
  headed: flag.optional().describe('Show the window, e.g. for the user to sign in'),
  target_id: label.optional().describe('Adopt an existing tab'),
};

export const OBSERVE_REQUEST = {
  session,
  mode: oneOf(['auto', 'full', 'delta']).optional(),
  include_text: flag.optional(),
  include_json: flag.optional(),
  find: label.optional().describe('Controls and text with these words, anywhere on the page'),
  within: ref.optional().describe('Ref: only its scroller, dialog, form or row'),
  read: oneOf(['text', 'links', 'tables', 'html']).optional(),
  selector: label.optional().describe('CSS, narrows read'),
  offset: numberBetween(0, 1e9).optional(),
  text_limit: numberBetween(0, LIMITS.textLimit).optional(),
};

export const ACT_REQUEST = {
  ops: listOf(OP_INPUT, LIMITS.opsPerCall),
  session,
  dry_run: flag.optional(),
  stop_on_error: flag.optional(),
  observe_after: flag.optional(),
};

export const ASSERT_REQUEST = {
  checks,
  session,
  timeout_ms: numberBetween(0, LIMITS.waitMs).optional().describe('Wait for them to hold'),
};

export const TABS_REQUEST = { ...z.object(OPS.tab.fields).partial().shape, session };

export const CLOSE_REQUEST = { session, shutdown_browser: flag.optional() };

export type RequestOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** Throws `invalid_request` on a field that is malformed, missing or unknown. */
export function parseRequest<Shape extends z.ZodRawShape>(
  shape: Shape,
  input: unknown,
  subject: string,
): RequestOf<Shape> {
  const fields = givenFields(input ?? {}) ?? input;
  return parseInput(z.strictObject(shape), fields, subject, `It takes: ${Object.keys(shape).join(', ')}`);
}
