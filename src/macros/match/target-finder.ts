// Searches the live page for a saved target, and waits for the target to appear.

import { poll } from '../../core/poll.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Within } from '../../observer/grades.js';
import { gradeWithin, matchElement } from '../../observer/matcher.js';
import type { Description, Match, PageElement } from '../../observer/model.js';
import { selectorIn } from '../../observer/naming/selectors.js';
import { contextsOf } from '../../observer/row-context.js';
import type { LoopRows } from '../../runner/loop-rows.js';
import type { ElementFinder, StepEnv } from '../../runner/step.js';
import { fill } from '../../runner/values.js';
import type { SavedTarget } from '../file/macro.js';
import { descriptionIn } from './described.js';
import { LearnedFrom } from './learned-from.js';
import { rowNamesOf } from './named-text.js';
import { rolesLike, TargetMatcher } from './target-matcher.js';
import { stableWords, withoutAmounts } from './volatile-text.js';

const FIRST_BATCH = 24;

export interface FinderOptions {
  /** Refuse a changed count or date in a name. */
  exactNames?: boolean;
  /** The target belongs to a loop's first step. The loop ends when the target is gone, so its absence is expected. */
  leadsLoop?: boolean;
  /** The target is often absent, and the run goes on without it. */
  isOptional?: boolean;
  /** The step that the target was learned from. It is checked only for a target that has no `named`. */
  learnedFor?: string;
}

/** The words from around a target that a person would add to its name. */
export function placeWordsOf(target: SavedTarget): string | undefined {
  const { named, context, described, within = described?.within, section } = target;
  const row = [context ?? []].flat().join(' · ') || rowNamesOf(target).join(' · ');
  return row || within || section || named?.find((each) => each.in === 'section')?.text;
}

/** Adds the row's text even to a candidate that has no twin, so that a caller can tell it from the recorded control. */
function withContext(element: PageElement): PageElement {
  return { ...element, context: element.context || contextsOf([element])[0] || undefined };
}

/** Finds a macro's target on the page as it is when the step runs. */
export class TargetFinder implements ElementFinder {
  readonly description: Description;
  /** The ref of the control that the last `find` settled on, without help from a model or the caller. */
  found: string | undefined;
  /** The runner calls `find` again before it gives up, and the second call need not wait again. */
  #hasWaited = false;
  readonly #learnedFrom: LearnedFrom | undefined;

  constructor(
    readonly target: SavedTarget,
    readonly options: FinderOptions = {},
  ) {
    const { learnedFor } = options;
    this.#learnedFrom = learnedFor && !target.named ? new LearnedFrom(target, learnedFor) : undefined;
    this.description = {
      label: target.name,
      roles: target.role && rolesLike(target.role),
      within: placeWordsOf(target) ?? target.near?.[0],
    };
  }

  async find(env: StepEnv, rows?: LoopRows): Promise<Match> {
    const isExpectedGone = this.options.leadsLoop && (env.round ?? 1) > 1;
    const usualMs = this.options.isOptional ? TIMEOUTS.optionalMacroTarget : TIMEOUTS.macroTarget;
    const timeoutMs = isExpectedGone ? TIMEOUTS.macroLoopControl : usualMs;
    const match = await poll(() => this.findOnce(env, rows), {
      deadline: env.deadline,
      timeoutMs: this.#hasWaited ? 0 : timeoutMs,
      stillMs: TIMEOUTS.idlePage,
      nextChange: (limit) => env.driver.nextChange(limit),
      isAtRest: () => env.driver.isAtRest(env.deadline),
      until: ({ kind }) => kind !== 'none',
    });
    this.#hasWaited = match.kind === 'none';
    this.found = match.kind === 'one' ? match.element.ref : undefined;
    if (match.kind === 'one') return match;
    const mayBeGone = this.options.isOptional || this.options.leadsLoop;
    const candidates = match.candidates.length || mayBeGone ? match.candidates : await this.#standIns(env);
    return { ...match, candidates: candidates.map(withContext) };
  }

  /** For when no control has the target's name: the controls with a similar role that stand in the target's place. */
  async #standIns({ driver, deadline, values }: StepEnv): Promise<PageElement[]> {
    const { roles, within } = this.description;
    if (!roles) return [];
    const elements = await driver.candidates({ label: '', roles, within: within && fill(within, values) }, deadline);
    return new TargetMatcher(this.target, values).standIns(elements);
  }

  async findOnce(env: StepEnv, rows?: LoopRows): Promise<Match> {
    const { driver, deadline, values } = env;
    const { described = selectorIn(this.target.name) ? {} : undefined } = this.target;
    if (described) {
      const plainText = this.target.role === 'clickable';
      return driver.lookUp(descriptionIn(this.target, described, values), deadline, { waitMs: 0, plainText });
    }
    const name = fill(this.target.name, values);
    const matcher = new TargetMatcher(this.target, values, this.options.exactNames, this.#learnedFrom);
    const elements = await this.#candidates(name, env);
    const match = matcher.pick(elements, rows);
    if (match.kind === 'one')
      return (await this.#hasMoved(match.element, env)) ? { kind: 'none', candidates: [match.element] } : match;
    if (match.kind !== 'none' || !name) return match;
    if (this.target.role === 'combobox') {
      // jev-ultrafast-mcp named an unlabelled select by its options, so a search by that name cannot find it.
      const unnamed = matcher.pick(await driver.candidates({ label: '', roles: ['combobox'] }, deadline));
      return unnamed.kind === 'none' ? match : unnamed;
    }
    if (this.target.role !== 'clickable') return match;
    const place = placeWordsOf(this.target);
    // Plain text and drop areas are not controls, so `candidates` leaves them out and only `lookUp` finds them.
    const plain = await driver.lookUp({ label: name, within: place && fill(place, values) }, deadline, {
      waitMs: 0,
      plainText: true,
    });
    return plain.kind === 'one' && matcher.fits(plain.element) ? plain : match;
  }

  /** Whether the step named a position, as in "the last Edit", at which the saved control no longer stands. */
  async #hasMoved(element: PageElement, { driver, deadline, values }: StepEnv): Promise<boolean> {
    const { nth, within } = this.#learnedFrom?.naming ?? {};
    if (!nth) return false;
    const description = { label: element.name, roles: [element.role], within: within && fill(within, values) };
    const equals = (await driver.candidates(description, deadline)).filter(
      (other) => other.name === element.name && matchElement(description, [other]).kind === 'one',
    );
    return equals.at(nth > 0 ? nth - 1 : -1)?.ref !== element.ref;
  }

  /**
   * The controls that may be the target. Controls in rows with the saved title are listed first, so a small batch is
   * usually enough, even in a long list. All candidates are fetched only if such rows fill the whole batch.
   */
  async #candidates(name: string, { driver, deadline, values }: StepEnv): Promise<PageElement[]> {
    const { roles, within } = this.description;
    const label = /\d/.test(name) ? stableWords(name) : name;
    const [named] = rowNamesOf(this.target);
    const [lead = within] = [this.target.context ?? []].flat();
    const title = named ? fill(named, values) : lead && stableWords(withoutAmounts(fill(lead, values)));
    const batch = await driver.candidates({ label, roles, within: title }, deadline, FIRST_BATCH);
    const reachesPast = title && batch.some((element) => gradeWithin(title, element) === Within.none);
    if (batch.length < FIRST_BATCH || reachesPast) return batch;
    return driver.candidates({ label, roles, within: within && fill(within, values) }, deadline);
  }
}
