import { poll } from '../../core/poll.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Within } from '../../observer/grades.js';
import { gradeWithin } from '../../observer/matcher.js';
import type { Description, Match, PageElement } from '../../observer/model.js';
import { contextsOf } from '../../observer/row-context.js';
import type { Finder, StepEnv } from '../../runner/step.js';
import { fill } from '../../runner/values.js';
import type { SavedTarget } from '../file/macro.js';
import { rolesLike, TargetMatcher } from './target-matcher.js';
import { stableWords, withoutAmounts } from './volatile-text.js';

const FEW = 24;

export interface FinderOptions {
  /** Refuse a changed count or date in a name. */
  exactNames?: boolean;
  /** The loop that it leads ends when it is gone, so its absence is expected. */
  leadsLoop?: boolean;
  /** It is often absent, and the run goes on without it. */
  isOptional?: boolean;
}

/** The words from around a target that a person would add to its name. */
export function placeWordsOf({ context, within, section }: SavedTarget): string | undefined {
  return [context ?? []].flat().join(' · ') || within || section;
}

/** A candidate that has no twin on the page is still told from the recorded control by its row. */
function withContext(element: PageElement): PageElement {
  return { ...element, context: element.context || contextsOf([element])[0] || undefined };
}

/** Finds a macro's target on the page as it is when the step's turn comes. */
export class TargetFinder implements Finder {
  readonly description: Description;
  /** The ref of the control that it last found by itself. */
  found: string | undefined;
  /** The runner asks again before it gives up, and one wait is enough. */
  #hasWaited = false;

  constructor(
    readonly target: SavedTarget,
    readonly options: FinderOptions = {},
  ) {
    this.description = {
      label: target.name,
      roles: target.role && rolesLike(target.role),
      within: placeWordsOf(target) ?? target.near?.[0],
    };
  }

  async find(context: StepEnv): Promise<Match> {
    const isExpectedGone = this.options.leadsLoop && (context.round ?? 1) > 1;
    const usualMs = this.options.isOptional ? TIMEOUTS.optionalMacroTarget : TIMEOUTS.macroTarget;
    const timeoutMs = isExpectedGone ? TIMEOUTS.macroLoopControl : usualMs;
    const match = await poll(() => this.look(context), {
      deadline: context.deadline,
      timeoutMs: this.#hasWaited ? 0 : timeoutMs,
      stillMs: TIMEOUTS.idlePage,
      nextChange: (limit) => context.driver.nextChange(limit),
      until: ({ kind }) => kind !== 'none',
    });
    this.#hasWaited = match.kind === 'none';
    this.found = match.kind === 'one' ? match.element.ref : undefined;
    if (match.kind === 'one') return match;
    const mayBeGone = this.options.isOptional || this.options.leadsLoop;
    const candidates = match.candidates.length || mayBeGone ? match.candidates : await this.#standIns(context);
    return { ...match, candidates: candidates.map(withContext) };
  }

  /** Where nothing is named like the target any more: the controls of its kind that stand where it stood. */
  async #standIns({ driver, deadline, values }: StepEnv): Promise<PageElement[]> {
    const { roles, within } = this.description;
    if (!roles) return [];
    const elements = await driver.candidates({ label: '', roles, within: within && fill(within, values) }, deadline);
    return new TargetMatcher(this.target, values).standIns(elements);
  }

  async look(context: StepEnv): Promise<Match> {
    const { driver, deadline, values } = context;
    const name = fill(this.target.name, values);
    const judge = new TargetMatcher(this.target, values, this.options.exactNames);
    const elements = await this.#candidates(name, context);
    const match = judge.pick(elements);
    if (match.kind !== 'none' || !name) return match;
    if (this.target.role === 'combobox') {
      // A select that goes by its options has no name to search for.
      const unnamed = judge.pick(await driver.candidates({ label: '', roles: ['combobox'] }, deadline));
      return unnamed.kind === 'none' ? match : unnamed;
    }
    if (this.target.role !== 'clickable') return match;
    const place = placeWordsOf(this.target);
    // Plain text and drop areas are not controls, and only a look-up considers them.
    const plain = await driver.lookUp({ label: name, within: place && fill(place, values) }, deadline, {
      waitMs: 0,
      plainText: true,
    });
    return plain.kind === 'one' && judge.fits(plain.element) ? plain : match;
  }

  /** In a long list, the controls beside the row's title come first, so a few of them usually settle it. */
  async #candidates(name: string, { driver, deadline, values }: StepEnv): Promise<PageElement[]> {
    const { roles, within } = this.description;
    const label = /\d/.test(name) ? stableWords(name) : name;
    const [lead = within] = [this.target.context ?? []].flat();
    const title = lead && stableWords(withoutAmounts(fill(lead, values)));
    const few = await driver.candidates({ label, roles, within: title }, deadline, FEW);
    const reachesPast = title && few.some((element) => gradeWithin(title, element) === Within.none);
    if (few.length < FEW || reachesPast) return few;
    return driver.candidates({ label, roles, within: within && fill(within, values) }, deadline);
  }
}
