import type { FrameDocument } from '../../../browser/frames/frame-document.js';
import { Failure } from '../../../core/failure.js';
import { clockForms, writeMoments } from '../../../observer/moments.js';
import type { DatePlan } from '../../../observer/page/input/kinds/date.js';
import type { OpContext } from '../../op-context.js';
import { Calendar } from './calendar.js';
import { writeText } from './text.js';
import { readBack, type Typing, type Writer, type Written } from './writer.js';

async function read(ctx: OpContext, document: FrameDocument, { id, moments }: DatePlan): Promise<Written> {
  const ids = await document.call(ctx.deadline, 'endsOfDate', id, moments.length);
  return readBack(ctx, document, { kind: 'date', ids, typed: writeMoments(moments) });
}

async function pickAll(ctx: OpContext, document: FrameDocument, plan: DatePlan, calendar: Calendar): Promise<Written> {
  try {
    for (const moment of plan.moments) {
      if (!(await calendar.open(moment.date ?? '')))
        throw new Failure(
          'readonly',
          'the field takes no typing, and opened no calendar with such a date',
          'Click what unlocks it or sets it',
        );
      await calendar.pick(moment);
    }
    await calendar.confirm();
  } catch (error) {
    await calendar.close().catch(() => {});
    throw error;
  }
  await calendar.close();
  return read(ctx, document, plan);
}

interface Typed {
  reading: Written;
  hasPopup: boolean;
  /** The field says that it cannot read the text. */
  isInvalid: boolean;
  /** The calendar, if there is one, followed the text to a day that it offers. */
  isFollowed: boolean;
}

async function typeAll(
  ctx: OpContext,
  document: FrameDocument,
  { entries, moments, lacksTime }: DatePlan,
  typing: Typing,
  calendar: Calendar,
): Promise<Typed> {
  const typed: Typed = { reading: null, hasPopup: false, isInvalid: false, isFollowed: true };
  for (const [at, { field, text, kind }] of entries.entries()) {
    typed.reading = await writeText(ctx, document, field, { ...typing, text }, kind);
    const { isOpen, isInvalid = false, cell, monthsAway = 0 } = await calendar.awaitOpening(moments[at]?.date);
    if (isInvalid && lacksTime && !isOpen)
      throw new Failure('not_applied', 'the field does not accept a day without a time', 'Give the time too');
    typed.hasPopup ||= isOpen;
    typed.isInvalid ||= isInvalid && isOpen;
    typed.isFollowed &&= monthsAway === 0 && !cell?.isClosed;
    if (!typed.reading || typed.isInvalid || (typed.reading.verdict === 'different' && !isOpen)) break;
    if (isOpen && typed.isFollowed) await calendar.confirm();
  }
  return typed;
}

/** The plan with its times written in other usual ways, for a field that takes only its own. */
function inOtherForms(plan: DatePlan): DatePlan[] {
  const { entries, moments } = plan;
  if (entries.length !== moments.length || !moments.every(({ time }) => time)) return [];
  const forms = moments.map(({ date, time = '' }) =>
    clockForms(time).map((clock) => [date, clock].filter(Boolean).join(' ')),
  );
  return (forms[0] ?? [])
    .map((_, form) => ({
      ...plan,
      entries: entries.map((entry, end) => ({ ...entry, text: forms[end]?.[form] ?? '' })),
    }))
    .filter((other) => other.entries[0]?.text !== entries[0]?.text);
}

export const date: Writer<DatePlan> = {
  async write(ctx, document, plan, typing) {
    const { id, entries, moments } = plan;
    const calendar = new Calendar(ctx, { document, id });
    await document.call(ctx.deadline, 'markBeforePopup');
    if (!entries.length) return pickAll(ctx, document, plan, calendar);

    let committed: Written = null;
    for (const form of [plan, ...inOtherForms(plan)]) {
      const { reading, hasPopup, isInvalid, isFollowed } = await typeAll(ctx, document, form, typing, calendar);
      const isPlain = form === plan && !hasPopup && (entries.length === 1 || reading?.verdict === 'different');
      if (!reading || isPlain) return reading;
      if (isInvalid) {
        // The field would stay marked as invalid, even once its calendar had given it a day.
        await writeText(ctx, document, { id, isMasked: false }, { ...typing, text: '' });
        committed = { verdict: 'different', value: '' };
        continue;
      }
      await calendar.close();
      committed = await read(ctx, document, plan);
      if (!committed || (committed.verdict !== 'different' && isFollowed)) return committed;
    }
    // The field may want another form of the date, or hold the text without having read it. Its calendar needs neither.
    const day = moments[0]?.date;
    if (day && (await calendar.open(day))) return pickAll(ctx, document, plan, calendar);
    await calendar.close();
    return committed;
  },
};
