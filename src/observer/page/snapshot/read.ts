// One atomic read of a frame: the best-ranking rows, the text around the viewport, and what changed.
import { clip } from '../../../core/text.js';
import { difference } from '../../difference.js';
import type { ElementFacts } from '../../model.js';
import { CALLER } from '../../observation.js';
import {
  type FrameChanges,
  type FrameNews,
  type FrameRead,
  type FrameReadRequest,
  type FrameRow,
  Tier,
} from '../../page-protocol.js';
import { LONGEST_TEXT_SENT, nameOf } from '../dom/accessible-name.js';
import { closest, contains, focusedElement, matches } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { elementOf, idOf } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { mutationCount } from '../watch/mutations.js';
import { forgetTransientChanges, inputCount, transientChanges } from '../watch/transient-changes.js';
import { devError } from './dev-error.js';
import { addSurroundings, describe, optionsOf, surroundingsOf } from './element-state.js';
import { describeFrame } from './frames.js';
import { newsOf } from './news.js';
import { withRowLinks } from './row-links.js';
import { currentScan } from './scan.js';
import { showsSkeleton } from './skeletons.js';
import { Visibility } from './visibility.js';

/** Controls of a role that has no more members than this rank above the many links of a long page. */
const RARE_ROLE = 40;
const MOST_EXTRA_ROWS = 60;
const MOST_CHANGED_BLOCKS = 120;
const BASELINES_KEPT = 6;

interface Baseline {
  serial?: number;
  controls: Control[];
  blocks: TextBlock[];
  sent: Set<Element>;
  focused: Element | undefined;
  scroll: string;
  /** The values of the fields that were not sent as rows. A value can change without a DOM mutation. */
  farValues: Map<Element, string>;
  inputs: number;
}

/**
 * Elements that have been sent with a context. Such an element keeps its context when its twins are gone, or else a row
 * that the page reused for another item would look unchanged.
 */
const sentWithContext = new WeakSet<Element>();
const baselines = new Map<string, Baseline>();
/** The surroundings of a big page's controls that are out of sight, as of a count of the DOM's changes and of inputs. */
let farSurroundings = { asOf: '', facts: new WeakMap<Control, Partial<ElementFacts>>() };

/**
 * The part of the scan inside the element. For a control that holds no others, the part inside its dialog, form or row.
 */
function scopeOf(scan: Scan, id: number): Scan {
  const element = elementOf(id);
  const holdsOthers = scan.controls.some((other) => other.element !== element && contains(element, other.element));
  const isScroller = scan.controls.some((other) => other.element === element && other.role === 'scroller');
  const container =
    holdsOthers || isScroller
      ? element
      : closest(
          element,
          (at) => isDialog(at) || matches(at, 'form, tr, li, section, article, fieldset, nav, [role=row]'),
        );
  const scope = container ?? element.parentElement ?? element;
  const inside = <T extends Item>(items: T[]): T[] => items.filter((item) => contains(scope, item.element));
  return {
    ...scan,
    controls: inside(scan.controls),
    blocks: inside(scan.blocks),
    headings: inside(scan.headings),
    frames: inside(scan.frames),
  };
}

/** Page order from `index` on, then backwards from there: what is nearest the viewport comes first. */
function fromIndex<T extends Item>(items: T[], index: number): T[] {
  const split = items.findIndex((item) => item.index >= index);
  return split < 0 ? items.toReversed() : items.slice(split).concat(items.slice(0, split).reverse());
}

function rank(controls: Control[], visibility: Visibility, start: number, most: number): Map<Control, number> {
  const members = new Map<string, number>();
  for (const { role } of controls) members.set(role, (members.get(role) ?? 0) + 1);
  const tiers: Control[][] = [[], [], [], [], []];
  for (const control of fromIndex(controls, start)) {
    const isRare = (members.get(control.role) ?? 0) <= RARE_ROLE;
    const tier = visibility.isInDialog(control)
      ? Tier.dialog
      : visibility.isInView(control)
        ? Tier.inView
        : isRare
          ? Tier.rare
          : Tier.rest;
    if (tier !== Tier.rest || (tiers[tier]?.length ?? 0) < most) tiers[tier]?.push(control);
  }
  // A menu or suggestion list is drawn last in the page, and is what the caller has just opened.
  const isChoice = ({ role }: Control): number => Number(role === 'option' || role.startsWith('menuitem'));
  tiers[Tier.dialog]?.sort(
    (a, b) => Number(visibility.isInView(b)) - Number(visibility.isInView(a)) || a.index - b.index,
  );
  const inFront = new Set(tiers[Tier.inView]?.filter((control) => visibility.isInFront(control)));
  const merit = (control: Control): number => isChoice(control) * 2 + Number(inFront.has(control));
  tiers[Tier.inView]?.sort((a, b) => merit(b) - merit(a) || a.index - b.index);
  return new Map(tiers.flatMap((tier, number) => tier.map((control) => [control, number] as const)).slice(0, most));
}

function readText(
  blocks: TextBlock[],
  visibility: Visibility,
  start: number,
  most: number,
): Pick<FrameRead, 'text' | 'textLeftOut'> {
  const own = most > 0 ? withRowLinks(blocks) : blocks.filter((block) => block.owner === 'page');
  const inFront = own.filter((block) => visibility.isInFront(block));
  // A layer with more text than this is the whole application, not a notice over it.
  const inDialog = new Set(visibility.dialog || inFront.length < 30 ? inFront : []);
  let left = most + LONGEST_TEXT_SENT;
  const taken = new Map<TextBlock, string>();
  for (const block of most > 0 ? [...inDialog, ...fromIndex(own, start)] : []) {
    if (left <= 0) break;
    if (taken.has(block)) continue;
    taken.set(block, clip(block.text, Math.max(left, LONGEST_TEXT_SENT)));
    left -= block.text.length;
  }
  // Text above the viewport comes last, unless all the text fits.
  const place = (block: TextBlock): number =>
    (inDialog.has(block) ? -1e9 : left <= 0 && block.index < start ? 1e9 : 0) + block.index;
  const text = [...taken].sort((a, b) => place(a[0]) - place(b[0])).map(([, words]) => words);
  const length = (sum: number, words: string): number => sum + words.length;
  return { text, textLeftOut: own.reduce((sum, block) => length(sum, block.text), 0) - text.reduce(length, 0) };
}

function farValuesOf(controls: Control[], sent: Set<Element>): Map<Element, string> {
  const values = new Map<Element, string>();
  for (const { role, element } of controls) {
    if (role === 'link' || role === 'button' || sent.has(element)) continue;
    const { value, checked } = element as HTMLInputElement;
    values.set(element, `${checked} ${value}`);
  }
  return values;
}

/** The text that the caller last saw in the block's element. Undefined if any input has been sent since. */
export function textAsShown({ element }: TextBlock): string | undefined {
  const shown = baselines.get(CALLER);
  return shown?.inputs === inputCount() ? shown.blocks.find((block) => block.element === element)?.text : undefined;
}

function compare(
  before: Baseline,
  now: Baseline,
  added: Control[],
  removed: Control[],
  isReordered: boolean,
): FrameChanges {
  const words = difference(before.blocks, now.blocks, (block) => block.text);
  const pageText = (blocks: TextBlock[]): string[] =>
    blocks
      .filter((block) => block.owner === 'page')
      .slice(0, MOST_CHANGED_BLOCKS)
      .map(({ text }) => clip(text, 2000));
  const gone = removed.filter(({ element }) => before.sent.has(element));
  const unsent = added.filter(({ element }) => !now.sent.has(element)).length + removed.length - gone.length;
  const isFarLabelChanged = words.added.some((block) => block.owner !== 'page' && block.isFar);
  const refilled = [...now.farValues].filter(([field, value]) => (before.farValues.get(field) ?? value) !== value);
  const { transientText, restyled } = transientChanges();
  return {
    gone: gone.map(({ element }) => idOf(element)),
    textAdded: pageText(words.added),
    textRemoved: pageText(words.removed),
    textPassed: transientText.filter((words) => !now.blocks.some(({ text }) => clip(text, 600) === words)),
    restyled,
    unlisted: unsent + refilled.length || Number(isFarLabelChanged),
    focusChanged: before.focused !== now.focused,
    scrolled: before.scroll !== now.scroll,
    reordered: isReordered || words.reordered,
  };
}

/** With `news`, only its rows and the invalid ones can be shown, so the others need no context. */
function describeAll(
  tiers: Map<Control, number>,
  scan: Scan,
  visibility: Visibility,
  detailed: boolean,
  news?: FrameNews,
): FrameRow[] {
  const keyOf = (control: Control): string => `${control.role} ${nameOf(control)}`;
  const twins = new Map<string, number>();
  for (const control of tiers.keys()) twins.set(keyOf(control), (twins.get(keyOf(control)) ?? 0) + 1);
  const asOf = `${mutationCount()} ${inputCount()}`;
  if (farSurroundings.asOf !== asOf) farSurroundings = { asOf, facts: new WeakMap() };
  return [...tiers].map(([control, tier]) => {
    const row = visibility.place(describe(control), control);
    // A control that is covered or clipped ranks below the usable controls in the viewport.
    row.tier = tier === Tier.inView && !row.point && !row.disabled ? Tier.rare : tier;
    if (!row.name || (twins.get(keyOf(control)) ?? 0) > 1) sentWithContext.add(control.element);
    row.needsContext = sentWithContext.has(control.element) || undefined;
    const mayBeShown = !news || row.invalid !== undefined || news.ids.includes(row.id);
    if (detailed) return addSurroundings(row, scan, control);
    if (!row.needsContext || !mayBeShown) return row;
    const facts = (control.isFar && farSurroundings.facts.get(control)) || surroundingsOf(scan, control);
    if (control.isFar) farSurroundings.facts.set(control, facts);
    return Object.assign(row, facts);
  });
}

/** Lengthens the option lists that were cut, best row first, while there is room. */
function listMoreOptions(rows: FrameRow[], most: number): void {
  let room = most;
  for (const row of rows) {
    const listed = row.options?.length ?? 0;
    if (room <= 0 || listed >= (row.optionCount ?? 0)) continue;
    row.options = optionsOf(elementOf(row.id) as HTMLSelectElement, listed + room);
    room -= row.options.length - listed;
  }
}

export function read(request: FrameReadRequest): FrameRead {
  const whole = currentScan();
  const scan = request.within === undefined ? whole : scopeOf(whole, request.within);
  const visibility = new Visibility(whole, request.view);
  const isInFlow = ({ element }: Item): boolean =>
    !closest(element, (at) => /fixed|sticky/.test(getComputedStyle(at).position));
  const start = scan.blocks.find((block) => visibility.isInView(block) && isInFlow(block))?.index ?? 0;
  const tiers = rank(scan.controls, visibility, start, request.maxRows);
  const listed = tiers.size;

  const { baseline } = request;
  const kept = baseline && baselines.get(baseline.name);
  const before = kept?.serial === baseline?.since ? kept : undefined;
  const controls = before && difference(before.controls, scan.controls, (control) => control.element);
  for (const control of controls?.added ?? []) {
    if (!tiers.has(control) && tiers.size < listed + MOST_EXTRA_ROWS) tiers.set(control, Tier.fresh);
  }
  const fresh = new Set(controls?.added.map(({ index }) => index));
  const news = request.withNews ? newsOf(scan, visibility, [...tiers.keys()]) : undefined;
  const isDetailed = request.detailed ?? tiers.size <= (request.detailedUpTo ?? 0);
  const rows = describeAll(tiers, whole, visibility, isDetailed, news);
  listMoreOptions(rows, request.moreOptions ?? 0);
  rows.forEach((row, place) => {
    row.isNew = fresh.has(row.order) || undefined;
    row.isExtra = place >= listed || undefined;
  });

  const sent = new Set([...tiers.keys()].map(({ element }) => element));
  const now = {
    controls: scan.controls,
    blocks: scan.blocks,
    sent,
    farValues: farValuesOf(scan.controls, sent),
    inputs: inputCount(),
    focused: focusedElement(),
    scroll: `${scrollX},${scrollY}`,
  };
  if (baseline) {
    baselines.delete(baseline.name);
    baselines.set(baseline.name, { ...now, serial: baseline.serial });
    const disposable = [...baselines.keys()].find((name) => name !== CALLER);
    if (baselines.size > BASELINES_KEPT && disposable) baselines.delete(disposable);
  }
  const scroller = document.scrollingElement ?? document.documentElement;
  const changes = before && controls && compare(before, now, controls.added, controls.removed, controls.reordered);
  if (baseline) forgetTransientChanges();
  return {
    title: clip(document.title, LONGEST_TEXT_SENT),
    scroll: {
      position: Math.round(scrollY),
      range: scroller ? Math.max(0, scroller.scrollHeight - scroller.clientHeight) : 0,
    },
    rows,
    total: scan.controls.length,
    ...readText(scan.blocks, visibility, start, request.maxText),
    headings: scan.headings.slice(0, 12).map(({ text }) => clip(text, LONGEST_TEXT_SENT)),
    overlay: visibility.overlay(),
    devError: devError(),
    frames: scan.frames.flatMap((frame) => describeFrame(frame) ?? []),
    isParsing: document.readyState === 'loading',
    showsSkeleton: showsSkeleton(),
    changes,
    news,
  };
}
