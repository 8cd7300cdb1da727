// Scans the page, and keeps the last scan for calls that follow at once.

import { forgetLabels } from '../dom/accessible-name.js';
import type { Scan } from '../dom/items.js';
import { learnListeners } from '../watch/hook-link.js';
import { mutationCount, watch } from '../watch/mutations.js';
import { rememberText } from './past-text.js';
import { noteScan } from './recent.js';
import { addStarRows } from './star-rows.js';
import { walkPage } from './walk.js';

const RECENT_MS = 100;
/** Shorter than one animation frame. The server's next call about the same state of the page comes within this time. */
const SAME_MOMENT_MS = 8;

let latest: { scan: Scan; mutations: number; at: number; isWhole: boolean } | undefined;

/** Reads the page. On a big one, parts that are unchanged and out of sight are not read again, unless `whole`. */
export function scanPage(whole: boolean = false): Scan {
  watch(document);
  learnListeners();
  forgetLabels();
  const walk = walkPage(whole);
  addStarRows(walk.items);
  const scan: Scan = { items: walk.items, controls: [], blocks: [], headings: [], frames: [], dialogs: [] };
  let index = 0;
  for (const item of walk.items) {
    item.index = index++;
    if (item.kind === 'control') scan.controls.push(item);
    else if (item.kind === 'text') {
      scan.blocks.push(item);
      if (item.level) scan.headings.push(item);
    } else (item.kind === 'frame' ? scan.frames : scan.dialogs).push(item);
  }
  latest = { scan, mutations: mutationCount(), at: performance.now(), isWhole: !walk.hasReused };
  rememberText(scan, latest.mutations);
  noteScan(scan);
  return scan;
}

function isFresh(withinMs: number): boolean {
  return latest?.mutations === mutationCount() && performance.now() - latest.at < withinMs;
}

/** The last scan, if it was a moment ago and the DOM has not changed; else a new one. */
export function recentScan(withinMs: number = RECENT_MS): Scan {
  return latest && isFresh(withinMs) ? latest.scan : scanPage();
}

/** The page as it is now. Calls that follow each other at once share one scan. */
export function currentScan(): Scan {
  return recentScan(SAME_MOMENT_MS);
}

/**
 * Gives the page as it is now to a reader that changes nothing. The page cannot run meanwhile, so the reader's own time
 * does not age the scan, and the next call may share it.
 */
export function withCurrentScan<T>(reader: (scan: Scan) => T, whole: boolean = false): T {
  const scan = whole && !(latest?.isWhole && isFresh(SAME_MOMENT_MS)) ? scanPage(true) : currentScan();
  const startedAt = performance.now();
  const result = reader(scan);
  if (latest?.scan === scan && latest.at <= startedAt) latest.at += performance.now() - startedAt;
  return result;
}

/** A scan in which to look the element up. The last scan serves while the DOM is unchanged and the element is drawn. */
export function scanAround(element: Element): Scan {
  const scan =
    latest?.mutations === mutationCount() &&
    element.checkVisibility({ visibilityProperty: true, opacityProperty: true })
      ? latest.scan
      : undefined;
  return scan?.controls.some((control) => control.element === element) ? scan : recentScan();
}

export function lastScan(): Scan | undefined {
  return latest?.scan;
}

/** Marks the last scan as old, because input can change what is drawn through CSS alone. */
export function expireScan(): void {
  if (latest) latest.at = Number.NEGATIVE_INFINITY;
}
