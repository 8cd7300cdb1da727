import { contains } from '../dom/dom.js';
import { watchedShadowRoots } from './mutations.js';

const MOVES =
  /^(?:transform|translate|scale|rotate|left|top|right|bottom|inset|margin|(?:max|min)?(?:width|height)|grid|flex|offset[A-Z])/i;
const REVEALS = /^(?:opacity|visibility|display|clip|contentVisibility)/;

export function remainingMs(animation: Animation): number {
  const { endTime } = animation.effect?.getComputedTiming() ?? {};
  const isRunning = animation.playState === 'running' && typeof animation.timeline?.currentTime === 'number';
  if (!isRunning || !animation.playbackRate) return Number.POSITIVE_INFINITY;
  const endsAt = animation.playbackRate > 0 ? Number(endTime) : 0;
  return (endsAt - Number(animation.currentTime)) / animation.playbackRate;
}

/** Every animation in the documents that will end by itself. */
export function finiteAnimations(documents: Document[]): Animation[] {
  const all = [...documents, ...watchedShadowRoots()].flatMap((root) => root.getAnimations());
  return all.filter((animation) => Number.isFinite(remainingMs(animation)));
}

/** Whether anything is animated. An endless animation may be a spinner, and SVG's own cannot be asked if they run. */
export function isAnimated(): boolean {
  return [document, ...watchedShadowRoots()].some(
    (root) =>
      root
        .getAnimations()
        .some(({ playState, timeline }) => playState === 'running' && timeline === document.timeline) ||
      root.querySelector('animate, animateMotion, animateTransform, set'),
  );
}

/** Moves the animation on by `ms`. Returns whether that has ended it. */
export function advance(animation: Animation, ms: number): boolean {
  const ends = remainingMs(animation) <= ms + 1;
  if (ends) animation.finish();
  else animation.currentTime = Number(animation.currentTime) + ms * animation.playbackRate;
  return ends;
}

/** Animations that will end within `withinMs` and that pass `matters`. Endless ones never do. */
function endingAnimations(withinMs: number, matters: (target: Element, properties: string[]) => boolean): Animation[] {
  const all = [document, ...watchedShadowRoots()].flatMap((root) => root.getAnimations());
  return all.filter((animation) => {
    const { effect } = animation;
    if (
      !(effect instanceof KeyframeEffect) ||
      !effect.target ||
      effect.pseudoElement ||
      remainingMs(animation) > withinMs
    )
      return false;
    return matters(effect.target, effect.getKeyframes().flatMap(Object.keys));
  });
}

/** The animations that move the element. */
export function movementsOf(element: Element, withinMs: number): Animation[] {
  return endingAnimations(
    withinMs,
    (target, properties) => contains(target, element) && properties.some((name) => MOVES.test(name)),
  );
}

/** The animations that show, hide or move content. Ripples, colours and a control's own hover effects do not count. */
export function transitions(withinMs: number): Animation[] {
  return endingAnimations(withinMs, (target, properties) => {
    if (!properties.some((name) => MOVES.test(name) || REVEALS.test(name))) return false;
    if (target.matches('label, legend, a, button, input') || target.closest('a, button, label')) return false;
    return (
      // A backdrop is empty, and covers the page until it has faded.
      target.clientWidth * target.clientHeight > (innerWidth * innerHeight) / 2 ||
      target.shadowRoot !== null ||
      /\S/.test(target.textContent ?? '') ||
      target.querySelector('input, button, slot, iframe') !== null
    );
  });
}

export function allEnded(animations: Animation[]): Promise<unknown> {
  return Promise.allSettled(animations.map((animation) => animation.finished));
}
