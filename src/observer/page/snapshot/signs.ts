// What the markup says of a control that shows no words: its tooltip, and the names of its icon.
import { TEST_ID_ATTRIBUTES } from '../../naming/selectors.js';
import { parentOf, referencedBy, squeeze } from '../dom/dom.js';

const TOOLTIP_ATTRIBUTE = /^data-(?:.+-)?(?:tooltip|tip|title|hint)(?:-content|-text)?$/;
/** Words that say how a control is built or drawn, and not what it does. */
const UNTELLING = new Set(
  `a action actions active base bi block bordered btn button clickable control ctrl danger dark default disabled fa fab
  far fas fixed flat flex focus fw ghost glyphicon hidden hover i ic ico icon icons image img inline item js large lg
  light material md mdi medium only outline outlined pointer primary regular relative absolute root round rounded
  secondary selected sm small solid sprite success svg symbols text tool toolbar ui warning wrapper xl xs`.split(/\s+/),
);
/** A short first word is a project's prefix, as in `ed-bold`, unless it is one of these. */
const SHORT_WORD =
  /^(?:add|all|cut|del|dis|end|eye|get|go|is|has|log|new|no|non|not|off|on|out|pin|re|run|set|top|un|up)$/;
const ICON_CLASS = /ico|^(?:fa|bi|mdi)-/i;
/** More classes than this are a list of styles, such as `underline`, and say nothing of the action. */
const MOST_CLASSES = 4;
const MOST_PARTS = 6;
const MOST_SIGNS = 6;

export function tooltipOf(element: Element): string | undefined {
  const parent = parentOf(element);
  const holders = parent?.childElementCount === 1 && !parent.textContent?.trim() ? [element, parent] : [element];
  const written = holders.flatMap((holder) =>
    holder
      .getAttributeNames()
      .flatMap((name) => (name === 'title' || TOOLTIP_ATTRIBUTE.test(name) ? holder.getAttribute(name) : [])),
  );
  const drawn = referencedBy(element, 'aria-describedby').filter((note) => note.getAttribute('role') === 'tooltip');
  return [...written, ...drawn.map((note) => note.textContent)]
    .map((text) => squeeze(text ?? ''))
    .find((text) => text && text !== 'true');
}

/** The words of an identifier, such as `firstName` or `user[first_name]`. */
export function wordsOfToken(token: string): string[] {
  return (
    token
      .replace(/(?<=[a-z])(?=[A-Z])/g, ' ')
      .toLowerCase()
      .match(/[a-z\d]+/g) ?? []
  );
}

function tellingWords(token: string): string[] {
  const all = wordsOfToken(token.replace(/--.*/, (modifier) => (ICON_CLASS.test(token) ? modifier : '')));
  // A word of letters and digits is a generated name.
  if (all.some((word) => /\d/.test(word) && /[a-z]/.test(word) && !/^\d+(?:px|x|dp)$/.test(word))) return [];
  // What precedes "icon" or "button" says whose it is, as in `mail-icon-trash`.
  const marker = all.findLastIndex((word, at) => at < all.length - 1 && /icon$|^btn$|^button$/.test(word));
  const words = all.slice(marker + 1).filter((word) => !UNTELLING.has(word) && !/^\d/.test(word));
  const [first = '', ...rest] = words;
  const hasPrefix = rest.length > 0 && first.length <= 3 && !SHORT_WORD.test(first);
  return [words, ...(hasPrefix ? [rest] : [])]
    .map((each) => each.join(' '))
    .filter((sign) => sign.length > 1 || sign === 'x');
}

function fileNameOf(address: string | null | undefined): string {
  return address?.startsWith('data:')
    ? ''
    : (/([\w-]+)\.(?:svg|png|gif|webp|jpe?g|ico)\b/i.exec(address ?? '')?.[1] ?? '');
}

/** A start that turns the rest of a name into its opposite, as in `cancel-delete`. */
const REVERSING = /^(?:cancel|clear|close|hide|remove|stop|undo)$/;

/**
 * The class without the start that names its family: `format-bold` beside `format-italic` is "bold", and so is
 * `glyph-bold` on an element that also has the class `glyph`.
 */
function withoutFamily(token: string, element: Element): string {
  const family = [...element.classList].find((name) => token.startsWith(`${name}-`));
  if (family) return token.slice(family.length + 1);
  const [start] = /^.+[-_](?=[^-_]+$)/.exec(token) ?? [];
  if (!start || wordsOfToken(start).some((word) => SHORT_WORD.test(word) || REVERSING.test(word))) return '';
  const around = element.parentElement?.parentElement ?? element.parentElement;
  const relative = around?.querySelector(`[class*="${CSS.escape(start)}"]:not(.${CSS.escape(token)})`);
  return relative ? token.slice(start.length) : '';
}

function tokensOf(part: Element): string[] {
  const isFamily = (name: string): boolean => [...part.classList].some((other) => other.startsWith(`${name}-`));
  const classes = [...part.classList]
    .filter((name) => !isFamily(name))
    .filter((name) => part.classList.length <= MOST_CLASSES || ICON_CLASS.test(name));
  const sprite = part.localName === 'use' ? (part.getAttribute('href') ?? part.getAttribute('xlink:href')) : '';
  const { backgroundImage, maskImage } = getComputedStyle(part);
  return [
    ...['data-icon', 'icon', 'data-action', 'data-command', ...TEST_ID_ATTRIBUTES].map(
      (name) => part.getAttribute(name) ?? '',
    ),
    sprite?.split('#')[1] ?? '',
    ...[part.getAttribute('src'), backgroundImage, maskImage].map(fileNameOf),
    ...classes.filter((name) => !name.includes(':')).flatMap((name) => [withoutFamily(name, part), name]),
    ...['id', 'name'].map((name) => part.getAttribute(name) ?? ''),
  ];
}

/** The telling words of the control's picture and markup, the picture's first. */
export function signsOf(element: Element): string[] {
  const parts = [...[...element.querySelectorAll('*')].slice(0, MOST_PARTS), element];
  return [...new Set(parts.flatMap(tokensOf).flatMap(tellingWords))].slice(0, MOST_SIGNS);
}

/** The picture that a control's text stands for: a glyph, or a word that an icon font draws as a picture. */
export function glyphOf(element: Element, text: string): string | undefined {
  if (/^[^\p{L}\p{N}]{1,3}$/u.test(text)) return text;
  const isLigature =
    /^[a-z_]+$/.test(text) &&
    [element, ...element.querySelectorAll('*')].some((part) =>
      /icon|symbol/i.test(`${getComputedStyle(part).fontFamily.split(',')[0]} ${part.getAttribute('class')}`),
    );
  return isLigature ? text.replaceAll('_', ' ') : undefined;
}
