// What the browsing tools and the library take. Each shape feeds both validation and the advertised schema.
// A description is sent to every client, and costs it tokens. `manual` words go into the reference only.
import * as z from 'zod';
import { CHECK_INPUT } from '../assertions/schema.js';
import { flag, givenFields, label, listOf, numberBetween, oneOf, ref, textUpTo } from '../core/fields.js';
import { LIMITS } from '../core/limits.js';
import { parseFields } from '../core/usage.js';
import { OP_INPUT, OPS } from '../ops/schema.js';

export const session = textUpTo(100).optional().meta({ manual: 'Each session has its own tabs (`default`)' });
export const url = textUpTo(LIMITS.urlCharacters);
export const domains = listOf(label, 1000);
export const checks = listOf(CHECK_INPUT, LIMITS.checksPerCall).meta({
  manual: '[Checks](#checks) that must all hold',
});

export const storage = url
  .optional()
  .meta({ manual: 'A [saved sign-in](sign-ins.md) to start from; implies `isolated`' });

export const OPEN_REQUEST = {
  url: url.optional().meta({ manual: 'The address to load' }),
  session,
  hint: label.optional().describe('What you came for; its controls are always listed'),
  allow_domains: domains.optional().describe('Keep this session on these hosts'),
  isolated: flag.optional().describe('Own cookies'),
  storage,
  headed: flag.optional().describe('Show the window, e.g. for a sign-in'),
  target_id: label.optional().describe('Adopt an existing tab'),
};

export const OBSERVE_REQUEST = {
  session,
  mode: oneOf(['auto', 'full', 'delta'])
    .optional()
    .meta({ manual: 'The whole table or what changed; `auto`, the default, chooses' }),
  include_text: flag.optional().meta({ manual: 'Add the page’s visible text (true)' }),
  include_json: flag.optional().meta({ manual: 'Add the rows as JSON' }),
  find: label.optional().describe('Controls and text with these words, page-wide'),
  within: ref.optional().describe('Ref: only its scroller, dialog, form or row'),
  read: oneOf(['text', 'markdown', 'links', 'tables', 'html']).optional().meta({
    manual: 'Return this of the whole page, in place of the table; `markdown` is [its main content](rows.md#articles)',
  }),
  selector: label.optional().describe('CSS, narrows read'),
  offset: numberBetween(0, 1e9).optional().meta({ manual: 'Where to go on, as the last reply gave it' }),
  text_limit: numberBetween(0, LIMITS.textLimit)
    .optional()
    .meta({ manual: 'Characters of text; it may exceed the reply’s cap' }),
};

export const ACT_REQUEST = {
  ops: listOf(OP_INPUT, LIMITS.opsPerCall).meta({ manual: 'The [ops](#ops), in order' }),
  session,
  dry_run: flag.optional().meta({ manual: 'Find each element and run the guards, but send nothing' }),
  stop_on_error: flag.optional().meta({ manual: 'Leave out the ops after one that fails (true)' }),
  observe_after: flag.optional().meta({ manual: 'End the reply with what changed (true)' }),
};

export const ASSERT_REQUEST = {
  checks,
  session,
  timeout_ms: numberBetween(0, LIMITS.waitMs).optional().describe('Wait for them to hold'),
};

export const TABS_REQUEST = {
  action: OPS.tab.fields.action.optional().meta({ manual: 'What to do (`list`)' }),
  target_id: OPS.tab.fields.target_id.optional().meta({ manual: 'The tab’s id, whole or as the list prints it' }),
  index: OPS.tab.fields.index.optional().meta({ manual: 'Or its number in the list' }),
  url: url.optional().meta({ manual: 'The address for a new tab' }),
  session,
};

export const CLOSE_REQUEST = {
  session,
  shutdown_browser: flag.optional().meta({ manual: 'Also close a launched browser that no other client uses' }),
};

export type RequestOf<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** Throws `invalid_request` on a field that is malformed, missing or unknown. */
export function parseRequest<Shape extends z.ZodRawShape>(
  shape: Shape,
  input: unknown,
  subject: string,
  example?: object,
): RequestOf<Shape> {
  const fields = givenFields(input ?? {}) ?? input;
  return parseFields(z.strictObject(shape), fields, subject, { name: 'It', fields: Object.keys(shape), example });
}
