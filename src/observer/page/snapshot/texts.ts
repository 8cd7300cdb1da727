// Answers a `TextQuery` in one frame.
import { MASK } from '../../../core/sensitive.js';
import { escapeRegExp } from '../../../core/text.js';
import type { ChildFrame } from '../../page-protocol.js';
import type { FoundText, FrameScope, TextQuery } from '../../scope.js';
import { nameOf, visibleText } from '../dom/accessible-name.js';
import { contains, isRendered } from '../dom/dom.js';
import type { Scan } from '../dom/items.js';
import { elementOf } from '../dom/registry.js';
import { checkedOf, rawValueOf } from './element-state.js';
import { describeFrame } from './frames.js';
import { labelledValues, type PlacedText } from './labelled-values.js';
import { scanPage } from './scan.js';
import { scopeTest } from './scope.js';
import { selectAll } from './selected.js';
import { isSensitive } from './sensitive.js';

export type FrameTextQuery = Omit<TextQuery, 'scope'> & { scope?: FrameScope };

/** A field's value, a box's state, or else the element's words. */
function contentOf(scan: Scan, element: Element): PlacedText {
  const control = scan.controls.find((each) => each.element === element && each.role !== 'scroller');
  const state = control && /checkbox|radio|switch/.test(control.role) ? String(checkedOf(control)) : undefined;
  const held = control && (isSensitive(element, nameOf(control)) ? MASK : (rawValueOf(control) ?? state));
  const words = scan.blocks.filter((block) => contains(element, block.element)).map(({ text }) => text);
  // An inline element is only a part of its block.
  const isInline = getComputedStyle(element).display.startsWith('inline');
  return { element, text: held ?? (isInline ? visibleText(element) : words.join(' ')) };
}

function wholeAmount(text: string): RegExp {
  return new RegExp(String.raw`(?:(?=\D)|(?<![\d.,]))${escapeRegExp(text)}(?![.,]?\d)`);
}

/** An amount that is struck out beside the one that holds is no part of the value. */
function withoutStruck(found: PlacedText): PlacedText {
  const struck = [...found.element.querySelectorAll('*')].filter((each) =>
    getComputedStyle(each).textDecorationLine.includes('line-through'),
  );
  const rest = struck.reduce((text, each) => text.replace(wholeAmount(visibleText(each)), ''), found.text).trim();
  return rest ? { ...found, text: rest } : found;
}

function textsIn(scan: Scan, { label, within, selector, isWhole, scope }: FrameTextQuery): PlacedText[] {
  if (isWhole) return (scope?.ids ?? []).map((id) => contentOf(scan, elementOf(id)));
  if (label) return labelledValues(scan, label, within).map(withoutStruck);
  if (!selector) return scan.blocks;
  const selected = selectAll(selector, 'Correct it, or name the value by its label').filter(isRendered);
  return selected.map((element) => contentOf(scan, element));
}

export function findTexts(query: FrameTextQuery): { texts: FoundText[]; frames: ChildFrame[] } {
  const scan = scanPage();
  const isInScope = scopeTest(query.scope);
  const found = textsIn(scan, query).filter(({ element }) => isInScope(element));
  return {
    texts: found.map(({ text, context, isUnsure }) => ({ text, context, isUnsure })),
    frames: scan.frames.flatMap((frame) => (!frame.isUnseen && describeFrame(frame)) || []),
  };
}
