// Which rows an open dialog puts out of use, so that a reply can count them instead of listing them.
import { changedFacts } from './delta.js';
import type { PageElement } from './model.js';
import type { Delta } from './observation.js';

/** A count and its advice take as many bytes as this many rows. */
const MOST_LISTED = 6;

function isChoice({ role }: PageElement): boolean {
  return role === 'option' || role.startsWith('menuitem');
}

/**
 * The refs of the rows behind the open dialog or overlay, or none if they are few. A row that the caller has seen and
 * whose own state has changed is not among them, since that change is news.
 */
export function refsBehindDialog(
  elements: readonly PageElement[],
  delta: Delta | undefined,
  withheld: ReadonlySet<string>,
): string[] {
  const hasDialog = elements.some(({ inDialog, covered }) => inDialog && !covered);
  const hasBackdrop = elements.some(({ shaded }) => shaded);
  const changed = new Set(
    delta?.changed
      .filter((change) => changedFacts(change).some((fact) => fact !== 'covered' && fact !== 'offscreen'))
      .map(({ after }) => after.ref),
  );
  const isBehind = (element: PageElement): boolean => {
    const { covered, shaded, offscreen, inDialog } = element;
    if (covered) return shaded || (hasDialog && !inDialog);
    // A dialog's own dropdown is often drawn outside it, and may scroll.
    return offscreen === true && hasDialog && hasBackdrop && !inDialog && !isChoice(element);
  };
  const behind = elements.filter(isBehind).map(({ ref }) => ref);
  return behind.length > MOST_LISTED ? behind.filter((ref) => withheld.has(ref) || !changed.has(ref)) : [];
}
