// Remembers the text of recent scans, to tell words that the page took away from words that were scrolled away.
import { wholeExcerpt } from '../../wording.js';
import type { Scan } from '../dom/items.js';

const STATES_KEPT = 16;

interface PastState {
  mutations: number;
  texts: string[];
  scrollTops: [pane: WeakRef<Element>, top: number][];
}

const states: PastState[] = [];

export function rememberText({ blocks, controls }: Scan, mutations: number): void {
  if (states.at(-1)?.mutations === mutations) return;
  const panes = controls.filter(({ role }) => role === 'scroller' || role === 'listbox').map(({ element }) => element);
  if (document.scrollingElement) panes.push(document.scrollingElement);
  const scrollTops = panes.map((pane): PastState['scrollTops'][number] => [new WeakRef(pane), pane.scrollTop]);
  states.push({ mutations, texts: blocks.map(({ text }) => text), scrollTops });
  if (states.length > STATES_KEPT) states.shift();
}

/** Whether the page showed the words a short while ago, with everything scrolled as it is now. */
export function wasShownHere(words: string): boolean {
  return states.some(
    ({ texts, scrollTops }) =>
      scrollTops.every(([pane, top]) => (pane.deref()?.scrollTop ?? top) === top) &&
      wholeExcerpt(texts.join(' '), words) !== undefined,
  );
}
