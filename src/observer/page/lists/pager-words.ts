// The words and the markup that pagers and "Load more" buttons go by.
import { wayByChevron } from './chevrons.js';
import { classOf } from './tree.js';
import { addressOf, squeeze } from './value.js';

export const PRESSABLE = 'a, button, [role=button], [role=link], input[type=button], input[type=submit]';

export type Way = 'forward' | 'previous' | 'first' | 'last' | 'more' | 'all' | 'retry';

const THINGS = String.raw`(?: \d+)?(?: (?:page|results?|posts|entries|items|rows|seite|beiträge|einträge|página|pagina|strona|sida|side|sivu|sayfa|страница))?`;
/** A count or a name for the rows, as in "5 products". */
const ROWS = String.raw`(?: [\p{L}\d]+){0,2}`;
const MORE = [
  String.raw`(?:load|show|see|view|get|fetch)(?: \d+)? (?:more|older|next|earlier)${ROWS}`,
  String.raw`(?:load|show|see|view) (?:the )?(?:\d+ remaining|remaining \d+)${ROWS}`,
  String.raw`more(?: (?:results|items|posts|rows|products))?|\d+ (?:more|hidden) (?:results|items|posts|rows|products)`,
  String.raw`(?:\d+ )?(?:mehr|weitere|meer)${ROWS} (?:laden|anzeigen|zeigen|tonen|weergeven)|(?:toon|laad) meer${ROWS}`,
  `(?:voir|afficher|charger) (?:plus|davantage)${ROWS}|plus de (?:résultats|produits)`,
  `(?:cargar|carregar|ver|mostrar) (?:más|mais)${ROWS}|(?:carica|mostra|vedi) (?:altr[ioe]|di più)${ROWS}`,
  `(?:visa|ladda|vis|hent|last inn|indlæs) (?:fler|flere|mer|mere)${ROWS}|(?:näytä|lataa) lisää${ROWS}`,
  `(?:pokaż|załaduj|wczytaj|zobacz) (?:więcej|kolejne)${ROWS}|(?:zobrazit|načíst) (?:další|více)${ROWS}`,
  `(?:показать|загрузить|показати) (?:ещё|еще|больше|ще|більше)${ROWS}`,
  `daha fazla(?:sını)?${ROWS} (?:göster|yükle|gör)|(?:muat|tampilkan) lebih banyak|xem thêm|(?:عرض|تحميل) المزيد`,
  '(?:もっと|さらに)(?:見る|表示|読み込む)|(?:加载|查看|显示|載入|顯示)更多|더 ?보기',
];
const ALL = [
  `(?:show|see|view|load) all${ROWS}|alle${ROWS} (?:anzeigen|ansehen|tonen|bekijken)|(?:visa|vis) all[ae]${ROWS}`,
  `tout (?:voir|afficher)|(?:voir|afficher) tou(?:t|s les|tes les)${ROWS}|(?:ver|mostrar) tod[oa]s?(?: [lao]+s)?${ROWS}`,
  `(?:mostra|vedi) tutt[ieo]${ROWS}|(?:pokaż|zobacz) wszystkie${ROWS}|показать все${ROWS}|すべて(?:見る|表示)|查看全部`,
];
const WORDS: [Way, string][] = [
  [
    'forward',
    `(?:go to )?(?:the )?(?:next|older|weiter|nächste|ältere|entradas antiguas|articles plus anciens|(?:page )?suivante?|(?:página )?siguiente|(?:pagina )?successiv[ao]|avanti|próxim[ao]|seguinte|volgende|następna|nästa|næste|neste|seuraava|další|sonraki|berikutnya|التالي|наступна|далее|следующая|次へ|次のページ|下一页|下一頁|다음)${THINGS}`,
  ],
  [
    'previous',
    `(?:go to )?(?:the )?(?:prev(?:ious)?|newer|vorherige|neuere|föregående|forrige|edellinen|předchozí|önceki|sebelumnya|السابق|(?:page )?précédente?|(?:página )?anterior|precedente|vorige|poprzednia|предыдущая|前へ|上一页|이전)${THINGS}`,
  ],
  ['first', '(?:go to )?(?:the )?first(?: page)?'],
  ['last', '(?:go to )?(?:the )?last(?: page)?'],
  ['more', MORE.join('|')],
  ['all', ALL.join('|')],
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

const OFFSET = /^(?:offset|start|skip|limitstart)$/i;
const CURSOR = /^(?:after|starting_after|max_id|next_?(?:cursor|token))$/i;

/** Whether a link leads to later rows of this same list, though perhaps not to the very next. */
export function linksFurther(control: Element): boolean {
  const address = addressOf(control);
  if (!address || !URL.canParse(address)) return false;
  const [to, here] = [new URL(address), new URL(location.href)];
  const isFurther = ([name, value]: [string, string]): boolean =>
    OFFSET.test(name)
      ? Number(value) > Number(here.searchParams.get(name) ?? 1)
      : CURSOR.test(name) && value !== (here.searchParams.get(name) ?? '');
  return to.origin === here.origin && to.pathname === here.pathname && [...to.searchParams].some(isFurther);
}

/** Whether a control's markup calls it "Load more", whatever language its words are in. */
export function isMarkedAsMore(control: Element): boolean {
  const marks = `${control.id} ${classOf(control)} ${control.getAttribute('data-testid')}`;
  return control.matches(PRESSABLE) && /load[-_]?more/i.test(marks);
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
  if (/(?:\b|_)prev(?:ious)?(?:\b|_)|(?:chevron|angle|arrow|caret)-?left|NavigateBefore/i.test(marks))
    return 'previous';
  return !label && control.matches(PRESSABLE) && !control.ariaLabel ? wayByChevron(control) : undefined;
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
