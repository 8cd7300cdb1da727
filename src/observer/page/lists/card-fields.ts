// Splits a card or a list item into fields, and names each by its label, its markup or what it holds.
import { observer } from './observer.js';
import { shownRating } from './shown-rating.js';
import { childrenOf, classOf, HEADING, HOLDS_NO_ROWS, wordsIn } from './tree.js';
import { addressOf, BOX, FIELD, isForReaders, squeeze, type Value, valueIn } from './value.js';

export interface Field {
  key: string;
  name: string;
  aliases: string[];
  value: Value;
}

/** Words in a class that say what an element holds. Most others say how it looks. */
const NOUNS = new Set(
  `name title price cost amount total author user owner assignee date time status state label tag category description
  summary excerpt subject sender from email phone address city country location company role rating score stock
  availability quantity qty sku code id index number brand size count comment vote year salary duration type quote`.split(
    /\s+/,
  ),
);
const LOOKS =
  /^(?:row|col|flex|grid|block|inline|item|card|body|content|header|footer|text|left|right|center|small|large|bold|muted|btn|button|link|icon|active|container|wrapper|inner|main|truncate|relative|absolute|italic|underline|uppercase|rounded|border|shadow|odd|even|first|last|cell|value|grow)$/;
const MONEY = /^(?:\p{Sc} ?[\d.,\s]+[kKM]?|[\d.,\s]+ ?(?:\p{Sc}|EUR|USD|GBP|CHF|kr)|(?:EUR|USD|GBP|CHF) [\d.,\s]+)$/u;
const LABELLED = /^(\p{L}[\p{L} ]{1,23}): (.+)$/u;
const TITLE_WORDS = ['Title', 'Name'];

const capital = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1);

function nounOf(element: Element): string | undefined {
  const declared = ['data-label', 'data-field', 'itemprop'].map((name) => element.getAttribute(name)).find(Boolean);
  if (declared) return capital(declared);
  // Only a class's last word counts: `product-price` is a price, and `price-box` is not.
  const tokens = [...element.classList, element.getAttribute('data-testid') ?? '', element.getAttribute('slot') ?? ''];
  const words = tokens.map((token) => wordsIn(token).at(-1) ?? '');
  const noun = words.find((word) => NOUNS.has(word) || NOUNS.has(word.replace(/s$/, '')));
  return noun && capital(noun);
}

/** The word of an element's only class, if that may be a name. */
function ownWordOf(element: Element): string | undefined {
  const word = classOf(element).trim();
  return /^[a-z]{3,}$/.test(word) && !LOOKS.test(word) ? capital(word) : undefined;
}

function ownTextsOf(element: Element, texts: string[] = []): string[] {
  observer.forEachChild(element, (child) => {
    if (child instanceof HTMLSlotElement) ownTextsOf(child, texts);
    else if (child instanceof Text) texts.push(child.data);
  });
  return texts;
}

/** Signs that only stand between its children are no text. */
function hasOwnText(element: Element): boolean {
  return /[^\s|•·,/–—-]/.test(ownTextsOf(element).join(''));
}

function isStruck(element: Element): boolean {
  return getComputedStyle(element).textDecorationLine.includes('line-through');
}

function isOldPrice(element: Element): boolean {
  return isStruck(element) && MONEY.test(squeeze(element.textContent ?? ''));
}

/** A price whose sign, whole part and cents each have an element. */
function isSplitPrice(element: Element, children: Element[]): boolean {
  const isSign = (child?: Element): boolean => /^\p{Sc}$/u.test(child?.textContent?.trim() ?? '');
  return (isSign(children[0]) || isSign(children.at(-1))) && MONEY.test(valueIn(element).text);
}

interface Place {
  path: string;
  /** The name that a box around it gives. */
  noun?: string;
  label?: string;
  url?: string;
  isTitle?: boolean;
  isStruck?: boolean;
}

class Splitter {
  readonly fields: Field[] = [];
  readonly #counts = new Map<string, number>();
  #last: { element: Element; field: Field } | undefined;

  visit(element: Element, outer: Place, isItem: boolean = false): void {
    if (element.matches(`${BOX}, ${FIELD}`)) {
      this.#addControl(element, outer);
      return;
    }
    if (HOLDS_NO_ROWS.test(element.localName)) return;
    if (!isItem && (!observer.isRendered(element) || isForReaders(getComputedStyle(element)))) return;
    const children = childrenOf(element);
    const place: Place = {
      ...outer,
      path: isItem ? '' : `${outer.path} ${element.localName}`,
      noun: (isItem ? undefined : nounOf(element)) ?? outer.noun,
      url: addressOf(element) ?? outer.url,
      isTitle: outer.isTitle || element.matches(HEADING),
      isStruck: outer.isStruck || isStruck(element),
    };
    const hasText = hasOwnText(element);
    const isWhole =
      !children.length || element.matches('[role=img]') || (place.label && (hasText || children.length < 2));
    if (isWhole || isSplitPrice(element, children) || shownRating(element)) this.#add(element, place, valueIn(element));
    else if (hasText) this.#visitSentence(element, children, place);
    else this.#visitAll(children, place);
  }

  /** Text with elements in it is one field, and each link, block or named part in it is another. */
  #visitSentence(element: Element, children: Element[], place: Place): void {
    const value = valueIn(element);
    const hasBlocks = children.some(
      (child) => /^(?:block|flex|grid|list-item)/.test(getComputedStyle(child).display) || isOldPrice(child),
    );
    const isPart = (child: Element): boolean =>
      hasBlocks || nounOf(child) !== undefined || child.matches(`a[href], time, ${BOX}, ${FIELD}`);
    const parts = children.filter(isPart);
    const own = hasBlocks ? squeeze(ownTextsOf(element).join(' ')) : value.text;
    const [, label] = /^(\p{L}[\p{L} ]{1,23}):$/u.exec(own) ?? [];
    const isLabelled = !hasBlocks && !place.isTitle && this.#hasText && parts.length < 2 && LABELLED.test(own);
    const startsWithPart = parts[0] && !parts[0].previousSibling?.textContent?.trim();
    if (label) this.#visitAll(children, { ...place, label });
    else if (isLabelled) this.#add(element, place, value);
    else {
      // A heading is the title as a whole, with its link.
      const sentence = { text: own, url: place.isTitle ? value.url : undefined };
      const isFirst = place.isTitle || !startsWithPart;
      if (isFirst) this.#add(element, place, sentence);
      this.#visitAll(parts, { ...place, noun: undefined, isTitle: false });
      if (!isFirst) this.#add(element, place, sentence);
    }
  }

  /** An item's first words are its own, whatever colon they have. */
  get #hasText(): boolean {
    return this.fields.some(({ value }) => !value.isBox);
  }

  /** A term, or words that end in a colon, name what follows them. */
  #visitAll(elements: Element[], place: Place): void {
    let label: string | undefined;
    for (const [index, element] of elements.entries()) {
      const text = element.childElementCount > 1 ? '' : squeeze(element.textContent ?? '');
      const isTerm = element.localName === 'dt' || (/^[^:]{1,30}:$/.test(text) && index < elements.length - 1);
      if (!isTerm) this.visit(element, label ? { ...place, label } : place);
      if (isTerm || element.localName !== 'dd') label = isTerm ? text.replace(/ ?:$/, '') : undefined;
    }
  }

  #addControl(control: Element, place: Place): void {
    if (!observer.isRendered(control) && !control.matches(BOX)) return;
    const value = valueIn(control);
    if (control.matches(BOX) && !value.isBox) return;
    const isButton = control.matches('[type=submit], [type=button]');
    const noun = nounOf(control) ?? (value.isBox ? 'Checked' : isButton ? 'Action' : (place.noun ?? 'Value'));
    this.#add(control, { path: place.path, label: place.label, noun }, value);
  }

  #add(element: Element, place: Place, shown: Value): void {
    if (!/[^\s|•·,/–—-]/.test(shown.text)) return;
    const value = { ...shown, url: shown.url ?? place.url };
    const isPicture = element.localName === 'img';
    const mayBeLabelled = !place.label && !place.isTitle && !place.url && this.#hasText;
    const [, label = place.label, rest] = (mayBeLabelled && LABELLED.exec(value.text)) || [];
    const kind = isPicture ? 'Image' : element.closest('button, [role=button]') ? 'Action' : undefined;
    const byMarkup = kind ?? place.noun ?? (place.isTitle ? 'Title' : undefined);
    const byContent = element.localName.endsWith('time') ? 'Date' : MONEY.test(value.text) ? 'Price' : undefined;
    // Free text may start with any word and a colon, so a label in it counts only where the markup gives no other name.
    const isLabel = label && (!rest || !byMarkup || byMarkup.toLowerCase() === label.toLowerCase());
    // A price that is struck out must not take the column of the prices that hold.
    const former = place.isStruck && byContent === 'Price' ? 'Old price' : undefined;
    const named = former ?? (isLabel ? label : undefined) ?? byMarkup ?? byContent ?? ownWordOf(element);
    if (isLabel && rest) value.text = rest;
    const last = this.#last;
    const isSibling = last?.element.parentNode === element.parentNode && last?.element.localName === element.localName;
    const isRun = element.matches('li, dd') || (named && !byContent && classOf(element));
    if (last && isSibling && isRun && last.field.name === (named ?? last.field.name) && !value.isBox) {
      last.field.value.text += `, ${value.text}`;
      return;
    }
    const base = named ?? `${place.path}.${element.classList[0] ?? ''}`;
    const count = this.#counts.get(base) ?? 0;
    this.#counts.set(base, count + 1);
    const aliases = [byContent, ownWordOf(element), nounOf(element)].flatMap((alias) =>
      alias && !count && !former ? alias : [],
    );
    const field = { key: `${count} ${base}`, name: named ?? (value.url ? 'Link' : 'Text'), aliases, value };
    this.fields.push(field);
    this.#last = { element, field };
  }
}

export function fieldsOf(item: Element): Field[] {
  const splitter = new Splitter();
  splitter.visit(item, { path: '' }, true);
  const { fields } = splitter;
  const title =
    fields.find(({ name }) => TITLE_WORDS.includes(name)) ?? fields.find(({ name }) => /^(?:Link|Text)$/.test(name));
  if (title?.name === 'Link') title.name = 'Title';
  title?.aliases.push(...TITLE_WORDS);
  // A link around the whole card is the title's alone.
  for (const field of title?.value.url ? fields : [])
    if (field !== title && field.value.url === title?.value.url) field.value.url = undefined;
  return fields;
}
