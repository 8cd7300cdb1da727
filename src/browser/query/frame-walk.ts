// Asking every visible frame of a tab the same question, and putting the answers together.
import type { Deadline } from '../../core/deadline.js';
import { hasCode } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { clip, oneLine } from '../../core/text.js';
import type { Gap } from '../../observer/gaps.js';
import type { PageElement } from '../../observer/model.js';
import type { LiftedPoint } from '../../observer/page/snapshot/frames.js';
import type { Box, ChildFrame, FrameRow, Point } from '../../observer/page-protocol.js';
import { contextsOf } from '../../observer/row-context.js';
import { revealClosedRoots } from '../frames/closed-roots.js';
import type { Frame } from '../frames/frame-document.js';
import { type FrameDocument, pageChanged } from '../frames/frame-document.js';
import type { Refs } from '../refs.js';
import type { Tab } from '../tab.js';

/** A frame that takes longer, such as an advertisement stuck in a script, is left out and counted. */
const CHILD_FRAME_MS = 5_000;
const LONGEST_NAME = 120;
const LONGEST_PIECE = 300;
const REVEAL_ROUNDS = 3;

export interface FrameAnswer<T> {
  document: FrameDocument;
  answer: T;
  /** The `iframe` elements that lead to it, outermost first. */
  path: ChildFrame[];
}

export interface Walked<T> {
  /** The starting document comes first. */
  parts: [FrameAnswer<T>, ...FrameAnswer<T>[]];
  /** The frames that were not read. */
  gaps: Gap[];
}

export interface FrameQuery<T> {
  /** `view` is the part of a child frame that shows, or null for none. */
  ask(document: FrameDocument, view: Box | null | undefined, deadline: Deadline): Promise<T>;
  framesIn(answer: T): ChildFrame[];
}

function isOnItsWay({ loadingSince, url }: Frame): boolean {
  return loadingSince !== undefined && url === 'about:blank';
}

/** Settling does not wait long for frames, so a frame that is in view and still loading gets its own wait here. */
async function letArrive(tab: Tab, frame: Frame, deadline: Deadline): Promise<void> {
  if (frame.loadingSince === undefined) return;
  const loadLimit = deadline.within(frame.loadingSince + tab.options.settleMs - performance.now());
  while (isOnItsWay(frame) && !loadLimit.isOver) await tab.interruptible(tab.activity.next(loadLimit));
  if (loadLimit.isOver) return;
  const parsing = tab.frames.documentOf(frame, deadline).then((document) => document.call(deadline, 'parsed'));
  // If the frame has gone, the read that follows finds that out.
  await loadLimit.allow(parsing).catch(() => {});
}

export async function walkFrames<T>(
  tab: Tab,
  start: FrameDocument,
  question: FrameQuery<T>,
  deadline: Deadline,
): Promise<Walked<T>> {
  const gaps: Gap[] = [];
  const visit = async (document: FrameDocument, path: ChildFrame[], limit: Deadline): Promise<Walked<T>['parts']> => {
    const view = path.length ? (path.every((frame) => frame.view) ? path.at(-1)?.view : null) : undefined;
    if (path.length) document.frameNames = path.flatMap(({ name }) => name || []).reverse();
    let answer = await question.ask(document, view, limit);
    for (
      let round = 0;
      round < REVEAL_ROUNDS && (await tab.interruptible(revealClosedRoots(document, limit)));
      round++
    ) {
      answer = await question.ask(document, view, limit);
    }
    const isDeepest = path.length >= LIMITS.frameDepth;
    if (isDeepest && question.framesIn(answer).length) gaps.push({ kind: 'deep_frame' });
    const frames = isDeepest ? [] : question.framesIn(answer);
    const children = frames.length ? await tab.frames.childrenOf(document, limit) : undefined;
    const below = frames.map(async (frame): Promise<FrameAnswer<T>[]> => {
      const child = children?.get(frame.id);
      if (!child || child.url.startsWith('chrome-')) return [];
      // A lazy frame out of sight has not even been asked for.
      if (frame.view) await letArrive(tab, child, limit);
      if (isOnItsWay(child)) {
        if (frame.view) gaps.push({ kind: 'silent_frame' });
        return [];
      }
      const own = limit.within(CHILD_FRAME_MS);
      try {
        return await visit(await tab.frames.documentOf(child, own), [...path, frame], own);
      } catch (error) {
        if (!hasCode(error, 'page_changed', 'timeout', 'browser_error')) throw error;
        gaps.push({ kind: 'silent_frame' });
        return [];
      }
    });
    return [{ document, answer, path }, ...(await Promise.all(below)).flat()];
  };
  const parts = await visit(start, [], deadline);
  return { parts, gaps };
}

/** Carries points of a document up to the tab's viewport, testing for a cover in every frame on the way. */
export async function liftToTop(
  tab: Tab,
  document: FrameDocument,
  points: Point[],
  deadline: Deadline,
): Promise<LiftedPoint[]> {
  let lifted: LiftedPoint[] = points;
  for (let { frame } = document; frame.parent && points.length; frame = frame.parent) {
    const parent = await tab.frames.documentOf(frame.parent, deadline);
    if (frame.owner?.document !== parent) await tab.frames.childrenOf(parent, deadline);
    if (!frame.owner) throw pageChanged();
    const below = lifted;
    lifted = (await parent.call(deadline, 'liftPoints', frame.owner.id, below)).map((point, index) => ({
      ...point,
      cover: below[index]?.cover ?? point.cover,
      isOutside: below[index]?.isOutside ?? point.isOutside,
    }));
  }
  return lifted;
}

export interface PlacedRow {
  row: FrameRow;
  part: FrameAnswer<unknown>;
}

/** The rows of all parts, with what the frames above add: their covers, their names and their dialogs. */
export async function placeRows<T extends { rows: FrameRow[] }>(
  tab: Tab,
  parts: FrameAnswer<T>[],
  deadline: Deadline,
): Promise<PlacedRow[]> {
  const framed = parts.filter(({ path }) => path.length);
  await Promise.allSettled(
    framed.map(async ({ document, answer: { rows }, path }) => {
      for (const row of rows) {
        row.inDialog ||= path.some(({ inDialog }) => inDialog) || undefined;
        row.sections?.push(...document.frameNames);
      }
      const showing = rows.filter(({ point }) => point);
      const lifted = await liftToTop(
        tab,
        document,
        showing.flatMap(({ point }) => point ?? []),
        deadline,
      );
      for (const [index, row] of showing.entries()) {
        if (lifted[index]?.isOutside) row.offscreen = true;
        else if (lifted[index]?.cover) row.covered = true;
      }
    }),
  );
  return parts.flatMap((part) => part.answer.rows.map((row) => ({ row, part })));
}

export function inPageOrder(a: PlacedRow, b: PlacedRow): number {
  if (a.part === b.part) return a.row.order - b.row.order;
  const [first, second] = [a, b].map(({ part, row }) => [...part.path, row].map(({ order }) => order)) as [
    number[],
    number[],
  ];
  const depth = first.findIndex((order, index) => order !== second[index]);
  return (first[depth] ?? 0) - (second[depth] ?? 0);
}

function tidy(text: string, longest: number): string {
  return clip(oneLine(text), longest).toWellFormed();
}

/** Text is shortened only here, after redaction, so that no secret is cut in two and missed. */
export function toElement(ref: string, rank: number, row: FrameRow, tab: Tab): PageElement {
  const {
    id: _id,
    order: _order,
    tier: _tier,
    needsContext: _needs,
    isNew: _new,
    isExtra: _extra,
    newSubject: _subject,
    point: _point,
    ...facts
  } = row;
  const element: PageElement = { ...facts, ref, rank, name: tidy(facts.name, LONGEST_NAME) };
  if (facts.value) element.value = clip(facts.value, LONGEST_PIECE).toWellFormed();
  if (facts.adjacentText) element.adjacentText = tidy(facts.adjacentText, LONGEST_PIECE);
  if (facts.href) element.href = tab.shown(facts.href);
  for (const key of ['row', 'rowValues', 'columns', 'sections', 'aliases'] as const) {
    if (facts[key]) element[key] = facts[key].map((piece) => tidy(piece, LONGEST_PIECE));
  }
  return element;
}

/** Gives the rows their refs, in page order, and gives rows that share a name their context. `ranked` is best first. */
export function toElements(tab: Tab, refs: Refs, ranked: PlacedRow[]): Map<PlacedRow, PageElement> {
  const ranks = new Map(ranked.map((placed, rank) => [placed, rank]));
  const elements = new Map<PlacedRow, PageElement>();
  const twins = new Map<string, PlacedRow[]>();
  for (const placed of ranked.toSorted(inPageOrder)) {
    const { row, part } = placed;
    const element = toElement(refs.refOf(tab, part.document, row.id, row.plain), ranks.get(placed) ?? 0, row, tab);
    elements.set(placed, element);
    const key = `${element.role} ${element.name}`;
    twins.get(key)?.push(placed) ?? twins.set(key, [placed]);
  }
  for (const group of twins.values()) {
    if (group.length === 1 && !group[0]?.row.needsContext && group[0]?.row.name) continue;
    const members = group.map((placed) => elements.get(placed) as PageElement);
    // Rows of the same name in different frames are each unique in their frame, so only the frames' names tell them apart.
    const placed = members.map((member, index) => ({
      ...member,
      sections: member.sections ?? group[index]?.part.document.frameNames,
    }));
    for (const [index, context] of contextsOf(placed).entries()) {
      if (context) (members[index] as PageElement).context = context;
    }
  }
  return elements;
}
