// What the last input brought to this document: its messages, and its new controls and text.
import { clip } from '../../../core/text.js';
import { difference } from '../../difference.js';
import type { FrameNews } from '../../page-protocol.js';
import { nameOf } from '../dom/accessible-name.js';
import { fromAncestry } from '../dom/ancestor-cache.js';
import { contains, matches } from '../dom/dom.js';
import type { Control, Item, Scan, TextBlock } from '../dom/items.js';
import { idOf } from '../dom/registry.js';
import { briefMessages, isNotice, lastInput } from './form-feedback.js';
import type { Visibility } from './visibility.js';

const MOST_BLOCKS = 300;
const MOST_COMPARED = 400;
const MOST_TEXTS = 12;
const LONGEST_TEXT = 400;
const NAVIGATION =
  'nav, aside, [role=navigation], [role=banner], [role=contentinfo], [role=complementary], [role=menubar]';
const CONTENT = ['main, [role=main]', '#main, #content'];

const isInNavigation = fromAncestry<boolean>(
  (element, outer) =>
    outer ||
    matches(element, NAVIGATION) ||
    (matches(element, 'header, footer') && !element.closest('main, [role=main], article, section, dialog')),
  false,
);

/** On a new document everything is new, but what surrounds its content is the same on every page of the site. */
function contentTest(visibility: Visibility): (item: Item) => boolean {
  const [content] = CONTENT.flatMap((selector) => document.querySelector(selector) ?? []);
  return (item) =>
    visibility.isInDialog(item) || (!isInNavigation(item.element) && (!content || contains(content, item.element)));
}

/** The controls that came or were renamed. One that was only drawn anew has the role and name of one that went. */
function arrivals(before: Scan, now: Scan, controls: Control[]): Control[] {
  const keyOf = (control: Control): string => `${control.role} ${nameOf(control)}`;
  const earlier = new Map(before.controls.map((control) => [control.element, control]));
  const { removed } = difference(before.controls, now.controls, ({ element }) => element);
  const gone = new Set(removed.slice(0, MOST_COMPARED).map(keyOf));
  return controls.filter((control) => {
    const old = earlier.get(control.element);
    if (!old) return !gone.has(keyOf(control));
    return (old.isAway && !control.isAway) || (old.name !== undefined && old.name !== nameOf(control));
  });
}

/** `listed` has the controls of the read, best first. */
export function newsOf(scan: Scan, visibility: Visibility, listed: Control[]): FrameNews {
  const input = lastInput();
  const before = input?.before;
  const isContent = contentTest(visibility);
  const isInView = (item: Item): boolean => visibility.isInView(item);
  const own = scan.blocks.filter(({ owner }) => owner === 'page');
  const added = before
    ? difference(before.blocks, scan.blocks, ({ text }) => text).added.filter(({ owner }) => owner === 'page')
    : own.filter(isContent);
  const fresh = new Set(added);
  const candidates = new Set([...added.slice(0, MOST_BLOCKS), ...own.filter(isInView).slice(0, MOST_BLOCKS)]);
  // An error that an earlier step brought up is still worth telling of.
  const notices = [...candidates].filter((block) => isNotice(block, !before || fresh.has(block)));
  const rest = added.slice(0, MOST_BLOCKS).filter((block) => !notices.includes(block));
  const textsOf = (blocks: TextBlock[]): string[] =>
    [...new Set(blocks.map(({ text }) => clip(text, LONGEST_TEXT)))].slice(0, MOST_TEXTS);
  const controls = before ? arrivals(before, scan, listed) : listed.filter((each) => isContent(each) && isInView(each));
  return {
    hadInput: input !== undefined,
    since: input?.at ?? performance.timeOrigin,
    ids: controls.map(({ element }) => idOf(element)),
    messages: textsOf(notices),
    text: textsOf([...rest.filter(isInView), ...rest]),
    textPassed: briefMessages(scan).slice(0, MOST_TEXTS),
  };
}
