// Every text that a screenshot may show, also where it is no part of the page's text: in a control, or from a style.

import type { Box } from '../../page-protocol.js';
import { watchedShadowRoots } from '../watch/mutations.js';

function textInControl(element: Element): string {
  if (element instanceof HTMLSelectElement) {
    const isList = element.multiple || element.size > 1 || element.matches(':open');
    return [...(isList ? element.options : element.selectedOptions)].map(({ label }) => label).join('\n');
  }
  if (element instanceof HTMLInputElement || element instanceof HTMLTextAreaElement)
    return /^(?:password|checkbox|radio)$/.test(element.type) && element.value
      ? ''
      : element.value || element.placeholder;
  return element instanceof HTMLImageElement && !element.naturalWidth ? element.alt : '';
}

function generatedText(element: Element): string {
  return ['::before', '::after']
    .map((pseudo) => getComputedStyle(element, pseudo).content)
    .filter((content) => content.includes('"'))
    .join('\n');
}

export function drawnTexts(): { text: string; box: Box }[] {
  const found: { text: string; box: Box }[] = [];
  const add = (text: string, drawn: Element | Range): void => {
    if (!text.trim()) return;
    const { left, top, right, bottom } = drawn.getBoundingClientRect();
    found.push({ text, box: { left, top, right, bottom } });
  };
  const range = new Range();
  for (const root of [document, ...watchedShadowRoots()]) {
    for (const element of root.querySelectorAll('*')) {
      if (!element.checkVisibility({ visibilityProperty: true })) continue;
      add(`${textInControl(element)}\n${generatedText(element)}`, element);
      // A text may overflow its element, so it is measured by itself.
      for (const node of element.childNodes) {
        if (!(node instanceof Text)) continue;
        range.selectNode(node);
        add(node.data, range);
      }
    }
  }
  return found;
}
