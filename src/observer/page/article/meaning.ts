// What an element means in an article, by its role or its tag.
import type { Meaning, PlainKind } from '../../article.js';

const BY_NAME = new Map<string, PlainKind>(
  (
    [
      ['quote', 'blockquote'],
      ['table', 'table grid treegrid'],
      ['row', 'tr row'],
      ['break', 'br'],
      ['rule', 'hr'],
      ['strong', 'b strong'],
      ['emphasis', 'i em emphasis'],
      ['struck', 's del strike deletion'],
      ['sup', 'sup superscript'],
      ['sub', 'sub subscript'],
      ['code', 'code kbd samp tt'],
    ] as const
  ).flatMap(([kind, names]) => names.split(' ').map((name) => [name, kind] as const)),
);
const LANGUAGE = /(?:^|\s)(?:language|lang|highlight-source)-([\w+#-]+)/;

function cellOf(element: Element, name: string): Meaning {
  const span = (attribute: string): number =>
    Number(element.getAttribute(attribute) ?? element.getAttribute(`aria-${attribute}`)) || 1;
  const isHeader =
    name === 'th' || name === 'columnheader' || element.parentElement?.parentElement?.localName === 'thead';
  return { kind: 'cell', isHeader, columns: span('colspan'), rows: span('rowspan') };
}

function listOf(element: Element): Meaning {
  if (!(element instanceof HTMLOListElement)) return { kind: 'list' };
  const endsAtOne = element.reversed && !element.hasAttribute('start');
  const start = endsAtOne ? element.querySelectorAll(':scope > li').length : element.start;
  return { kind: 'list', start, isReversed: element.reversed };
}

function byName(element: Element, name: string): Meaning | undefined {
  if (/^(?:h[1-6]|heading)$/.test(name))
    return { kind: 'heading', rank: Number(element.getAttribute('aria-level') ?? element.localName[1]) || 2 };
  if (/^(?:ul|ol|list)$/.test(name)) return listOf(element);
  if (/^(?:li|listitem)$/.test(name))
    return { kind: 'item', number: element.matches('li[value]') ? (element as HTMLLIElement).value : undefined };
  if (/^(?:td|th|cell|gridcell|columnheader|rowheader)$/.test(name)) return cellOf(element, name);
  if (name === 'pre') {
    const classes = [element.firstElementChild, element, element.parentElement].map((at) => at?.getAttribute('class'));
    return { kind: 'listing', language: LANGUAGE.exec(classes.join(' '))?.[1] };
  }
  if (name === 'img') {
    const alt = element.getAttribute('alt') ?? element.getAttribute('aria-label') ?? '';
    return {
      kind: 'image',
      alt,
      src: element instanceof HTMLImageElement && /^http/.test(element.src) ? element.src : '',
    };
  }
  const kind = BY_NAME.get(name);
  return kind && { kind };
}

/** Undefined for an element that only holds its content. */
export function meaningOf(element: Element): Meaning | undefined {
  const role = element.getAttribute('role') ?? '';
  if (role === 'presentation' || role === 'none') return undefined;
  if (element instanceof HTMLInputElement && element.type === 'checkbox')
    return { kind: 'checkbox', isChecked: element.checked };
  if (element instanceof HTMLAnchorElement && /^(?:https?|mailto|tel|file):/.test(element.href))
    return { kind: 'link', href: element.href };
  return byName(element, role) ?? byName(element, element.localName);
}
