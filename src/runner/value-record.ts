// The values that a run has set. Fields clamp, revert and clear one another, so the values are read again before
// anything that may send them, and at the end of the run.

import type { Deadline } from '../core/deadline.js';
import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { Driver } from '../driver/driver.js';
import type { FocusMove, KeptValue, ValueReading } from '../observer/kept-model.js';
import { CHECKABLE_ROLES } from '../observer/matcher.js';
import { isDropdown, type PageElement } from '../observer/model.js';
import type { Op } from '../ops/schema.js';
import type { OpResult } from '../ops/types.js';
import { doubtfulSubmitOf, type Emptying, emptyingOf, type PressedValue, sendsEmptied } from './emptied-values.js';
import { nameFor } from './page-state.js';
import type { TraceEntry } from './result.js';
import type { RunLog } from './run-log.js';
import type { Step } from './step.js';
import { isSubmit, removes, turnsPage, type ValueEffect, valueEffectOf } from './value-effects.js';

/** What this file needs of a `StepContext`. */
interface ValueContext {
  readonly driver: Driver;
  readonly deadline: Deadline;
  readonly step: Step;
  readonly run: { readonly log: RunLog; readonly isInStep: boolean };
  entry(facts: Partial<TraceEntry>): TraceEntry;
}

interface RecordedValue extends PressedValue {
  state?: boolean;
  /** The op that sets it again. Absent once that has been tried, and where no op is sure to give the same value. */
  putBack?: Op;
  /**
   * What the run has done since the value was last read. After `edited` or `given up`, a change is no fault. `pressed`
   * stands for an ordinary button, such as Swap or Add line, which may change the value but must not just empty it.
   */
  excuse?: 'edited' | 'pressed' | 'given up';
  /** A press emptied it. That stops the next submit, and nothing else. */
  emptiedBy?: Emptying;
  /** It was sent or given up, so its field may leave the page and come back empty. */
  isReleased?: boolean;
  /** The ref of the field that was last found in its place. */
  successor?: string;
  isLost?: boolean;
  /** It has been sent, so the end of the run does not ask for it. */
  wasSent?: boolean;
  /** It is in a field that the last press opened for it, and that a loss of the focus may close. */
  isInline?: boolean;
  /** Another field has been set since. */
  isFollowed?: boolean;
}

const LONGEST_BY_KEYS = 40;
const SELECTS_ALL = /^$|\b(?:all|every|none)\b/i;

function isFilter({ role, inSearch, name }: PageElement): boolean {
  return role === 'searchbox' || inSearch === true || /^(?:search|filter|find)\b/i.test(name);
}

function areSameGroup(a: PageElement, b: PageElement): boolean {
  const keyOf = ({ form, group, hints }: PageElement): string => JSON.stringify([form, hints?.fieldName ?? group]);
  return /radio/.test(a.role) && a.role === b.role && keyOf(a) === keyOf(b);
}

/** Whether setting `later` is meant to change `earlier`, as "Select all" changes the boxes under it. */
function overrides(later: PageElement, earlier: PageElement): boolean {
  if (!CHECKABLE_ROLES.includes(later.role)) return false;
  const areBoxes =
    CHECKABLE_ROLES.includes(earlier.role) && [later, earlier].some(({ name }) => SELECTS_ALL.test(name));
  return areBoxes || areSameGroup(later, earlier) || isFilter(earlier);
}

function valueSetBy(op: Op, element: PageElement, { chosen, atCaret }: OpResult): RecordedValue | undefined {
  if (op.op === 'type')
    return {
      element,
      putBack: atCaret || op.clear === false ? undefined : { op: 'type', text: op.text, slow: op.slow },
    };
  if (op.op === 'select') {
    const [label, other] = chosen ?? [];
    return { element, putBack: other === undefined ? { op: 'select', label } : { op: 'select', values: chosen } };
  }
  if (!CHECKABLE_ROLES.includes(element.role) || /menuitem/.test(element.role)) return undefined;
  const state = (op.op === 'toggle' ? op.state : undefined) ?? (element.role === 'radio' || !element.checked);
  // A plain click on a box is not read back, and asks for no state in particular.
  return { element, state, putBack: { op: 'toggle', state }, excuse: op.op === 'click' ? 'given up' : undefined };
}

export class ValueRecord {
  #values: RecordedValue[] = [];

  /** Comes before each action. Throws if the action may send a value that its field has lost. */
  async beforeAction(ctx: ValueContext, op: Op, element: PageElement | undefined): Promise<void> {
    const effect = valueEffectOf(op, element, ctx.step);
    const isDue = (value: RecordedValue): boolean =>
      !value.emptiedBy || sendsEmptied(value.emptiedBy, value.element, op, element);
    if (effect === 'sends') {
      await this.#confirm(ctx, this.#moveBefore(op, element), isDue);
    } else if (op.op === 'type' && op.submit) {
      await this.#confirm(
        ctx,
        { before: 'press', pressed: element?.ref },
        (value) => ![value.element.ref, value.successor].some((ref) => ref && ref === element?.ref) && isDue(value),
        element,
      );
    } else if (this.#needsReading(effect)) await this.#read(ctx);
  }

  /** The values that typing into `element` must leave as they are, if Enter is to follow. */
  besides(op: Op, element: PageElement | undefined): KeptValue[] | undefined {
    if (op.op !== 'type' || !op.submit) return undefined;
    return this.#values.filter(
      (value) => value.element.ref !== element?.ref && !value.wasSent && !value.isAway && !value.emptiedBy,
    );
  }

  /** Comes after each action, whether or not it succeeded. */
  afterAction(ctx: ValueContext, op: Op, result: OpResult): void {
    const { element, ok, sent } = result;
    if (!ok && !sent) return;
    const effect = valueEffectOf(op, element, ctx.step);
    if (effect === 'sets' && element) this.#noteSet(ctx, op, element, result);
    const last = this.#values.at(-1);
    const sends = effect === 'sends' || (op.op === 'type' && op.submit === true && ok);
    const isOrdinaryPress = sends && !isSubmit(op, element) && !result.requests?.some(({ isWrite }) => isWrite);
    const isPageTurn = turnsPage(element) && !result.requests?.some(({ isWrite }) => isWrite);
    const releases =
      effect === 'discards' || result.isNewPage || (sends && (removes(element) || !(isOrdinaryPress || isPageTurn)));
    const submit = sends && isSubmit(op, element) && !isPageTurn ? doubtfulSubmitOf(result) : undefined;
    for (const value of this.#values) {
      value.isReleased ||= releases || isFilter(value.element);
      if (sends && !isFilter(value.element)) value.submit = value.isLost ? undefined : submit;
      if (isOrdinaryPress && !value.isLost && !isFilter(value.element)) value.excuse ??= 'pressed';
      else if (effect === 'discards' || (sends && !value.isLost)) value.excuse = 'given up';
      else if (effect === 'edits' && !value.isLost) value.excuse ??= 'edited';
      else if (effect === 'picks' && value === last && (value.element.editable || isDropdown(value.element)))
        value.excuse ??= 'edited';
      else if (effect === 'picks') value.isFollowed = true;
      // Tab takes a suggestion, and a press on a dropdown starts another choice.
      const isReopened = op.op === 'keys' ? value === last : value.element.ref === element?.ref;
      if (effect === 'none' && isReopened && isDropdown(value.element)) value.excuse ??= 'edited';
      value.wasSent ||= sends && isSubmit(op, element);
    }
  }

  /** Throws if a value that was never sent is lost. Returns whether one had to be put back. */
  async atEnd(ctx: ValueContext): Promise<boolean> {
    const isDue = ({ wasSent, emptiedBy, isAway, excuse }: RecordedValue): boolean =>
      !wasSent && !emptiedBy && !isAway && excuse !== 'given up' && excuse !== 'pressed';
    const last = this.#values.at(-1);
    if (!last || !this.#values.some(isDue)) return false;
    const before = isFilter(last.element) ? 'end of search' : 'end';
    return this.#confirm(ctx, last.isInline ? undefined : { before }, isDue);
  }

  /** An excuse holds only for what changed while it stood, so the values are read whenever one begins or ends. */
  #needsReading(effect: ValueEffect): boolean {
    if (effect === 'edits') return this.#values.some(({ excuse, isLost }) => !excuse && !isLost);
    return (effect === 'sets' || effect === 'picks') && this.#values.some(({ excuse }) => excuse);
  }

  #moveBefore(op: Op, element: PageElement | undefined): FocusMove | undefined {
    if (this.#values.at(-1)?.isInline) return undefined;
    if (op.op !== 'keys') return { before: 'press', pressed: element?.ref };
    const first = op.key ?? op.keys?.[0] ?? '';
    if (/^tab$/i.test(first)) return { before: 'end' };
    return /^(?:enter|return)$/i.test(first) ? { before: 'enter', pressed: element?.ref } : undefined;
  }

  #noteSet(ctx: ValueContext, op: Op, element: PageElement, result: OpResult): void {
    const at = this.#values.findIndex((value) => [value.element.ref, value.successor].includes(element.ref));
    const wipedBy = this.#values[at]?.emptiedBy;
    for (const [index, value] of this.#values.entries()) {
      value.isFollowed = true;
      // Setting a field again, such as the language being edited, may bring other contents to the fields set since.
      if ((at >= 0 && index > at && !result.unchanged && op.op !== 'type') || overrides(element, value.element))
        value.excuse = 'given up';
      // To fill in again what a submit cleared is to begin the next entry, which may leave other fields out.
      if (typeof wipedBy === 'object' && !wipedBy.hasFailed && value.emptiedBy === wipedBy) value.excuse = 'given up';
      // To tick a box again could undo the tick that cleared it.
      if (value.state !== undefined && CHECKABLE_ROLES.includes(element.role)) value.putBack = undefined;
    }
    if (at >= 0) this.#values.splice(at, 1);
    const value = result.ok ? valueSetBy(op, element, result) : undefined;
    if (!value) return;
    const previous = ctx.run.log.history.findLast((past) => past.result !== result && past.result.sent)?.result;
    const wasOpened =
      previous && /^(?:click|keys|select)$/.test(previous.op.op) && previous.element?.ref !== element.ref;
    const isTabbedTo = previous?.op.op === 'keys' && valueEffectOf(previous.op, undefined, ctx.step) === 'none';
    value.isInline =
      element.focused && wasOpened && !isTabbedTo && previous.url === previous.fromUrl && !element.inDialog;
    this.#values.push(value);
  }

  /** Reads the values, forgets those that are gone or were changed on purpose, and gives the lost ones. */
  async #read(ctx: ValueContext, move?: FocusMove): Promise<Map<RecordedValue, ValueReading>> {
    const values = this.#values;
    const lost = new Map<RecordedValue, ValueReading>();
    if (!values.length) return lost;
    const kept = values.map(({ element, state, excuse }) => ({ element, state, adopts: excuse === 'edited' }));
    const { readings, afterLeaving = readings } = await ctx.driver.readValues(kept, move, ctx.deadline);
    const wasTaken = readings.some(({ isEchoed }) => isEchoed);
    this.#values = values.filter((value, at) => {
      const [first, last] = [readings[at], afterLeaving[at]];
      if (!first || !last) return false;
      if (last.state === 'gone') {
        if (value.isReleased || wasTaken || last.isEchoed) return false;
        Object.assign(value, { isAway: true, excuse: undefined, putBack: undefined });
        // A field that came back empty is still empty behind another tab.
        if (value.emptiedBy === 'return') lost.set(value, last);
        return true;
      }
      const isReplaced = last.successor !== undefined && values.some(({ element }) => element.ref === last.successor);
      const emptiedBy = emptyingOf(value, value.excuse === 'pressed', first, readings);
      if (emptiedBy && !(value.isLost && value.excuse))
        Object.assign(value, { excuse: undefined, putBack: undefined, emptiedBy });
      else if (value.isAway) value.excuse = 'pressed';
      Object.assign(value, { isAway: false, submit: undefined, successor: last.successor });
      const isRedrawn = first.successor !== undefined && value.excuse !== 'pressed';
      if (isReplaced || (value.excuse && (first.state !== 'holds' || isRedrawn))) return false;
      // The field has been edited, so the first text is not the one to put back.
      if (first.state === 'holds' && first.value !== undefined) value.putBack = undefined;
      value.excuse = undefined;
      value.isLost = last.state === 'lost';
      if (!value.isLost) value.emptiedBy = undefined;
      if (value.isLost) lost.set(value, last);
      return true;
    });
    return lost;
  }

  /** Returns whether a value had to be put back. `about` is a field that is about to be set. */
  async #confirm(
    ctx: ValueContext,
    move: FocusMove | undefined,
    isDue: (value: RecordedValue) => boolean,
    about?: PageElement,
  ): Promise<boolean> {
    for (let hasPutBack = false; ; hasPutBack = true) {
      const isAlone = about && this.#values.at(-1)?.element.ref === about.ref;
      const lost = [...(await this.#read(ctx, isAlone ? undefined : move))].filter(([value]) => isDue(value));
      if (!lost.length) return hasPutBack;
      // Enter would go to the field that was put back, and not to the one that had the focus.
      const focus = move?.before === 'press' ? undefined : await this.#focusedField(ctx);
      for (const [value, reading] of lost) if (!(await this.#putBack(ctx, value, reading))) throw lossOf(ctx, lost);
      if (focus) await ctx.driver.run({ op: 'keys', key: 'Shift' }, { deadline: ctx.deadline, element: focus });
    }
  }

  async #focusedField(ctx: ValueContext): Promise<PageElement | undefined> {
    return (await ctx.driver.observe({}, ctx.deadline)).elements.find(({ focused }) => focused);
  }

  /** A field that changed the value by itself would do so again, unless it took nothing and waits for real keys. */
  async #putBack(ctx: ValueContext, value: RecordedValue, reading: ValueReading): Promise<boolean> {
    const { isReverted, isEchoed, successor } = reading;
    const { putBack, isFollowed, element } = value;
    value.putBack = undefined;
    // A field that emptied itself may have sent its text, so only one that is back at an earlier value is retyped.
    const tookNothing = isReverted && reading.value && putBack?.op === 'type' && !putBack.slow;
    if (!putBack || isEchoed || !(isFollowed || tookNothing)) return false;
    const byKeys =
      putBack.op === 'type' &&
      isReverted &&
      (putBack.text?.length ?? 0) <= LONGEST_BY_KEYS &&
      !putBack.text?.includes('\n');
    const options = {
      deadline: ctx.deadline,
      element: { ...element, ref: successor ?? element.ref },
      exactOption: true,
    };
    const result = await ctx.driver.run(byKeys ? { ...putBack, slow: true } : putBack, options);
    ctx.run.log.noteOp(ctx, result);
    if (!result.ok) return false;
    value.element = options.element;
    const { op, ms: pageMs, notices } = result;
    const detail = 'set again, since the page had changed it';
    ctx.run.log.add(
      ctx.entry({ op: op.op, ref: options.element.ref, subject: nameFor(element), detail, pageMs, notices }),
    );
    return true;
  }
}

function lossOf(ctx: ValueContext, lost: [RecordedValue, ValueReading][]): Failure {
  const fields = lost.map(([{ element, state }, { value = '' }]) => {
    const holds = state !== undefined ? `is ${value}` : value ? `holds ${quote(value, 120)}` : 'is empty';
    return `${quote(nameFor(element))} ${holds}`;
  });
  const outcome = ctx.run.isInStep ? ', so this step was not done' : '';
  const cause = `the page did not keep what was set: ${fields.join(', and ')}${outcome}`;
  return new Failure('not_applied', cause, 'Resume with steps that first set it to a value that the page keeps');
}
