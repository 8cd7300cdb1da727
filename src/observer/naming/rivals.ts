// Decides which of several controls with one label are really rivals.
import type { PageElement } from '../model.js';

/** Whether the two stand at like places of one list, where nothing but their rows tells them apart. */
function arePeers({ listPlace: one }: PageElement, { listPlace: other }: PageElement): boolean {
  return (
    one !== undefined && one.path === other?.path && one.classes[1] === other.classes[1] && one.list === other.list
  );
}

/** Keeps those that pass the test, unless none does, or one of them has a peer that does not. */
function narrow(elements: PageElement[], test: (element: PageElement) => boolean): PageElement[] {
  const kept = elements.filter(test);
  const hasPeer = (dropped: PageElement): boolean => !test(dropped) && kept.some((each) => arePeers(each, dropped));
  return kept.length && !elements.some(hasPeer) ? kept : elements;
}

/** The entries of a list or menu that the last action opened, or else all of the elements. */
export function inOpenList(elements: PageElement[]): PageElement[] {
  return narrow(elements, ({ justOpened, covered }) => justOpened === true && !covered);
}

/**
 * Leaves out what lies out of sight, or behind a dialog or a backdrop. Also leaves out what only repeats the words of a
 * control: a dialog's title beside its button, and a row's checkbox beside its link.
 */
export function inFront(elements: PageElement[]): PageElement[] {
  let kept = narrow(elements, ({ unseen }) => !unseen);
  if (kept.some(({ inDialog, covered }) => inDialog && !covered)) {
    kept = kept.filter(({ inDialog, covered }) => inDialog || !covered);
  }
  if (kept.some(({ covered, offscreen }) => !covered && !offscreen)) kept = narrow(kept, ({ shaded }) => !shaded);
  if (kept.some(({ role }) => role === 'link')) kept = kept.filter(({ namedAfterLink }) => !namedAfterLink);
  const hasButton = kept.some(({ role, inDialog }) => role === 'button' && inDialog);
  return hasButton ? kept.filter(({ role, inDialog, inRow }) => role !== 'clickable' || !inDialog || inRow) : kept;
}

function leadToOnePlace(one: PageElement, other: PageElement): boolean {
  if (!one.href || one.href !== other.href || !/^https?:[^#]*(#.+)?$/.test(one.href)) return false;
  if (one.context === other.context) return true;
  if (!one.effect || one.effect.key !== other.effect?.key) return false;
  const regions = [one, other].map(({ effect, listPlace }) => (listPlace?.item ? undefined : effect?.region));
  if (regions.every(Boolean) && regions[0] !== regions[1]) return true;
  // A script may give each row's link a meaning of its own, unless the address names the thing that the link does.
  return !arePeers(one, other) || (one.effect.namesItsTarget === true && !one.effect.isScripted);
}

function areAtBothEnds({ effect: one, href }: PageElement, { effect: other }: PageElement): boolean {
  if (href || !one || one.key !== other?.key || one.isScripted || other.isScripted) return false;
  return one.end !== undefined && other.end !== undefined && one.end !== other.end;
}

/** Whether any of the elements will do: links to one address, or like controls over and under one form or table. */
export function haveOneEffect([first, ...rest]: PageElement[]): boolean {
  if (!first) return false;
  return (
    rest.every((other) => leadToOnePlace(first, other)) || (rest.length === 1 && areAtBothEnds(first, rest[0] ?? first))
  );
}
