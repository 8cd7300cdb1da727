// Whether the page is wider than the screen, and which element makes it so.
import type { Fit } from '../../picture-protocol.js';
import type { Lent } from '../lent.js';

const MOST_CLASSES = 3;

function selectorOf(element: Element): string {
  const testId = element.getAttribute('data-testid');
  const id = element.getAttribute('id');
  if (id) return `${element.localName}#${CSS.escape(id)}`;
  if (testId) return `${element.localName}[data-testid=${JSON.stringify(testId)}]`;
  return [element.localName, ...[...element.classList].slice(0, MOST_CLASSES).map(CSS.escape)].join('.');
}

/** The outermost element that sticks out as far as any does, or the one whose own text does. */
function findCulprit(lent: Lent, layoutWidth: number): Fit['culprit'] {
  const { body, documentElement } = document;
  const isRightToLeft = getComputedStyle(body ?? documentElement).direction === 'rtl';
  const origin = documentElement.getBoundingClientRect();
  const excessOf = ({ left, right }: DOMRect): number =>
    isRightToLeft ? origin.right - layoutWidth - left : right + scrollX - layoutWidth;
  const range = new Range();
  let worst: { element: Element; width: number; excess: number } | undefined;
  const consider = (element: Element, box: DOMRect): void => {
    const excess = excessOf(box);
    if (box.width && excess > (worst?.excess ?? 0) + 0.5) worst = { element, width: box.width, excess };
  };
  const visit = (element: Element, isClipped: boolean, isAbsoluteClipped: boolean): void => {
    const { display, position, overflowX, transform } = getComputedStyle(element);
    // A fixed element, such as a drawer that waits beside the screen, gives the page nothing to scroll to.
    if (display === 'none' || position === 'fixed') return;
    const isHidden = position === 'absolute' ? isAbsoluteClipped : isClipped;
    if (!isHidden) consider(element, element.getBoundingClientRect());
    const clips = isHidden || (overflowX !== 'visible' && element !== body && element !== documentElement);
    const holdsAbsolute = position !== 'static' || transform !== 'none';
    lent.forEachChild(element, (child) => {
      if (child instanceof Element) visit(child, clips, holdsAbsolute ? clips : isAbsoluteClipped);
      else if (child instanceof Text && !clips && child.data.trim()) {
        range.selectNode(child);
        consider(element, range.getBoundingClientRect());
      }
    });
  };
  visit(documentElement, false, false);
  if (!worst) return undefined;
  const { element, width, excess } = worst;
  // biome-ignore lint/performance/useDomNodeTextContent: Only words that are drawn may name it.
  const text = element.getAttribute('alt') ?? (element instanceof HTMLElement ? element.innerText : '');
  return { selector: selectorOf(element), text, width: Math.round(width), excess: Math.round(excess) };
}

export function measureFit(lent: Lent): Fit {
  const { body, documentElement } = document;
  const { clientWidth: layoutWidth, scrollWidth } = document.scrollingElement ?? documentElement;
  const isCutOff = [documentElement, body].some((each) => each && /hidden|clip/.test(getComputedStyle(each).overflowX));
  // A phone makes room for what sticks out even where the page has asked to cut it off.
  const isWidened = innerWidth >= scrollWidth - 1;
  const overflows = scrollWidth > layoutWidth + 1 && (!isCutOff || isWidened);
  return {
    layoutWidth,
    hasViewportTag: document.querySelector('meta[name=viewport i]') !== null,
    ...(overflows && { pageWidth: scrollWidth, culprit: findCulprit(lent, layoutWidth) }),
  };
}
