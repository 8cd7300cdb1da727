// Decides which of the text that a scan meets counts as being on the page.
import { isColourless } from '../dom/ink.js';
import { boxesOf } from './geometry.js';
import type { Inherited } from './inherited.js';
import { boxOfText, isBlind, isInSight } from './sight.js';

export class TextJudge {
  /** Counts the text that lies outside its pane. It may slide in with no change to the DOM, so it is never cached. */
  displaced = 0;

  /** `element` holds the text, and has `style`. */
  counts(text: Node, element: Element, style: CSSStyleDeclaration, inner: Inherited): boolean {
    const hasPlace = inner.isInSeenRow ? style.fontSize !== '0px' : this.isSeen(boxOfText(text), inner);
    return (hasPlace && !isColourless(element, style)) || this.namesSeenControl(inner);
  }

  isSeen(box: DOMRect, { sight }: Inherited): boolean {
    if (isInSight(box, sight)) return true;
    if (box.height && !isBlind(sight)) this.displaced++;
    return false;
  }

  /** A control that shows only an icon often has its name in text that only screen readers get. */
  namesSeenControl({ named }: Inherited): boolean {
    return named !== undefined && boxesOf(named.element).some((box) => isInSight(box, named.sight));
  }
}
