// An action's line in the trace, with enough on it to check by eye: the row, the option and the kind of click.
import type { PageElement } from '../observer/model.js';
import { contextsOf, JOINER } from '../observer/row-context.js';
import type { OpOf } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { nameFor } from './page-state.js';
import type { TraceEntry } from './result.js';
import type { Action } from './step.js';
import type { StepContext } from './step-context.js';

const CLICK_COUNTS = ['', 'double', 'triple'];

function subjectOf({ op, element, dropOn }: OpResult): string {
  const fields: Record<string, unknown> = op;
  if (op.op === 'dialog') return op.accept === false ? 'dismiss' : 'accept';
  const name = element && nameFor(element);
  if (op.op === 'keys') return [op.key ?? op.keys?.join(' '), name].filter(Boolean).join(' in ');
  if (name) return dropOn ? `${name} to ${nameFor(dropOn)}` : name;
  return String(
    fields.url ??
      fields.device ??
      fields.viewport ??
      fields.text ??
      fields.dir ??
      fields.action ??
      fields.what ??
      fields.name ??
      fields.ms ??
      '',
  );
}

/** Such as "right click" or "Shift double click". Undefined for a plain click. */
function clickKindOf({ button, count = 1, modifiers = [] }: OpOf<'click'>): string | undefined {
  const words = [...modifiers, button !== 'left' && button, CLICK_COUNTS[count - 1]].filter(Boolean);
  return words.length ? `${words.join(' ')} click` : undefined;
}

/** The row of an unlabelled field in a table. Its context may hold only its column, which the trace gives as its name. */
function cellWordsOf(element: PageElement): string | undefined {
  const name = nameFor(element);
  // The text next to the field may be repeated at the start of `row`, ahead of the row's name.
  const row = element.row?.filter((piece, at, all) => piece !== name && (at > 0 || !all.includes(piece, 1)));
  const pieces = [contextsOf([{ name, row }])[0], element.context].flatMap((words) => words?.split(JOINER) ?? []);
  return [...new Set(pieces)].filter((piece) => piece && piece !== name).join(JOINER) || undefined;
}

/** The table gives a context only where names repeat. The trace gives one to the only Delete of a list too. */
function rowWordsOf(element: PageElement): string | undefined {
  if (!element.name && element.aliases?.length && element.columns) return cellWordsOf(element);
  if (element.context || !element.inRow) return element.context;
  const row = element.row?.filter((piece) => piece !== nameFor(element));
  return contextsOf([{ name: nameFor(element), row }])[0] || undefined;
}

export function entryOf(
  ctx: StepContext,
  decision: Action & Pick<TraceEntry, 'by' | 'confidence'>,
  result: OpResult,
): TraceEntry {
  const element = result.element ?? decision.element;
  // A `select` on a radio group may hold any of its radios, whose name would be mistaken for the chosen option.
  const isGroup = result.op.op === 'select' && element?.role === 'radio';
  const isAlready = result.unchanged && result.op.op !== 'scroll';
  const subject = (isGroup && (element.group ?? result.chosen?.[0])) || subjectOf({ ...result, element });
  const context = element && rowWordsOf(element);
  const clickKind = result.op.op === 'click' ? clickKindOf(result.op) : undefined;
  return ctx.entry({
    op: result.op.op,
    ref: element?.ref,
    subject,
    context: context === subject ? undefined : context,
    outcome: result.failure ? 'failed' : isAlready ? 'already_done' : 'ok',
    detail: [clickKind, result.detail].filter(Boolean).join('; ') || undefined,
    failure: result.failure,
    by: decision.by,
    confidence: decision.confidence,
    pageMs: result.ms,
    output: result.output,
    file: result.file,
    notices: result.notices,
  });
}
