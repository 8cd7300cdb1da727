import { MatchFailure } from '../../browser/query/locate.js';
import { Failure } from '../../core/failure.js';
import { clip, oneLine, quote } from '../../core/text.js';
import { Grade } from '../../observer/grades.js';
import { labelGrader, matchOptions } from '../../observer/matcher.js';
import type { SelectOption } from '../../observer/model.js';
import { fold } from '../../observer/wording.js';
import { pathIn } from './option-wording.js';

const OPTIONS_OFFERED = 200;
const RIVALS_LISTED = 8;

export interface Wanted {
  text: string;
  by: 'label' | 'value';
  /** "Zurich" does not name "Zurich (ZRH)". */
  isExact?: boolean;
}

export function wholeMatches<T extends SelectOption>({ text, by }: Wanted, options: readonly T[]): T[] {
  const grade = labelGrader(text);
  return matchOptions(text, by, options).filter(({ label, value }) => value === text || grade(label) >= Grade.same);
}

export function matchesOf<T extends SelectOption>(wanted: Wanted, options: readonly T[]): T[] {
  const matches = wanted.isExact ? wholeMatches(wanted, options) : matchOptions(wanted.text, wanted.by, options);
  return matches.length ? matches : endsOfPath(wanted.text, options);
}

/** The options that a path names in a flat list: one under that heading, or one that spells the path otherwise. */
function endsOfPath<T extends SelectOption>(text: string, options: readonly T[]): T[] {
  const path = pathIn(text).map(fold).join('\n');
  const levelsOf = ({ group, label }: T): string[] => (group ? [group, label] : pathIn(label));
  return path ? options.filter((option) => levelsOf(option).map(fold).join('\n') === path) : [];
}

function labelOf({ label, group }: SelectOption, isRepeated: boolean): string {
  return clip(oneLine(isRepeated && group ? `${label} (${group})` : label), 120);
}

/** The one enabled option that is wanted, or the refusal that lists what there is. */
export function requireOption<T extends SelectOption>(
  wanted: Wanted,
  options: readonly T[],
  next: string = 'Choose one of those',
): T {
  const { text } = wanted;
  const matches = matchesOf(wanted, options);
  const [option] = matches;
  if (option && matches.length === 1) {
    if (option.disabled)
      throw new Failure('disabled', `the option ${quote(option.label)} is disabled`, 'Choose another');
    return option;
  }
  const grade = labelGrader(text);
  const rivals = option ? matches : options.filter(({ label, disabled }) => !disabled && grade(label) >= Grade.part);
  if (rivals.length > 1 && (option || rivals.length <= RIVALS_LISTED)) {
    const listed = rivals
      .slice(0, RIVALS_LISTED)
      .map((each) => `${quote(labelOf(each, true))}${each.value && ` (value ${quote(each.value)})`}`);
    // Only its value tells an option from another with the same label.
    const needsValue = (each: T): boolean =>
      !each.group && each.value !== '' && rivals.some((other) => other !== each && other.label === each.label);
    const nearest = { options: rivals.map((each) => (needsValue(each) ? each.value : labelOf(each, true))) };
    throw new MatchFailure(
      'ambiguous',
      `${quote(text)} names ${listed.join(' and ')}`,
      'Give a label or value that only one has',
      nearest,
    );
  }
  const usable = options
    .filter(({ disabled, label }) => !disabled && label)
    .toSorted((a, b) => grade(b.label) - grade(a.label));
  const labels = usable.slice(0, OPTIONS_OFFERED).map((each) => labelOf(each, false));
  const offered =
    labels
      .slice(0, 12)
      .map((label) => quote(label, 50))
      .join(', ') + (usable.length > 12 ? ` and ${usable.length - 12} more` : '');
  const cause = labels.length
    ? `there is no option ${quote(text)}; it offers ${offered}`
    : `it offered no options for ${quote(text)}`;
  throw new MatchFailure('no_match', cause, labels.length ? next : 'Click it and observe what opens', {
    options: labels,
  });
}
