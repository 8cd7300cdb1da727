// A skeleton is an empty box that pulses or shimmers where content is about to be drawn.

/** As wide as a checkbox. A dot that pulses to say "live" is smaller. */
const NARROWEST_PX = 14;

function isSkeleton(box: Element): boolean {
  if (box.firstElementChild || box.textContent?.trim() || !box.matches('div, span')) return false;
  // An ornament, such as a drifting blob of colour, takes up no room in the layout.
  return box.getBoundingClientRect().width >= NARROWEST_PX && /static|relative/.test(getComputedStyle(box).position);
}

export function showsSkeleton(): boolean {
  return document.getAnimations().some(({ effect, playState }) => {
    const isEndless = playState === 'running' && effect?.getTiming().iterations === Number.POSITIVE_INFINITY;
    return isEndless && effect instanceof KeyframeEffect && effect.target !== null && isSkeleton(effect.target);
  });
}
