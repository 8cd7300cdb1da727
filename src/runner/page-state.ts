import { fold, hasWords } from '../observer/matcher.js';
import type { Observation, PageElement } from '../observer/model.js';

const LOADING_TEXT =
  /^(?:loading|please wait|searching|saving|processing|one moment)\b[^.!?]{0,30}(?:\.{3}|…)$|^(?:loading|please wait)$/i;

export function isErrorPage({ loadError, httpStatus = 200 }: Observation): boolean {
  return loadError !== undefined || httpStatus >= 400;
}

export function isEmpty({ total, text }: Observation): boolean {
  return !total && !text.length;
}

/** Whether more is likely to come: the browser says so, the page says so, or there is nothing on it yet. */
export function isLoading(page: Observation): boolean {
  if (page.dialog || page.loadError || page.url === 'about:blank') return false;
  const saysSo = [...page.text, ...page.elements.map(({ name }) => name)].some((words) => LOADING_TEXT.test(words));
  return page.loading || saysSo || (isEmpty(page) && !isErrorPage(page));
}

/** Equal for two reads of the same content, though a new document gave its controls new refs. */
export function contentKeyOf({ url, elements, text, total, textLeftOut, scroll, dialog }: Observation): string {
  const controls = elements.map((element) => [element.role, stateOf(element)]);
  return JSON.stringify([url, controls, text, total, textLeftOut, scroll.position, dialog?.message]);
}

/** `after` is the next read on the same baseline as `before`. Focus alone is no change. */
export function hasChanged(before: Observation, after: Observation): boolean {
  const { delta } = after;
  if (!delta || before.tabId !== after.tabId) return contentKeyOf(before) !== contentKeyOf(after);
  const edited = delta.changed.filter((change) => stateOf(change.before) !== stateOf(change.after));
  const lists = [delta.added, delta.removed, delta.textAdded, delta.textRemoved, edited];
  const isRedrawn =
    !delta.textAdded.length && !delta.textRemoved.length && contentKeyOf(before) === contentKeyOf(after);
  if (delta.urlChanged || delta.scrolled || delta.reordered) return true;
  return !isRedrawn && (delta.unlisted > 0 || lists.some((list) => list.length > 0));
}

function stateOf({ name, value, checked, expanded, disabled, invalid }: PageElement): string {
  return JSON.stringify([name, value, checked, expanded, disabled, invalid]);
}

/** Whether the title, a heading or the open dialog's name has the words. */
export function isAbout(page: Observation, words: string): boolean {
  return [page.title, page.overlay ?? '', ...page.headings].some((name) => hasWords(name, words));
}

/** Whether two elements look alike to a reader, row included, whatever their refs. */
export function areTwins(a: PageElement, b: PageElement): boolean {
  const place = (element: PageElement): string | undefined =>
    a.row && b.row ? element.row?.join('\n') : element.context;
  return a.role === b.role && fold(a.name) === fold(b.name) && a.href === b.href && place(a) === place(b);
}

/** What to call an element in a message: a field may have only a caption beside it. */
export function nameFor({ name, aliases, context, role }: PageElement): string {
  return name || aliases?.[0] || context || role;
}
