import { quote } from '../core/text.js';
import { fold, hasWords } from '../observer/matcher.js';
import type { PageElement } from '../observer/model.js';
import type { Observation } from '../observer/observation.js';
import { saysLoading } from '../observer/wording.js';
import { failed } from './interrupts.js';
import type { Halt } from './result.js';

export function isErrorPage({ loadError, httpStatus = 200 }: Observation): boolean {
  return loadError !== undefined || httpStatus >= 400;
}

export function isEmpty({ total, text }: Observation): boolean {
  return !total && !text.length;
}

/** Words such as "Loading palette" may be a heading too, so they count only while most of the page is shut off. */
function isStartingUp({ text, elements }: Observation): boolean {
  const areCovered = elements.filter(({ covered }) => covered).length * 2 > elements.length;
  return areCovered && text.some((line) => /^loading(?: \p{L}+){1,3}(?: \d+\/\d+)?$/iu.test(line));
}

/** Whether more content is likely to come: the browser is loading, the page says "Loading…", or it is still empty. */
export function isLoading(page: Observation): boolean {
  if (page.dialog || page.loadError || page.crash || page.url === 'about:blank') return false;
  const saysSo = [...page.text, ...page.elements.map(({ name }) => name)].some(saysLoading);
  return page.loading || saysSo || isStartingUp(page) || (isEmpty(page) && !isErrorPage(page));
}

export function crashHalt({ crash }: Observation): Halt | undefined {
  const next = 'Waiting will not help: report the error, or resume with steps that reload the page';
  return crash ? failed('wrong_page', `the app has crashed: ${quote(crash, 200)}`, next) : undefined;
}

/** A key that is equal for two reads of the same content, even if a reload gave the controls new refs. */
export function contentKeyOf({ url, elements, text, total, textLeftOut, scroll, dialog }: Observation): string {
  const controls = elements.map((element) => [element.role, stateKeyOf(element)]);
  return JSON.stringify([url, controls, text, total, textLeftOut, scroll.position, dialog?.message]);
}

/** Whether the page changed, not counting focus. `after` has to be the next read on the baseline of `before`. */
export function hasChanged(before: Observation, after: Observation): boolean {
  const { delta } = after;
  if (!delta || before.tabId !== after.tabId) return contentKeyOf(before) !== contentKeyOf(after);
  const edited = delta.changed.filter((change) => stateKeyOf(change.before) !== stateKeyOf(change.after));
  const lists = [delta.added, delta.removed, delta.textAdded, delta.textRemoved, edited];
  const isRedrawn =
    !delta.textAdded.length && !delta.textRemoved.length && contentKeyOf(before) === contentKeyOf(after);
  if (delta.urlChanged || delta.scrolled || delta.reordered) return true;
  return !isRedrawn && (delta.unlisted > 0 || lists.some((list) => list.length > 0));
}

function stateKeyOf({ name, value, checked, expanded, disabled, invalid }: PageElement): string {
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
