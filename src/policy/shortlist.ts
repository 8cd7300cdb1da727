// Chooses which of an operation's targets the first request shows, on a page that has too many.

import type { PageElement } from '../observer/model.js';
import type { Situation } from '../runner/decider.js';
import type { Action } from '../runner/step.js';
import { unsentEdits } from '../runner/unsent-edits.js';
import { parseUrl } from '../safety/hosts.js';
import { type ChoiceOption, ChoiceQuestion, wireTextOf } from './choice-question.js';
import { bestForEachWord, mostRelevant, sharedWords } from './relevance.js';
import type { RequestBatch } from './request-batch.js';
import { type TargetBudget, takeWithin } from './tokens.js';

type Target = ChoiceOption<Action>;

/** A control that a page has this many times belongs to the rows of a list. */
const FEWEST_OF_A_KIND = 6;
const MOST_LABEL_WORDS = 6;
const SENDERS_SHOWN = 4;
/** The buttons of an editor's toolbar. */
const FORMATS =
  /\b(?:bold|italic|underlin|strike|head(?:ing|line)|(?:bullet|numbered|ordered)(?:ed)? list|indent|align|monospace|emoji|smiley)/i;
/** How many of the targets that have one word of the goal are shown for that word. */
const PER_WORD = 3;
/** More new controls than this are a new view, and not a menu that has opened. */
const MOST_FRESH = 40;

/** Equal for the controls that a list repeats in each row. */
const kindOf = (element: PageElement): string => `${element.role} ${element.name || (element.aliases?.[0] ?? '')}`;

/** A row of data, such as a message in an inbox, is in a table or has all its cells for a name. */
const isRecord = ({ columns, name }: PageElement): boolean =>
  columns !== undefined || name.split(' ').length > MOST_LABEL_WORDS;

function kindsOf(targets: readonly Target[]): Map<string, number> {
  const counts = new Map<string, number>();
  for (const element of new Set(targets.flatMap(({ item }) => item.element ?? [])))
    counts.set(kindOf(element), (counts.get(kindOf(element)) ?? 0) + 1);
  return counts;
}

/** What the run is in the middle of: what its last actions brought up, and the form that it has begun. */
function refsAtHand({ history, page }: Situation): Set<string | undefined> {
  const fresh = history
    .slice(-2)
    .flatMap(({ delta }) => (delta && delta.added.length <= MOST_FRESH ? delta.added : []));
  const senders = unsentEdits(history, page).flatMap((edit) => edit.senders.slice(0, SENDERS_SHOWN));
  return new Set([...fresh.map(({ ref }) => ref), ...senders.map(({ element }) => element?.ref)]);
}

/** Targets that seldom advance a goal that does not name them. */
function minorOf(targets: readonly Target[], { page }: Situation): Set<Target> {
  const kinds = kindsOf(targets);
  const host = parseUrl(page.url)?.host;
  const longestTo = new Map<string, PageElement>();
  const leadsAway = ({ href }: PageElement): boolean => href !== undefined && !href.includes('#') && href !== page.url;
  for (const { element } of targets.map(({ item }) => item)) {
    if (!element?.href || !leadsAway(element)) continue;
    if (element.name.length > (longestTo.get(element.href)?.name.length ?? -1)) longestTo.set(element.href, element);
  }
  const isMinor = (element: PageElement): boolean =>
    (kinds.get(kindOf(element)) ?? 0) >= FEWEST_OF_A_KIND ||
    (element.role === 'link' && element.sections?.includes('footer') === true) ||
    (element.href?.startsWith('http') === true && parseUrl(element.href)?.host !== host) ||
    (leadsAway(element) && element.inRow === true && longestTo.get(element.href ?? '') !== element) ||
    (element.role === 'button' && FORMATS.test(element.name)) ||
    (element.offscreen === true && element.name !== '' && !/\p{L}\p{L}|\p{Lo}|^\d+$/u.test(element.name));
  return new Set(targets.filter(({ item }) => item.element && isMinor(item.element)));
}

/**
 * Shows every target if all fit `budget.usual`. Otherwise it shows, within `budget.most`, what the goal names, what is
 * at hand, and the page's other controls. Minor targets get only what is left of `budget.usual`.
 */
export function shortlist(
  { describer, situation, maxOptions }: RequestBatch,
  instructions: string,
  targets: readonly Target[],
  budget: TargetBudget,
): ChoiceQuestion<Action> {
  const fitting = (some: readonly Target[], tokens: number): Target[] =>
    takeWithin(some.slice(0, maxOptions), tokens, wireTextOf);
  if (fitting(targets, budget.usual).length === targets.length) return new ChoiceQuestion(instructions, targets);
  const byRank = targets.toSorted((a, b) => a.rank - b.rank);
  const ranked = mostRelevant(describer.wanted, byRank, ({ words }) => words);
  const [atHand, minor] = [refsAtHand(situation), minorOf(targets, situation)];
  const isAtHand = ({ item: { element } }: Target): boolean => atHand.has(element?.ref) || element?.inDialog === true;
  const major = ranked.filter((target) => !minor.has(target));
  const named = (some: Target[], most: number): Target[] =>
    bestForEachWord(describer.wanted, some, ({ words }) => words, most);
  const first = new Set([
    ...named(ranked, 1),
    ...major.filter(isAtHand),
    ...named(ranked, PER_WORD),
    ...named(major, PER_WORD),
    ...major.filter(({ item: { element } }) => element?.submits),
    ...major.filter(({ item: { element } }) => !element || !isRecord(element)),
    ...major,
  ]);
  const all = [...new Set([...first, ...ranked.filter(isAtHand), ...ranked])];
  const count = Math.max(fitting([...first], budget.most).length, fitting(all, budget.usual).length, 1);
  const shown = new Set(all.slice(0, count));
  return new ChoiceQuestion(
    instructions,
    targets.filter((target) => shown.has(target)),
    all.slice(count),
  );
}

/**
 * The picked target and its like in the other rows, if the model saw only some of them and no word of the goal sets its
 * pick apart from the unseen ones. "The cheapest" of the rows shown need not be the cheapest.
 */
export function unseenRivals({ describer }: RequestBatch, question: ChoiceQuestion<Action>, picked: Target): Target[] {
  const { element } = picked.item;
  if (!element) return [];
  const list = element.columns && element.listPlace?.list;
  const isLike = ({ item: { element: other } }: Target): boolean =>
    other !== undefined &&
    other !== element &&
    (kindOf(other) === kindOf(element) ||
      (list !== undefined && other.listPlace?.list === list && other.role === element.role));
  const unseen = question.rest.filter(isLike);
  const own = sharedWords(describer.wanted, picked.words);
  const fitsAsWell = ({ words }: Target): boolean => {
    const shared = sharedWords(describer.wanted, words);
    return own.every((word) => shared.includes(word));
  };
  return unseen.some(fitsAsWell) ? [...question.shown.filter((one) => one === picked || isLike(one)), ...unseen] : [];
}
