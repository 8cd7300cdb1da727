// The helpers in this folder are copied into an exported Playwright file, each only if the file uses it. A blank line
// sets off each declaration.
import { type Frame, selectors } from '@playwright/test';

/** Words that a control's row or section has. They are a whole cell or title, unless `part` says what is beside them. */
export interface Words {
  text: string;
  column?: string;
  /** Which of the row's texts, from 1. It decides where there are no columns. */
  position?: number;
  part?: { phrase?: number; before?: string; after?: string; separator?: string };
}

/** Where a control has to be. */
export interface Place {
  row?: Words[];
  /** The dialogs, groups, headings and frames that it is in. */
  sections?: Words[];
  /** Words that its row or one of its sections has. */
  around?: Words[];
  /** Texts of the form or section around a checkbox that is in no row. */
  near?: string[];
  /** The nearest title over its row. */
  list?: string;
  /** From 1. The header row is 0, and the last row -1. */
  rowNumber?: number;
  /** The words beside a field that has no label. */
  caption?: string;
  /** A word in the markup of a control that has no name. */
  icon?: string;
  /** The control's name once its row's item is taken out, as "Remove" is of "Remove Apron". */
  nameBesideItem?: string;
  inDialog?: boolean;
  inPopup?: boolean;
  inRow?: boolean;
  frames?: string[];
}

/** Runs in the page. It keeps an element only if it is in a place, so Playwright checks that at the moment it acts. */
export function placeEngine() {
  const CONTROL =
    'a[href], button, input, select, textarea, [role=button], [role=link], [role=checkbox], [role=switch]';
  const ACTION = 'button, select, textarea, [role=button], script, style, svg';
  const CELL = 'td, th, [role=cell], [role=gridcell], [role=rowheader], [role=columnheader]';
  const ROW = 'tr, li, article, [role=row], [role=listitem], [role=article], [role=treeitem]';
  const HEADING = 'h1, h2, h3, h4, h5, h6, [role=heading]';
  const DIALOG = 'dialog, [role=dialog], [role=alertdialog], [aria-modal=true], .modal';
  const LANDMARKS = {
    navigation: 'nav, [role=navigation]',
    header: 'header, [role=banner]',
    footer: 'footer, [role=contentinfo]',
    sidebar: 'aside, [role=complementary]',
    search: 'search, [role=search]',
    toolbar: '[role=toolbar]',
    menu: '[role=menu], [role=menubar]',
    dialog: DIALOG,
  };
  const AMOUNT = /\p{Sc} ?\d[\d.,]*|\d[\d.,]* ?\p{Sc}|\(\d{1,3}\+?\)/gu;
  const BADGE = /^(?:new|sale|on sale|popular|featured|in stock)$/;
  const PHRASE_END = '(?:[,;:·•|/()]| [-–—] )';

  const fold = (text?: string | null) => (text ?? '').normalize('NFKC').replace(/\s+/g, ' ').trim().toLowerCase();
  const bare = (text: string) => fold(text.replace(AMOUNT, ' ')).replace(/ ?[:*]$/, '');
  const literally = (text: string) => fold(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');
  const isNaming = (text: string) => /[\p{L}\p{N}]/u.test(bare(text)) && !BADGE.test(text);
  const parentOf = (node: Element) =>
    node.assignedSlot ?? node.parentElement ?? (node.getRootNode() as ShadowRoot).host;
  const ancestorsOf = (node: Element): Element[] =>
    parentOf(node) ? [parentOf(node), ...ancestorsOf(parentOf(node))] : [];

  type Piece = { text: string; holder: Element; start: Text };
  const follows = (one: Node, other: Node) => !!(other.compareDocumentPosition(one) & Node.DOCUMENT_POSITION_FOLLOWING);

  /** The visible texts of a box, one for each cell, line or link, without those of its buttons. */
  function textsOf(box: Element, control?: Element): Piece[] {
    const texts: Piece[] = [];
    let isOpen = false;
    const visit = (node: Element) => {
      const { display, visibility } = getComputedStyle(node);
      if (display === 'none' || visibility === 'hidden') return;
      const isApart = !/^(?:inline|contents)$/.test(display) || node.matches(`br, ${CONTROL}`);
      if (isApart) isOpen = false;
      if (node === control || node.matches(ACTION)) return;
      const assigned = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [];
      for (const child of assigned.length ? assigned : (node.shadowRoot ?? node).childNodes) {
        if (child instanceof Element) visit(child);
        else if (child instanceof Text && (isOpen || child.data.trim())) {
          if (!isOpen) texts.push({ text: '', holder: node, start: child });
          texts[texts.length - 1].text += child.data;
          isOpen = true;
        }
      }
      if (isApart) isOpen = false;
    };
    visit(box);
    return texts.map((each) => ({ ...each, text: fold(each.text) }));
  }

  function has(text: string, { text: words, part }: Words): boolean {
    if (!fold(words)) return false;
    if (!part) return text === fold(words) || bare(text) === fold(words).replace(/ ?[:*]$/, '');
    const side = (saved: string) => literally(saved).replace('\\*', '.*');
    const phrases = `(?:(?:(?!${PHRASE_END}).)*${PHRASE_END} ?){${part.phrase ?? 0}}`;
    const start =
      part.before === '*' ? '(?:.* )?' : part.before ? `(?:.*${PHRASE_END} ?)?${side(part.before)} ?` : phrases;
    const end =
      part.after === '*' ? '(?:[.,!?]?(?: .*)?)' : `${part.after ? ` ?${side(part.after)}` : ''}(?: ?${PHRASE_END}.*)?`;
    const pattern = new RegExp(`^${start}${literally(words)}${end}$`);
    return pattern.test(text) || pattern.test(bare(text));
  }

  /** The number and the heading of the column that an element is in. */
  function columnOf(element: Element): { number: number; heading?: string } | undefined {
    const cell = element.closest(CELL);
    const row = cell?.closest('tr, [role=row]');
    if (!cell || !row) return undefined;
    const numberOf = (each: Element) => {
      const cells = [...(each.parentElement?.children ?? [])];
      const before = cells.slice(0, cells.indexOf(each)).map((other) => Number(other.getAttribute('colspan') ?? 1));
      return Number(each.getAttribute('aria-colindex') ?? before.reduce((sum, span) => sum + span, 1));
    };
    const table = row.closest('table, [role=table], [role=grid], [role=treegrid]');
    const headers = table?.querySelectorAll('thead :is(th, td), tr:not(:has(td)) > th, [role=columnheader]') ?? [];
    const header = [...headers].filter((each) => numberOf(each) === numberOf(cell)).pop();
    return { number: numberOf(cell), heading: fold(header?.textContent).replace(/ ?[▲▼↑↓↕]$/, '') || undefined };
  }

  function shapeOf(box: Element): string {
    return [...box.children].flatMap((child) => (child.matches(CONTROL) ? [] : child.tagName)).join();
  }

  /** Whether a box is one of several of its kind, as the rows of a list are. */
  function isRepeated(box: Element): boolean {
    const isLike = (other: Element) =>
      other.className === box.className ||
      [...other.classList].some((name) => box.classList.contains(name)) ||
      shapeOf(other) === shapeOf(box);
    const siblings = [...(box.parentNode?.children ?? [])].filter((other) => other !== box);
    return siblings.some((other) => other.tagName === box.tagName && textsOf(other).length > 0 && isLike(other));
  }

  /** The boxes that may be the control's row, innermost first. None reaches past a row that has words of its own. */
  function rowsOf(control: Element): Element[] {
    const rows: Element[] = [];
    const labels = [...((control as HTMLInputElement).labels ?? [])];
    const ownNames = [control.ariaLabel, control.textContent, ...labels.map((each) => each.textContent)].map(fold);
    for (const box of ancestorsOf(control)) {
      if (box.matches('html, main, [role=main]')) break;
      const isWorded = textsOf(box, control).some(({ text }) => isNaming(text) && !ownNames.includes(text));
      if (!isWorded || (box.closest(CELL) && !box.matches(ROW))) continue;
      if (box.matches('ul, ol, table, tbody, [role=list], [role=rowgroup]') && !parentOf(box).closest(ROW)) break;
      if (rows.length && box.matches('body')) break;
      rows.push(box);
      if (box.matches(`${ROW}, ${DIALOG}`) || box.querySelector(HEADING) || isRepeated(box)) break;
    }
    return rows;
  }

  function twinsIn(box: Element, control: Element): Element[] {
    const isTwin = (other: Element) => other !== control && other.textContent === control.textContent;
    return fold(control.textContent) ? [...box.getElementsByTagName(control.tagName)].filter(isTwin) : [];
  }

  function isDivided(dividers: Element[], { start }: Piece, control: Element): boolean {
    const isApart = (each: Element) => !each.contains(start) && !each.contains(control);
    return dividers.some((each) => isApart(each) && follows(each, start) !== follows(each, control));
  }

  /**
   * In a list whose items have no boxes, each item starts a line as the others do. So the control is another item's if
   * a later line starts as these words do, unless the box is one of several items, or its items all have such a line.
   */
  function isOfOtherItem(box: Element, words: Piece, control: Element): boolean {
    const isItem = (other: Element) =>
      other !== box &&
      other.tagName === box.tagName &&
      (twinsIn(other, control).length > 0 || (shapeOf(box) !== '' && shapeOf(other) === shapeOf(box)));
    if ([...(box.parentNode?.children ?? [])].some(isItem)) return false;
    const lineOf = ({ start }: Piece) => {
      const range = document.createRange();
      range.selectNodeContents(start);
      return range.getClientRects()[0] ?? range.getBoundingClientRect();
    };
    const kindOf = ({ holder }: Piece) => `${holder.tagName} ${holder.className}`;
    const starts = textsOf(box, control).filter(
      (each) => isNaming(each.text) && kindOf(each) === kindOf(words) && Math.abs(lineOf(each).x - lineOf(words).x) < 2,
    );
    const { y, height } = control.getBoundingClientRect();
    const beside = starts.filter((each) => lineOf(each).top < y + height / 2 && y + height / 2 < lineOf(each).bottom);
    const owner = beside[0] ?? starts.filter(({ start }) => follows(control, start)).pop();
    if (!owner || owner.start === words.start) return false;
    const all = [control, ...twinsIn(box, control)];
    const linesOf = (one: Element) =>
      starts.filter((each) => follows(one, each.start) && !isDivided(all, each, one)).length;
    const isRegular = all.length > 1 && all.every((each) => linesOf(each) === linesOf(control));
    return !(isRegular && follows(control, words.start) && linesOf(control) > 1);
  }

  function rowHas(row: Element, control: Element, words: Words): boolean {
    const isFlat = !row.matches(ROW);
    const twins = isFlat ? twinsIn(row, control) : [];
    // Words beside another such control, under another heading, or in another item, are not this control's.
    const texts = textsOf(row, control).filter(
      (each) => (!BADGE.test(each.text) || has(each.text, words)) && !isDivided(twins, each, control),
    );
    return texts.some((piece, index) => {
      const { text, holder } = piece;
      const item = holder.closest(ROW);
      if (!has(text, words) || (isFlat && item && row.contains(item) && !item.contains(control))) return false;
      if (isFlat && isDivided([...row.querySelectorAll(HEADING)], piece, control)) return false;
      const namesTheItem = words.position === 1 || (!words.position && words.part);
      if (isFlat && namesTheItem && isOfOtherItem(row, piece, control)) return false;
      const column = columnOf(holder);
      if (column && words.column?.startsWith('#')) return words.column === `#${column.number}`;
      if (column?.heading && words.column) return bare(column.heading) === bare(words.column);
      const isLead = !texts.slice(0, index).some((each) => isNaming(each.text));
      if (words.position) return words.position === index + 1 || (words.position === 1 && isLead);
      return !isFlat || row === rowsOf(control)[0] || isRepeated(row) || isLead;
    });
  }

  /** The names of the groups and headings over a control, innermost first. A guess is a plain text that leads a box. */
  function titlesOver(control: Element): { text: string; isGuess?: boolean }[] {
    const titles: { text: string; isGuess?: boolean }[] = [];
    const levelOf = (heading: Element) => Number(heading.ariaLevel ?? /\d/.exec(heading.tagName)?.[0] ?? 2);
    let level = 7;
    for (const inner of [control, ...ancestorsOf(control)]) {
      const box = parentOf(inner);
      if (!box) break;
      const siblings = [...(inner.parentNode?.children ?? [])];
      const earlier = siblings.slice(0, siblings.indexOf(inner)).reverse();
      for (const other of earlier) {
        // A heading inside another card or section titles only that.
        const isBanner = !other.matches(`${ROW}, section, form`) && textsOf(other).length <= 2 && !isRepeated(other);
        const heading = other.matches(HEADING) ? other : isBanner ? other.querySelector(HEADING) : undefined;
        if (!heading?.checkVisibility() || levelOf(heading) >= level) continue;
        level = levelOf(heading);
        titles.push({ text: fold(heading.textContent) });
      }
      const root = box.getRootNode() as Document;
      const labels = box.getAttribute('aria-labelledby')?.split(' ') ?? [];
      const own = labels.map((id) => root.getElementById(id)?.textContent).join(' ') || box.ariaLabel;
      titles.push({ text: fold(own ?? box.querySelector(':scope > :is(legend, caption, summary)')?.textContent) });
      for (const [text, kind] of Object.entries(LANDMARKS)) if (box.matches(kind)) titles.push({ text, isGuess: true });
      const first = earlier[earlier.length - 1];
      const plain = earlier.find((other) => other.tagName === first.tagName && other.className === first.className);
      const isTitle = plain && !plain.matches(`${ROW}, ${CELL}`) && !isRepeated(inner) && textsOf(plain).length === 1;
      if (isTitle) titles.push({ text: textsOf(plain)[0].text, isGuess: true });
      if (box.matches(DIALOG)) break;
    }
    return [...titles, { text: columnOf(control)?.heading ?? '', isGuess: true }].filter(({ text }) => text);
  }

  function hasRowNumber(control: Element, wanted: number): boolean {
    const row = control.closest('tr, [role=row]') ?? control.closest(ROW) ?? rowsOf(control).find(isRepeated);
    const isHeader = (each: Element) => each.matches('thead *, tr:not(:has(td)), :has([role=columnheader])');
    if (!row || isHeader(row)) return !!row && wanted === 0;
    const rows = [...(row.parentNode?.children ?? [])].filter(
      (each) => each.tagName === row.tagName && each.clientHeight > 0 && !isHeader(each),
    );
    return row === rows[wanted < 0 ? rows.length - 1 : wanted - 1];
  }

  function isIn(control: Element, place: Place): boolean {
    const { row = [], sections = [], around = [], frames = [], list, caption, icon, rowNumber } = place;
    const [rows, above] = [rowsOf(control), ancestorsOf(control)];
    const titles = [...titlesOver(control), ...frames.map((name) => ({ text: fold(name), isGuess: true }))];
    const inSection = (words: Words) => titles.some(({ text }) => has(text, words));
    const inRow = (all: Words[]) => rows.some((each) => all.every((words) => rowHas(each, control, words)));
    const nearest = titles.find(({ text, isGuess }) => {
      const isOwn = row.some((words) => has(text, words)) || rows[0]?.matches(ROW) === true;
      const isOfRow = isOwn && textsOf(rows[rows.length - 1] ?? control).some((each) => each.text === text);
      return has(text, { text: list ?? '' }) || !(isGuess || isOfRow || row.some((words) => has(text, words)));
    });
    // Items that have no boxes of their own are known by their headings.
    const isLoose = !rows.some((each) => each.matches(ROW) || isRepeated(each));
    const heading = titles.find(({ isGuess }) => !isGuess)?.text ?? '';
    const isUnderHeading = isLoose && row.every((words) => has(heading, words));
    const form = above.find((each) => each.matches(`${ROW}, ${DIALOG}, form, section, body`)) ?? control;
    const isInForm = (text: string) => textsOf(form).some((each) => has(each.text, { text }));
    const isCaption = (text: string) => inRow([{ text }]) || inSection({ text }) || hasTextBefore(control, text);
    return (
      (!row.length || inRow(row) || isUnderHeading) &&
      sections.every(inSection) &&
      (place.near ?? []).every((text) => inSection({ text }) || isInForm(text)) &&
      around.every((words) => inRow([words]) || inSection(words)) &&
      (!list || !nearest || has(nearest.text, { text: list })) &&
      (!place.nameBesideItem || namesItem(control, rows[rows.length - 1], place.nameBesideItem)) &&
      (!caption || isCaption(caption)) &&
      (!icon ||
        fold(icon)
          .split(' ')
          .every((word) => fold(control.outerHTML).includes(word))) &&
      (rowNumber === undefined || hasRowNumber(control, rowNumber)) &&
      (!place.inDialog || above.some((each) => each.matches(DIALOG) || getComputedStyle(each).position === 'fixed')) &&
      (!place.inPopup || above.some((each) => /absolute|fixed/.test(getComputedStyle(each).position))) &&
      (!place.inRow || rows.length > 0)
    );
  }

  function namesItem(control: Element, row: Element | undefined, rest: string): boolean {
    const name = fold(control.ariaLabel ?? control.textContent);
    return textsOf(row ?? control, control).some(({ text }) => fold(name.replace(text, ' ')) === fold(rest));
  }

  function hasTextBefore(control: Element, text: string): boolean {
    const isLast = (each: Element) => each.previousElementSibling !== null;
    const before = [control, ...ancestorsOf(control)].find(isLast)?.previousElementSibling;
    return !!before && has(fold(before.textContent), { text });
  }

  const queryAll = (control: Element, place: string) => (isIn(control, JSON.parse(place)) ? [control] : []);
  return { queryAll, query: (control: Element, place: string) => queryAll(control, place)[0] };
}

/** Each version of the engine has a name of its own, since the files that one worker runs share their engines. */
export const PLACE = `place${[...String(placeEngine)].reduce((sum, each) => (sum * 31 + each.charCodeAt(0)) % 1e9, 0)}`;

export async function registerPlaces(): Promise<void> {
  await selectors.register(PLACE, placeEngine).catch((error: Error) => {
    if (!error.message.includes('already registered')) throw error;
  });
}

/** Makes the selector that narrows a locator to a place. */
export type Where = (place: Place) => string;

export async function whereIn(frame: Frame): Promise<Where> {
  const frames: string[] = [];
  for (let each = frame; each.parentFrame(); each = each.parentFrame() as Frame) {
    const element = await each.frameElement();
    frames.push((await element.getAttribute('aria-label')) ?? (await element.getAttribute('title')) ?? '');
  }
  return (place) => `${PLACE}=${JSON.stringify({ ...place, frames })}`;
}
