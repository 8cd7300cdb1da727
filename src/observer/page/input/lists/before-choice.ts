// What the page showed before a dropdown was touched. What is new since then is its list, or the effect of a choice.
import { bare, hasWords } from '../../../wording.js';
import { contains } from '../../dom/dom.js';
import type { Item, Scan } from '../../dom/items.js';
import { elementOf, findElement } from '../../dom/registry.js';
import { isTextInput } from '../../dom/roles.js';
import { rawValueOf } from '../../snapshot/element-state.js';
import { scanPage } from '../../snapshot/scan.js';
import { isSensitive } from '../../snapshot/sensitive.js';
import { popupOf } from './popup.js';

const PROMPT = /^(?:choose|select|pick|add|insert|(?:go|jump|move) to|(?:bulk |more )?actions?)\b|^[-–—]|(?:…|\.{3})$/i;
const DONE = /\b(?:added|applied|assigned|changed|copied|done|inserted|marked|moved|saved|sent|updated)\b/;
const NOT_DONE = /\b(?:not?|cannot|never|nothing|none|unable|failed|error|already|first|only|must|until)\b|n't\b|^0 /;
/** "Pick the orders to be archived" does not say that any were. */
const STILL_TO_DO = /\bbe \S+/g;

let before = { scan: undefined as Scan | undefined, elements: new WeakSet<Element>(), url: '', rows: 0 };

/** Returns the text that the control holds, for putting it back. */
export function markBeforeOpening(id: number): string {
  const scan = scanPage();
  before = {
    scan,
    elements: new WeakSet(scan.items.map(({ element }) => element)),
    url: location.href,
    rows: rowCount(),
  };
  const control = elementOf(id);
  return isTextInput(control) && !isSensitive(control) ? control.value : '';
}

export function isFresh(element: Element): boolean {
  return !before.elements.has(element);
}

export function hasShrunk({ items }: Scan): boolean {
  return items.length < (before.scan?.items.length ?? 0) - 1;
}

function textsOf(scan: Scan | undefined): string[] {
  return scan?.blocks.map(({ text }) => text) ?? [];
}

export function differsFromBeforeOpening(): boolean {
  return location.href !== before.url || textsOf(scanPage()).join('\n') !== textsOf(before.scan).join('\n');
}

function showsPrompt(control: Element): boolean {
  const shown = rawValueOf({ element: control, role: 'combobox' }) ?? '';
  return !shown || PROMPT.test(shown) || (control instanceof HTMLSelectElement && control.value === '');
}

/**
 * Whether a select that is back at its prompt has acted on the option, and not refused it: the address changed, the
 * option now stands in the page, the page says that it was done, or rows went with no word against it.
 */
export function hasActedOn(id: number, label: string): boolean {
  const control = findElement(id);
  const scan = scanPage();
  if (!control || !before.scan || !showsPrompt(control) || scan.dialogs.length > before.scan.dialogs.length)
    return false;
  const popup = popupOf(control);
  const isOfPage = ({ element }: Item): boolean => !(popup && contains(popup, element));
  const wordsIn = ({ blocks }: Scan): string[] => blocks.filter(isOfPage).map(({ text }) => bare(text));
  const [old, now] = [wordsIn(before.scan), wordsIn(scan)];
  const known = new Set(old);
  const fresh = now.filter((text) => !known.has(text));
  if (fresh.some((text) => NOT_DONE.test(text))) return false;
  const words = bare(label);
  const pastForm = `${words.split(' ')[0]?.replace(/e$/, '').replace(/y$/, 'i')}ed`;
  const timesIn = (texts: string[]): number => texts.filter((text) => text === words).length;
  const saysDone = (text: string): boolean => hasWords(text, pastForm) || (DONE.test(text) && hasWords(text, words));
  const isReported = fresh.some((text) => saysDone(text.replace(STILL_TO_DO, '')));
  const hasLostRows = control instanceof HTMLSelectElement && !fresh.length && rowCount() < before.rows;
  // An option that is a link to "#" changes the address by that sign alone.
  const hasMoved = location.href.replace(/#$/, '') !== before.url.replace(/#$/, '');
  return hasMoved || timesIn(now) > timesIn(old) || isReported || hasLostRows;
}

function rowCount(): number {
  return document.querySelectorAll('tr, li, [role=row], [role=listitem]').length;
}
