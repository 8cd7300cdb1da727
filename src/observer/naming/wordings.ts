// Finds words by which a step could name a control, for a refusal to show.
import { matchElement } from '../matcher.js';
import type { Description, PageElement } from '../model.js';
import { JOINER } from '../row-context.js';

const LONGEST_WORDS = 60;

/** A label and perhaps a place that pick `element` from among `rivals`. Undefined if only its ref does. */
export function descriptionOf(element: PageElement, rivals: readonly PageElement[]): Description | undefined {
  const isPlain = (words: string | undefined): words is string =>
    !!words && words.length <= LONGEST_WORDS && !/["…]/.test(words);
  const labels = [element.name, ...(element.aliases ?? [])].filter(isPlain);
  const places = [...(element.context?.split(JOINER) ?? []), ...(element.sections ?? [])].filter(isPlain);
  // The rivals are only those that were listed, so a control in a row is always named with its row.
  const tried = element.inRow && element.context ? places : [undefined, ...places];
  return labels
    .flatMap((label) => tried.map((within) => ({ label, within })))
    .find((description) => {
      const match = matchElement(description, rivals);
      return match.kind === 'one' && match.element.ref === element.ref;
    });
}
