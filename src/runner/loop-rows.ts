// Keeps a step of a loop among the rows of the list in which it began.
import type { PageElement } from '../observer/model.js';
import { bare } from '../observer/wording.js';
import { REMOVES, stemOf } from './stem.js';

/** A control that brings more of the page belongs to no row, and may be drawn anywhere in the next round. */
const PAGES = /^(?:next|prev|previous|older|newer|continue|more|(?:load|show|see|view)\b.*\bmore)\b/;
/** A heading that parts one list by time or by initial. */
const GROUP_HEADING =
  /^(?:\p{L}?|new|later)$|\b(?:today|yesterday|tomorrow|earlier|older|recent|upcoming|overdue|ago|days?|week|month|year|(?:mon|tues|wednes|thurs|fri|satur|sun)day|jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?|heute|gestern|hier|aujourd hui|hoy|ayer)\b|[今昨][天日]/u;

/** Counts and plurals change as rows are removed. */
function plainTitle(title: string): string {
  return bare(title)
    .replace(/\d+|s\b/g, '')
    .trim();
}

/** The innermost section that is neither the control's own row nor its column. */
function titleOf({ sections = [], row = [], listPlace }: PageElement): string {
  const isColumn = (section: string, at: number): boolean =>
    !at && listPlace?.item === 'tr' && /^actions?$/i.test(section);
  return plainTitle(sections.find((section, at) => !row.includes(section) && !isColumn(section, at)) ?? '');
}

/** Whether the boxes around two controls could come from one template. A state such as `unread` may be added. */
function shareClasses(a: PageElement, b: PageElement): boolean {
  return (a.listPlace?.classes ?? []).every((own, at) => {
    const other = b.listPlace?.classes[at] ?? '';
    return !own || !other || own.split(' ').some((name) => other.split(' ').includes(name));
  });
}

function isInSameList({ listPlace: a }: PageElement, { listPlace: b }: PageElement): boolean {
  return a?.list !== undefined && a.list === b?.list && a.path === b.path;
}

function areOfOneKind(a: PageElement, b: PageElement): boolean {
  const [one, other] = [a.listPlace, b.listPlace];
  if (one?.item !== other?.item) return false;
  if (one?.item && titleOf(a) === titleOf(b)) return true;
  return isInSameList(a, b) || (one?.path === other?.path && shareClasses(a, b));
}

/** Whether the control is in a list item, or in one of several boxes of a kind. */
function isListed(element: PageElement, all: readonly PageElement[]): boolean {
  return element.inRow === true || all.some((other) => other.ref !== element.ref && areOfOneKind(element, other));
}

export class LoopRows {
  /** The like-named controls at the last look. */
  #seen: readonly PageElement[] = [];
  #first: PageElement | undefined;
  /** The loop began on the only control of its name, which says little about a list. */
  #wasAlone = false;
  /** The titles under which rows of the list were found. */
  readonly #titles = new Set<string>();
  /** The refs of the list's controls. The last card of a list is read differently, but keeps its ref. */
  readonly #members = new Set<string>();

  /** Fixes the list by the control that the first round acted on. */
  begin(element: PageElement | undefined): void {
    if (this.#first || !element) return;
    this.#first = this.#seen.find(({ ref }) => ref === element.ref) ?? element;
    this.#wasAlone = this.#seen.every(({ ref }) => ref === element.ref);
    this.#titles.add(titleOf(this.#first));
    this.among(this.#seen);
  }

  /** Those of the like-named `elements` that the step may act on. With `needsRow`, it never begins outside a list. */
  among(elements: readonly PageElement[], needsRow: boolean = false): PageElement[] {
    this.#seen = elements;
    const first = this.#first;
    if (elements.every((element) => PAGES.test(stemOf(element)))) return [...elements];
    if (!first) return this.#toBeginWith(elements, needsRow);
    if (this.#wasAlone) {
      const isRemoval = first.inRow && REMOVES.test(stemOf(first));
      return elements.filter((element) => !isRemoval || element.inRow);
    }
    const members = elements.filter((element) => this.#belongs(first, element));
    for (const member of members) {
      this.#members.add(member.ref);
      if (!this.#titles.has(titleOf(member)) && members.length > 1) this.#titles.add(titleOf(member));
    }
    return members;
  }

  /** Whether the controls stand each on its own, so that nothing says which of them the loop is to begin with. */
  isUnclear(elements: readonly PageElement[]): boolean {
    if (this.#first || elements.length < 2) return false;
    const isOneLink = elements.every(({ href }) => href && !href.endsWith('#') && href === elements[0]?.href);
    return !isOneLink && !elements.some((element) => PAGES.test(stemOf(element)) || isListed(element, elements));
  }

  /** The controls at the last look that were left alone, though their rows may be part of the list. */
  get doubtful(): PageElement[] {
    const first = this.#first;
    if (!first) return [];
    const all = this.#seen;
    const members = this.among(all);
    const mayBelong = (element: PageElement): boolean =>
      first.listPlace?.item === element.listPlace?.item &&
      (first.listPlace?.path === element.listPlace?.path || isListed(element, all));
    return all.filter((element) => !members.includes(element) && mayBelong(element));
  }

  #toBeginWith(elements: readonly PageElement[], needsRow: boolean): PageElement[] {
    const listed = elements.filter((element) => isListed(element, elements));
    const inCompany = listed.filter((element) =>
      listed.some((other) => other !== element && this.#isOneList(element, other)),
    );
    return inCompany.length ? inCompany : listed.length || needsRow ? listed : [...elements];
  }

  #isOneList(a: PageElement, b: PageElement): boolean {
    if (!areOfOneKind(a, b)) return false;
    const titles = [a, b].map(titleOf);
    return isInSameList(a, b) || titles[0] === titles[1] || titles.every((title) => GROUP_HEADING.test(title));
  }

  #belongs(first: PageElement, element: PageElement): boolean {
    if (this.#members.has(element.ref) || this.#isOneList(first, element)) return true;
    if (!areOfOneKind(first, element)) return false;
    const title = titleOf(element);
    // The last card of a list has the list's title in its row.
    const ownTitles = (element.sections ?? []).filter((section) => element.row?.includes(section)).map(plainTitle);
    if ([title, ...ownTitles].some((each) => this.#titles.has(each))) return true;
    // Several like rows under another heading are another group of the list. That is too little to delete them on.
    const isGroup = this.#seen.some((other) => other.ref !== element.ref && this.#isOneList(element, other));
    return isGroup && !REMOVES.test(stemOf(element));
  }
}
