// Takes the next batch of a list's rows, scrolling a virtual list down and sideways as it goes.
import type { Mark, PageColumn, PageRow, Pulled, PullRequest } from '../../list-protocol.js';
import { saysLoading } from '../../wording.js';
import { listOf } from './find.js';
import type { Entry, List } from './list.js';
import { type Drawn, indexAfter, isAfterGap, markAt } from './mark.js';
import { observer } from './observer.js';
import {
  isVirtual,
  leavesColumnsOut,
  orderedEntries,
  rangeOf,
  scrollerOf,
  scrollTo,
  sidewaysScrollerOf,
  topOf,
} from './scroller.js';
import type { Value } from './value.js';

/** A batch ends after this long, so that the server hears of progress and can stop. */
const BATCH_MS = 1_000;
/** A list may take this many frames to draw what a scroll asked for. */
const DRAWING_FRAMES = 3;
/** A grid with live values is never still. */
const MOST_FILLING_FRAMES = 20;
const LONGEST_STRIDE_PANES = 4;
const KEY_ATTRIBUTES = ['data-id', 'data-key', 'data-row-key', 'id'];

interface Taken {
  entry: Entry;
  values: Map<string, Value>;
}

function isEmpty(values: Map<string, Value>): boolean {
  return [...values.values()].every(({ text, url, isBox }) => isBox || (!text && !url));
}

function isLoading({ element }: Entry, values: Map<string, Value>): boolean {
  const texts = [...values.values()].filter(({ text, isBox }) => text && !isBox);
  return element.matches('[aria-busy=true]') || (texts.length > 0 && texts.every(({ text }) => saysLoading(text)));
}

function hasEmptyCell(list: List, rows: Taken[]): boolean {
  const width = list.undrawnColumns() ? 0 : list.columns.size;
  return rows.some(({ values }) => values.size < width || [...values.values()].some(({ text }) => !text));
}

/** A grid may draw its cells first, and fill them over the next frames. */
async function changesInFrame(): Promise<boolean> {
  const before = observer.mutationCount();
  await observer.nextFrame();
  return observer.mutationCount() !== before;
}

class Batch {
  readonly taken: Taken[] = [];
  mark: Mark | undefined;
  hasScrolled = false;
  doubt: string | undefined;
  readonly #isVirtual: boolean;

  constructor(
    readonly list: List,
    readonly request: PullRequest,
  ) {
    this.mark = request.after;
    this.#isVirtual = isVirtual(list);
  }

  async fill(): Promise<Pulled['stop']> {
    const { scroll, most } = this.request;
    const scrolls = scroll !== 'none' && (scroll !== 'virtual' || this.#isVirtual);
    const endsAt = performance.now() + BATCH_MS;
    if (scrolls && this.#isVirtual && !this.mark && (await this.#scroll(scrollerOf(this.list), { top: 0 })))
      return 'unready';
    let isBackAtMark = false;
    for (let frames = 0; ; ) {
      const before = this.taken.length;
      const drawn = this.#look();
      const stop = await this.#take(drawn);
      const hasGained = this.taken.length > before;
      if (this.taken.length >= most) return 'more';
      if (!scrolls || !this.mark) return stop;
      const { scroller, entries } = drawn;
      if (hasGained) [frames, isBackAtMark] = [0, false];
      if (hasGained && this.#isVirtual && stop === 'idle' && entries[0]) {
        // The last row that is drawn becomes the first, so the two views overlap.
        const stride = Math.min(
          this.mark.top - topOf(entries[0], scroller),
          scroller.clientHeight * LONGEST_STRIDE_PANES,
        );
        await this.#scroll(scroller, { top: scroller.scrollTop + stride });
        if (performance.now() > endsAt) return 'more';
      } else if (this.#isVirtual && frames++ < DRAWING_FRAMES) {
        await observer.nextFrame();
      } else if (!isBackAtMark) {
        [frames, isBackAtMark] = [0, true];
        const top = scroll === 'end' && stop === 'idle' ? rangeOf(scroller) : this.mark.top - scroller.clientHeight / 3;
        // A feed loads more on a scroll, so one that is at its end already is moved a little and back.
        if (scroll === 'end' && scroller.scrollTop >= top - 1)
          await this.#scroll(scroller, { top: top - scroller.clientHeight });
        if (!(await this.#scroll(scroller, { top }))) return stop;
      } else return stop;
    }
  }

  #look(): Drawn {
    const { list } = this;
    const scroller = scrollerOf(list);
    return { list, scroller, entries: orderedEntries(list, scroller), isVirtual: this.#isVirtual };
  }

  async #scroll(scroller: Element, position: ScrollToOptions): Promise<boolean> {
    if (!this.hasScrolled) observer.beginInput();
    const hasMoved = await scrollTo(scroller, position);
    if (hasMoved) observer.expectFrame();
    this.hasScrolled ||= hasMoved;
    return hasMoved;
  }

  /** Takes the drawn rows after the mark. */
  async #take(drawn: Drawn, waited: number = 0): Promise<Pulled['stop']> {
    const { list, entries, isVirtual } = drawn;
    const start = indexAfter(drawn, this.mark);
    if (start === undefined) return 'lost';
    const fresh: Taken[] = [];
    let stop: Pulled['stop'] = 'idle';
    let end = start;
    for (; end < entries.length && this.taken.length + fresh.length < this.request.most; end++) {
      const entry = entries[end] as Entry;
      if (isAfterGap(drawn, end) && (end > start || entry.place !== (this.mark?.place ?? -2) + 1)) {
        stop = end === start ? 'lost' : 'idle';
        break;
      }
      const values = list.read(entry);
      // An empty row at the end may be the place of one that is on its way.
      const isAwaited = (): boolean =>
        isVirtual && (!this.request.takesEmpty || entries.slice(end).every((later) => isEmpty(list.read(later))));
      const isSpacer = entry.place === undefined && ![...values.values()].some(({ isBox }) => isBox);
      if (isLoading(entry, values) || (isEmpty(values) && isAwaited() && !this.#isSpacer(entry))) {
        stop = 'unready';
        break;
      }
      if (!isEmpty(values) || !isSpacer) fresh.push({ entry, values });
    }
    if (isVirtual && waited < MOST_FILLING_FRAMES && hasEmptyCell(list, fresh) && (await changesInFrame()))
      return this.#take(this.#look(), waited + 1);
    // A spacer moves as the list scrolls, so it makes no mark.
    const last = fresh.at(-1);
    const mark = last ? markAt(drawn, entries.lastIndexOf(last.entry, end)) : this.mark;
    if (fresh.length && !(await this.#addUndrawnColumns(fresh))) return 'unready';
    for (const each of fresh) this.taken.push(each);
    this.mark = mark;
    return stop;
  }

  /** A row with no cells to fill only keeps room for the undrawn ones. */
  #isSpacer({ element, place }: Entry): boolean {
    return place === undefined && element.childElementCount <= 1 && !element.firstElementChild?.firstElementChild;
  }

  /** Scrolls sideways across the rows. False if some of their cells were not drawn in time. */
  async #addUndrawnColumns(rows: Taken[]): Promise<boolean> {
    const { list } = this;
    const count = list.undrawnColumns();
    const scroller = count === undefined ? undefined : sidewaysScrollerOf(list);
    if (!list.root.hasAttribute('aria-colcount') && !this.taken.length && leavesColumnsOut(list))
      this.doubt = 'the grid draws only the columns in view, and does not number them';
    if (!count || !scroller) return true;
    if (this.request.scroll === 'none' || rows.some(({ entry }) => entry.place === undefined)) {
      this.doubt = `the grid draws only some of its ${count} columns`;
      return true;
    }
    const merge = (): boolean => {
      const byPlace = new Map(list.entries().map((entry) => [entry.place, entry]));
      const before = rows.map(({ values }) => values.size);
      for (const { entry, values } of rows) {
        const now = byPlace.get(entry.place);
        for (const [key, value] of now ? list.read(now) : [])
          if (value.text || !values.has(key)) values.set(key, value);
      }
      return rows.every(({ values }, at) => values.size > (before[at] ?? 0) || values.size >= count);
    };
    const range = scroller.scrollWidth - scroller.clientWidth;
    const steps = Math.ceil(range / (scroller.clientWidth * 0.6));
    const lefts = Array.from({ length: steps + 1 }, (_, at) => (range * at) / steps);
    // It goes back the way it came, which saves a sweep.
    for (const left of scroller.scrollLeft > range / 2 ? lefts.reverse() : lefts) {
      if (!(await this.#scroll(scroller, { left }))) continue;
      for (let frames = 0; !merge() && frames < DRAWING_FRAMES; frames++) await observer.nextFrame();
      for (
        let frames = 0;
        frames < MOST_FILLING_FRAMES && hasEmptyCell(list, rows) && (await changesInFrame());
        frames++
      )
        merge();
    }
    const widest = Math.max(...rows.map(({ values }) => values.size));
    const isWhole = rows.every(({ values }) => values.size === widest) && widest >= list.columns.size;
    if (!isWhole && this.request.takesEmpty) this.doubt = 'the grid did not draw all the cells of some rows';
    return isWhole || this.request.takesEmpty === true;
  }
}

/** A box beside a cell's words gets a column of its own. */
function columnsOf(list: List, taken: Taken[]): PageColumn[] {
  const boxed = new Set<string>();
  for (const { values } of taken) for (const [key, { box }] of values) if (box) boxed.add(key);
  return [...list.columns.values()]
    .sort((a, b) => a.order - b.order)
    .flatMap((column) =>
      boxed.has(column.key)
        ? [column, { key: `box ${column.key}`, name: `${column.name} checked`, order: column.order }]
        : [column],
    );
}

function rowOf({ entry, values }: Taken, columns: PageColumn[], withIds?: boolean): PageRow {
  const urls = columns.map(({ key }) => values.get(key)?.url ?? '');
  return {
    texts: columns.map(({ key }) => values.get(key)?.text ?? values.get(key.replace(/^box /, ''))?.box ?? ''),
    urls: urls.some(Boolean) ? urls : undefined,
    key: KEY_ATTRIBUTES.map((name) => entry.element.getAttribute(name)).find(Boolean) ?? undefined,
    place: entry.place,
    ids: withIds ? entry.elements.map(observer.idOf) : undefined,
  };
}

/** Null if the document does not have the list. */
export async function pullRows(request: PullRequest): Promise<Pulled | null> {
  const list = listOf(request.shape);
  if (!list) return null;
  const batch = new Batch(list, request);
  const stop = await batch.fill();
  const { taken, mark, hasScrolled, doubt } = batch;
  const columns = columnsOf(list, taken);
  const rows = taken.map((each) => rowOf(each, columns, request.withIds));
  return {
    columns,
    rows,
    mark,
    stop,
    hasScrolled,
    canScroll: rangeOf(scrollerOf(list)) > 0,
    isVirtual: isVirtual(list),
    doubt,
  };
}
