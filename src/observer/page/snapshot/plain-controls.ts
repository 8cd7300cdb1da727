// Text and regions that stand in for controls, so that an op can aim at them.
import { Grade } from '../../grades.js';
import { labelGrader } from '../../matcher.js';
import { containerName } from '../dom/accessible-name.js';
import { closest, contains, isRendered, squeeze } from '../dom/dom.js';
import { type Control, newControl, type Scan, type TextBlock } from '../dom/items.js';
import { declaredRole } from '../dom/roles.js';
import { watchedShadowRoots } from '../watch/mutations.js';

/** Wraps text or a region as a control, so that an op can target it. */
export function plainControl(scan: Scan, element: Element, name?: string): Control {
  const first = scan.items.find((item) => contains(element, item.element));
  const words =
    name ??
    (declaredRole(element)
      ? undefined
      : containerName(element) || scan.blocks.find((block) => block.element === element)?.text);
  return { ...newControl(element, 'clickable'), index: first?.index ?? 0, isPlain: true, name: words };
}

export function plainControls(scan: Scan, label: string): Control[] {
  const grade = labelGrader(label);
  const regions = [document, ...watchedShadowRoots()]
    .flatMap((root) => [...root.querySelectorAll('[aria-label], [aria-labelledby], fieldset')])
    .filter((element) => !declaredRole(element) && isRendered(element) && grade(containerName(element)) >= Grade.lead);
  const texts = scan.blocks.flatMap((block): Control[] => {
    if (block.owner !== 'page') return [];
    const words = block.isPicture ? block.text.slice(1, -1) : block.text;
    const fit = grade(words);
    if (fit < Grade.part || regions.some((region) => contains(region, block.element))) return [];
    const parts = fit >= Grade.lead ? [[block.element, words] as const] : inlineParts(block, grade);
    return parts.map(([element, name]) => ({
      ...newControl(element, 'clickable'),
      index: block.index,
      isPlain: true,
      name,
    }));
  });
  const distinct = new Map(texts.map((text) => [text.element, text]));
  return [...regions.map((region) => plainControl(scan, region)), ...distinct.values()];
}

/** The elements inside a line of text whose whole text is the label, such as one tag in a line of tags. */
function inlineParts(block: TextBlock, grade: (name: string) => Grade): (readonly [Element, string])[] {
  const line = closest(block.element, (at) => !getComputedStyle(at).display.startsWith('inline')) ?? block.element;
  return [...line.querySelectorAll(':not(:has(*))')].slice(0, 200).flatMap((part) => {
    const words = squeeze(part.textContent ?? '');
    const isOwn = grade(words) >= Grade.same && block.text.includes(words) && isRendered(part);
    return isOwn && !closest(part, (at) => declaredRole(at) !== undefined) ? [[part, words] as const] : [];
  });
}
