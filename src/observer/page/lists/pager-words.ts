// The words and the markup that pagers and "Load more" buttons go by.
import { classOf } from './tree.js';
import { addressOf, squeeze } from './value.js';

export const PRESSABLE = 'a, button, [role=button], [role=link], input[type=button], input[type=submit]';

export type Way = 'forward' | 'previous' | 'first' | 'last' | 'more' | 'all' | 'retry';

const THINGS = String.raw`(?: \d+)?(?: (?:page|results?|posts|entries|items|rows|seite|página|pagina))?`;
const WORDS: [Way, string][] = [
  [
    'forward',
    `(?:go to )?(?:the )?(?:next|older|weiter|nächste|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiv[ao]|avanti|próxim[ao]|seguinte|volgende|następna|nästa|далее|следующая|次へ|次のページ|下一页|下一頁|다음)${THINGS}`,
  ],
  [
    'previous',
    `(?:go to )?(?:the )?(?:prev(?:ious)?|newer|vorherige|(?:page )?précédente?|(?:página )?anterior|precedente|vorige|poprzednia|предыдущая|前へ|上一页|이전)${THINGS}`,
  ],
  ['first', '(?:go to )?(?:the )?first(?: page)?'],
  ['last', '(?:go to )?(?:the )?last(?: page)?'],
  [
    'more',
    String.raw`(?:load|show|see|view|get|fetch)(?: \d+)? (?:more|older|next|earlier)(?: [\p{L}\d]+){0,2}|more(?: (?:results|items|posts|rows))?|mehr (?:laden|anzeigen)|weitere(?: \p{L}+)? (?:laden|anzeigen)|(?:voir|afficher|charger) plus|(?:cargar|ver|mostrar) más|(?:carregar|ver) mais|(?:carica|mostra) altr[io]|meer (?:laden|tonen)|показать (?:ещё|еще)|もっと見る|加载更多|더 ?보기`,
  ],
  ['all', String.raw`(?:show|see|view|load) all(?: [\p{L}\d]+){0,2}`],
  ['retry', 'retry|try again'],
];
const PATTERNS = WORDS.map(([way, source]): [Way, RegExp] => [way, new RegExp(`^(?:${source})$`, 'iu')]);
const SIGNS: [Way, RegExp][] = [
  ['forward', /^(?:[›>→❯▶▸⟩〉]|chevron_right|navigate_next)$/],
  ['previous', /^(?:[‹<←❮◀◂⟨〈]|chevron_left|navigate_before)$/],
  ['last', /^(?:[»≫]|>>|>\|)$/],
  ['first', /^(?:[«≪]|<<|\|<)$/],
];
/** Stands for the page numbers that are left out. */
export const ELLIPSIS = /^(?:\.{2,3}|…)$/;
const PAGER = /pagina|pager|paging|page-?(?:numbers|links|nav)|tablenav-pages/i;

export function isPagerBox(element: Element): boolean {
  return PAGER.test(`${element.localName} ${element.id} ${classOf(element)} ${element.getAttribute('aria-label')}`);
}

export function labelOf(control: Element): string {
  return squeeze(control instanceof HTMLInputElement ? control.value : (control.textContent ?? ''));
}

/** The way that a control's words say it leads. */
export function wayByWords(control: Element): Way | undefined {
  const labels = [control.getAttribute('aria-label'), labelOf(control), control.getAttribute('title')];
  for (const label of [...labels, control.querySelector('img')?.alt]) {
    const words = squeeze((label ?? '').replace(/\(.*\)|[^\p{L}\d ]/gu, ' '));
    const [way] = PATTERNS.find(([, pattern]) => pattern.test(words)) ?? [];
    if (way) return way;
  }
  return undefined;
}

const PAGE_IN_ADDRESS = /([?&](?:p|pg|paged?|page[_-]?(?:no|num|number))=|\/page[/-])(\d+)\/?/i;

/** Whether a link leads to this same address with the next page's number. */
export function linksToNextPage(control: Element): boolean {
  const address = addressOf(control) ?? '';
  const pageOf = (url: string): number => Number(PAGE_IN_ADDRESS.exec(url)?.[2] ?? 1);
  const restOf = (url: string): string => url.replace(PAGE_IN_ADDRESS, '').replace(/#.*|[?&/]/g, '');
  return pageOf(address) === pageOf(location.href) + 1 && restOf(address) === restOf(location.href);
}

/** The way that a control's arrow, icon or class says it leads. */
export function wayBySign(control: Element): Way | undefined {
  const label = labelOf(control);
  const [way] = SIGNS.find(([, pattern]) => pattern.test(label)) ?? [];
  if (way || /\d/.test(label)) return way;
  const parent = control.parentElement?.childElementCount === 1 ? [control.parentElement] : [];
  const marks = [control, ...parent, ...control.querySelectorAll('i, svg')]
    .map((each) => `${classOf(each)} ${each.id} ${each.getAttribute('rel')} ${each.getAttribute('data-testid')}`)
    .join(' ');
  if (/jump|double|chevrons/i.test(marks)) return undefined;
  if (/(?:\b|_)next(?:\b|_)|(?:chevron|angle|arrow|caret)-?right|NavigateNext/i.test(marks)) return 'forward';
  return /(?:\b|_)prev(?:ious)?(?:\b|_)|(?:chevron|angle|arrow|caret)-?left|NavigateBefore/i.test(marks)
    ? 'previous'
    : undefined;
}

/** Whether a row holds only the list's own "Load more" or pager, and no record. */
export function isListControl(row: Element): boolean {
  const controls = row.matches(PRESSABLE) ? [row] : [...row.querySelectorAll(PRESSABLE)];
  const [control] = controls;
  if (!control) return false;
  if (controls.length > 1) {
    const isPaging = (each: Element): boolean =>
      /^\d+$/.test(labelOf(each)) || ELLIPSIS.test(labelOf(each)) || wayByWords(each) !== undefined;
    return (
      controls.every(isPaging) &&
      (isPagerBox(row) || labelOf(row).replace(/[\d\s.…]|next|prev(?:ious)?/gi, '').length < 3)
    );
  }
  return labelOf(control) === labelOf(row) && /more|forward|retry/.test(wayByWords(control) ?? '');
}
