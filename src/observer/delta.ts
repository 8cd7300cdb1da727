import type { PageElement } from './model.js';
import type { Delta, ElementChange } from './observation.js';
import { changeOfIdentity } from './row-context.js';

/** What a row shows, apart from its context. */
const SHOWN_FACTS = [
  'role',
  'name',
  'value',
  'valueHash',
  'checked',
  'current',
  'readonly',
  'expanded',
  'invalid',
  'editable',
  'disabled',
  'offscreen',
  'covered',
  'optionCount',
] as const;

export type ChangedFact = (typeof SHOWN_FACTS)[number] | 'options' | 'context';

export function changedFacts({ before, after }: ElementChange): ChangedFact[] {
  // An absent flag equals a false flag. `checked` and `invalid` are exceptions: their false or empty value is shown.
  const differs = (fact: (typeof SHOWN_FACTS)[number]): boolean =>
    fact === 'checked' || fact === 'invalid'
      ? before[fact] !== after[fact]
      : (before[fact] || false) !== (after[fact] || false);
  const facts: ChangedFact[] = SHOWN_FACTS.filter(differs);
  const labels = ({ options = [] }: PageElement): string => options.map(({ label }) => label).join('\n');
  if (labels(before) !== labels(after)) facts.push('options');
  const hasMoved = before.context && after.context && before.context !== after.context && before.name === after.name;
  if (hasMoved && changeOfIdentity(before, after)) facts.push('context');
  return facts;
}

export interface RowsRead {
  /** The rows of the earlier read, by ref. */
  before: ReadonlyMap<string, PageElement>;
  after: readonly PageElement[];
  /** `arrived` has the refs of elements that are new since the earlier read, and `gone` the refs of those that left. */
  arrived: ReadonlySet<string>;
  gone: ReadonlySet<string>;
}

/** A read lists only the rows under its cap, so a row that merely joins or leaves the list is neither new nor gone. */
export function diffRows({ before, after, arrived, gone }: RowsRead): Pick<Delta, 'added' | 'changed' | 'removed'> {
  const added = after.filter(({ ref }) => arrived.has(ref));
  const changed = after.flatMap((element): ElementChange[] => {
    if (arrived.has(element.ref)) return [];
    const earlier =
      before.get(element.ref) ?? (element.offscreen || element.covered ? element : { ...element, offscreen: true });
    const change = { before: earlier, after: element };
    return earlier !== element && changedFacts(change).length ? [change] : [];
  });
  return { added, changed, removed: [...before.values()].filter(({ ref }) => gone.has(ref)) };
}

/** Whether controls, text, URL, focus and scroll are all as they were. */
export function isUnchanged(delta: Delta): boolean {
  const lists = [delta.added, delta.changed, delta.removed, delta.textAdded, delta.textRemoved, delta.textPassed];
  const flags = [
    delta.unlisted,
    delta.urlChanged,
    delta.titleChanged,
    delta.focusChanged,
    delta.scrolled,
    delta.reordered,
  ];
  return lists.every((list) => !list.length) && !flags.some(Boolean);
}
