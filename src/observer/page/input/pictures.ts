// A control that takes its size from a picture has no size until the picture has loaded.
import { nextFrame } from '../watch/waiting.js';

const PRESSABLE = ':is(a, button, [role], [title], [aria-label], [onclick], [tabindex])';
const MAY_BE_PICTURE = `${PRESSABLE}:empty:not(input, textarea), :is(a, button, [role=button], [onclick]) > :only-child:empty`;
const MOST_LOOKED_AT = 300;
export const LONGEST_PICTURE_MS = 1000;

/** A picture that never comes is waited for once. */
const awaited = new WeakSet<Element>();

export function isPicture(element: Element): boolean {
  return element instanceof HTMLImageElement || getComputedStyle(element).content.startsWith('url(');
}

export function lacksPicture(element: Element): boolean {
  const [box] = element.getClientRects();
  if (!box || (box.width >= 1 && box.height >= 1)) return false;
  return element instanceof HTMLImageElement ? !element.complete && element.loading !== 'lazy' : isPicture(element);
}

/** Waits for the controls that have no size for want of a picture. */
export async function awaitPictures(ms: number): Promise<void> {
  const endsAt = performance.now() + Math.min(ms, LONGEST_PICTURE_MS);
  const lacking = [...document.querySelectorAll(MAY_BE_PICTURE)]
    .slice(0, MOST_LOOKED_AT)
    .filter((element) => !awaited.has(element) && lacksPicture(element));
  for (const element of lacking) awaited.add(element);
  while (lacking.some(lacksPicture) && performance.now() < endsAt) await nextFrame();
}
