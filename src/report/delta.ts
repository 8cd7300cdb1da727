// Renders a delta: what changed on the page since the caller last saw it.

import { argumentHint, callHint } from '../core/hints.js';
import { byteLength, clipBytes, plural, quote } from '../core/text.js';
import { changedFacts, isUnchanged } from '../observer/delta.js';
import type { PageElement } from '../observer/model.js';
import type { Delta, ElementChange, Observation } from '../observer/observation.js';
import { renderWarnings } from './notices.js';
import { renderPageTools } from './page-tools.js';
import { bytesOf, fitLines } from './reply.js';
import { inRow, renderRow, renderRowHead, shownValue } from './row.js';
import { behindNote, fitRows, renderHeader, renderTable, textLine, type ViewOptions } from './table.js';

const GONE_ROWS_LISTED = 12;
const GONE_TEXT_BYTES = 240;
/** When more rows than this were only covered or uncovered, they are counted instead of listed. */
const COVER_CHANGES_LISTED = 6;
const SUMMARY_BYTES = 240;

function renderChange(change: ElementChange): string {
  const { before, after } = change;
  const facts = changedFacts(change);
  const was = [
    facts.includes('name') && quote(before.name),
    facts.includes('value') && (shownValue(before) ?? '""'),
    facts.includes('context') && `in ${quote(before.context ?? '')}`,
  ].filter(Boolean);
  return `~ ${renderRow(after, facts.includes('options') || facts.includes('offscreen'))}${was.length ? ` (was ${was.join(', ')})` : ''}`;
}

function renderGone(element: PageElement): string {
  const { ref, role, name, context } = element;
  return `- ${renderRowHead({ ref, role, name, rank: 0 })}${context ? ` @${inRow(context)}` : ''}`;
}

interface Sorted {
  listed: ElementChange[];
  leftView: number;
  covered: number;
  uncovered: number;
}

/**
 * Splits the changes into those to list and those only to count, because a scroll or a dialog changes the flags of
 * dozens of rows that the caller already has.
 */
function sortChanges(changes: ElementChange[], behind: ReadonlySet<string>): Sorted {
  const isOnlyPlace = (change: ElementChange): boolean =>
    changedFacts(change).every((fact) => fact === 'offscreen' || fact === 'covered');
  const moved = changes.filter(isOnlyPlace);
  const leftView = moved.filter(({ before, after }) => after.offscreen && !before.offscreen);
  const covers = moved.filter(({ before, after }) => !before.offscreen === !after.offscreen);
  const hidden = moved.filter(({ after }) => after.covered && behind.has(after.ref));
  const counted = new Set([...leftView, ...hidden, ...(covers.length > COVER_CHANGES_LISTED ? covers : [])]);
  const covered = [...counted].filter((change) => change.after.covered && !leftView.includes(change)).length;
  return {
    listed: changes.filter((change) => !counted.has(change)),
    leftView: leftView.length,
    covered,
    uncovered: counted.size - leftView.length - covered,
  };
}

function summarize(delta: Delta, { listed, leftView, covered, uncovered }: Sorted, elements: PageElement[]): string {
  const { added, removed, textAdded, textRemoved, textPassed, unlisted } = delta;
  const counts = [
    listed.length && `${listed.length} changed`,
    added.length && `${added.length} new`,
    removed.length && `${removed.length} gone`,
    leftView && `${leftView} now off-screen`,
    covered && `${covered} now covered`,
    uncovered && `${uncovered} uncovered`,
    unlisted && `${unlisted} more changed out of sight`,
    delta.reordered && 'order changed',
  ].filter(Boolean);
  if (counts.length) return counts.join(', ');
  const focused = elements.find((element) => element.focused);
  const others = [
    textAdded.length + textRemoved.length + textPassed.length && 'text changed',
    delta.urlChanged && 'URL changed',
    delta.titleChanged && 'title changed',
    delta.scrolled && 'scrolled',
  ].filter(Boolean);
  if (others.length) return others.join(', ');
  if (delta.restyled) return 'only styles or images changed; a screenshot shows them';
  return focused ? `only the focus moved, to ${focused.ref}` : 'only the focus moved';
}

/** The delta against what the caller was shown: a row behind a dialog is left out, and is new once it is uncovered. */
function asShown({ elements, behind }: Observation, delta: Delta): Delta {
  const [hidden, withheld] = [new Set(behind), new Set(delta.withheld)];
  const revealed = elements.filter(({ ref }) => withheld.has(ref));
  return {
    ...delta,
    added: [...revealed, ...delta.added].filter(({ ref }) => !hidden.has(ref)),
    changed: delta.changed.filter(({ after }) => !withheld.has(after.ref)),
    removed: delta.removed.filter(({ ref }) => !withheld.has(ref)),
  };
}

export function renderDelta(
  observation: Observation,
  whole: Delta,
  { maxBytes, includeText = true }: ViewOptions,
): string[] {
  const head = [renderHeader('delta', observation), ...renderWarnings(observation)];
  if (observation.toolsChanged)
    head.push(...(observation.tools ? renderPageTools(observation.tools, maxBytes / 3) : ['- page tools: all gone']));
  const delta = asShown(observation, whole);
  const isAllBehind = isUnchanged(delta) && !isUnchanged(whole);
  if (isUnchanged(delta) && !isAllBehind && !delta.restyled)
    return [
      ...head,
      `= no ${observation.toolsChanged ? 'other ' : ''}change (${plural(observation.total, 'element')})`,
    ];
  const behind = new Set(observation.behind);
  const arrivedBehind = whole.added.filter(({ ref }) => behind.has(ref)).length;
  const note = arrivedBehind ? [behindNote(arrivedBehind)] : [];
  const sorted = sortChanges(delta.changed, behind);
  const room = Math.max(0, maxBytes - bytesOf([...head, ...note]) - SUMMARY_BYTES);
  const goneLine = (lead: string, blocks: string[]): string[] =>
    includeText && blocks.length ? [clipBytes(textLine(lead, blocks), Math.min(GONE_TEXT_BYTES, room / 8))] : [];
  const textGone = [...goneLine('- text', delta.textRemoved), ...goneLine('shown briefly', delta.textPassed)];
  const gone = fitLines(delta.removed.slice(0, GONE_ROWS_LISTED).map(renderGone), room / 6);
  const wholeText = includeText && delta.textAdded.length ? textLine('+ text', delta.textAdded) : '';
  const order =
    includeText && delta.reordered && observation.text.length
      ? [clipBytes(textLine('text now', observation.text), room / 10)]
      : [];
  const left = room - bytesOf([...textGone, ...gone, ...order]);
  const entries = [
    // A row whose own state changed ranks first wherever it is, because the caller is looking for that change.
    ...sorted.listed.map((change) => ({
      rank: change.before.offscreen && !change.after.offscreen ? change.after.rank : -1,
      line: renderChange(change),
    })),
    ...delta.added.map((element) => ({ rank: element.rank, line: `+ ${renderRow(element)}` })),
  ];
  const rows = fitRows(
    entries,
    ({ rank }) => rank,
    ({ line }) => line,
    left - Math.min(byteLength(wholeText), left * 0.4),
  );
  const text = clipBytes(wholeText, Math.floor(left - bytesOf(rows)));
  const rowsLeft = entries.length - rows.length;
  return [
    ...head,
    ...rows,
    ...gone,
    text.length > 1 && text,
    ...textGone,
    ...order,
    isAllBehind ? 'only rows behind the dialog changed' : summarize(delta, sorted, observation.elements),
    ...note,
    rowsLeft > 0 &&
      `! ${plural(rowsLeft, 'more row')} left out: ${callHint('observe', 'find', 'words')}, or ${argumentHint('mode', 'full')}`,
    text.length < wholeText.length && `! more new text left out: ${callHint('observe', 'read', 'text')}`,
  ].flatMap((line) => line || []);
}

/**
 * The delta if there is one, else the table. When most of the page is new, the table is shorter and is used instead.
 */
export function renderView(
  observation: Observation,
  options: ViewOptions & { mode?: 'auto' | 'full' | 'delta' },
): string[] {
  const { delta, elements } = observation;
  const { mode = 'auto' } = options;
  const isAnotherPage = delta?.urlChanged && delta.removed.length > 3 && delta.added.length * 2 > elements.length;
  return !delta || mode === 'full' || (mode === 'auto' && isAnotherPage)
    ? renderTable(observation, options)
    : renderDelta(observation, delta, options);
}
