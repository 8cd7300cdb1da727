// What a reply says beside a picture: how its pixels map to points, and whether the page fits the screen.
import type { Screenshot } from '../../browser/query/screenshot.js';
import { clip, quote } from '../../core/text.js';
import type { Fit } from '../../observer/picture-protocol.js';

/** `zoom` is that of the picture in the reply, and `ref` the element that it shows. Undefined if they are the same. */
export function describeMapping({ area, screen }: Screenshot, zoom: number, ref?: string): string | undefined {
  const divisor = Number(zoom.toPrecision(4));
  const [left, top] = ref ? [0, 0] : [Math.round(area.left - screen.left), Math.round(area.top - screen.top)];
  const formula = (axis: string, offset: number): string =>
    `${axis} = picture ${axis}${divisor === 1 ? '' : ` / ${divisor}`}${offset ? ` ${offset < 0 ? '-' : '+'} ${Math.abs(offset)}` : ''}`;
  const sums = `${formula('x', left)}, ${formula('y', top)}`;
  if (ref) return `to press a point, give ref ${ref} and ${sums}`;
  const [width, height] = [Math.round(screen.right - screen.left), Math.round(screen.bottom - screen.top)];
  const isLarger = left < 0 || top < 0 || area.right > screen.right + 1 || area.bottom > screen.bottom + 1;
  if (isLarger) return `to press a point, give ${sums}; scroll first to one outside ${width}x${height}`;
  return divisor === 1 ? undefined : `to press a point, give ${sums}`;
}

export function describeFit({ layoutWidth, pageWidth, culprit, hasViewportTag }: Fit, phoneWidth?: number): string[] {
  const notes: string[] = [];
  if (phoneWidth && !hasViewportTag && layoutWidth > phoneWidth)
    notes.push(
      `the page has no viewport meta tag, so the phone lays it out ${layoutWidth} px wide and shrinks it to ${phoneWidth}`,
    );
  if (!pageWidth) return notes;
  const words = culprit?.text.trim() ? ` ${quote(culprit.text, 40)}` : '';
  const cause = culprit
    ? `; ${clip(culprit.selector, 100)}${words} is ${culprit.width} px wide and sticks out by ${culprit.excess}`
    : '';
  return [
    ...notes,
    `the page overflows sideways: it is ${pageWidth} px wide, and the screen shows ${layoutWidth}${cause}`,
  ];
}
