// A rating that is drawn as a row of stars, where only their colour or their icon tells the lit from the unlit.
import { classOf } from './tree.js';

const FEWEST = 3;
const MOST = 10;
const STAR_CLASS = /(?<![a-z])star(?![a-z])/i;
const UNLIT_CLASS = /(?<![a-z])(?:far|regular|empty|outlined?|border|off)(?![a-z])|star-o(?:\s|$)|bi-star(?:\s|$)/i;
const LIT_CLASS = /(?<![a-z])(?:active|selected|checked|filled|full|on|lit)(?![a-z])/i;

function isStar(element: Element): boolean {
  const text = element.textContent?.trim() ?? '';
  return text ? /^[★☆]$/.test(text) : STAR_CLASS.test(classOf(element)) && !element.matches('input, label');
}

function isPale(star: Element): boolean {
  const style = getComputedStyle(star);
  const paint = star instanceof SVGElement ? style.fill : style.color;
  const channels = /^rgba?\((\d+), (\d+), (\d+)/.exec(paint)?.slice(1).map(Number) ?? [];
  const [least, most] = [Math.min(...channels), Math.max(...channels)];
  return paint === 'none' || (channels.length > 0 && least > 140 && most < 245 && most - least < 30);
}

/** The stars as text, such as "★★★½☆". Undefined for another element, and for stars that lie over others. */
export function shownRating(row: Element): string | undefined {
  if (row.childElementCount < FEWEST || row.childElementCount > MOST || !isStar(row.children[0] as Element))
    return undefined;
  const stars = [...row.children];
  if (!stars.every(isStar) || /[^\s★☆]/.test(row.textContent ?? '')) return undefined;
  const isLayer = (each: Element): boolean =>
    isStar(each.firstElementChild ?? each) && getComputedStyle(each).position === 'absolute';
  if ([...(row.parentElement?.children ?? [])].some(isLayer)) return undefined;
  const marksLit = stars.some((star) => LIT_CLASS.test(classOf(star)));
  const glyphOf = (star: Element): string => {
    if (/half/i.test(classOf(star))) return '½';
    if (marksLit) return LIT_CLASS.test(classOf(star)) ? '★' : '☆';
    return star.textContent?.includes('☆') || UNLIT_CLASS.test(classOf(star)) || isPale(star) ? '☆' : '★';
  };
  return stars.map(glyphOf).join('');
}
