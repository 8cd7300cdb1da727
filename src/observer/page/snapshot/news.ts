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

/** What a new document offers to do. Its links mostly lead round the site, and a nameless row tells nothing. */
function offers(controls: Control[]): Control[] {
  return controls.filter((control) => control.role !== 'link' && control.role !== 'clickable' && nameOf(control));
}

/** The blocks from the first heading on, since breadcrumbs and toolbars come before it. */
function fromHeading(blocks: TextBlock[]): TextBlock[] {
  return blocks.slice(
    Math.max(
      0,
      blocks.findIndex(({ level }) => level > 0),
    ),
  );
}

/**
 * The controls that came or were renamed. One that was only drawn anew has the role and name of one that went.
 * `words` are the blocks of text that came.
 */
function arrivals(before: Scan, now: Scan, controls: Control[], words: TextBlock[]): Control[] {
  const keyOf = (control: Control): string => `${control.role} ${nameOf(control)}`;
  const earlier = new Map(before.controls.map((control) => [control.element, control]));
  const { removed } = difference(before.controls, now.controls, ({ element }) => element);
  const gone = new Set(removed.slice(0, MOST_COMPARED).map(keyOf));
  const oldWords = new Set(before.blocks.map(({ text }) => text));
  const labels = words.filter(({ owner, text }) => owner !== 'page' && !oldWords.has(text)).slice(0, MOST_BLOCKS);
  return controls.filter((control) => {
    const old = earlier.get(control.element);
    if (!old) return !gone.has(keyOf(control));
    if (old.isAway && !control.isAway) return true;
    // A name is only worked out when it is needed, so the earlier one may be unknown.
    if (old.name !== undefined) return old.name !== nameOf(control);
    return control.role !== 'scroller' && labels.some(({ element }) => contains(control.element, element));
  });
}

/** `listed` has the controls of the read, best first. */
export function newsOf(scan: Scan, visibility: Visibility, listed: Control[]): FrameNews {
  const { at, previousAt, before } = lastInput();
  const isContent = contentTest(visibility);
  const isInView = (item: Item): boolean => visibility.isInView(item);
  const isProse = ({ owner, text }: TextBlock): boolean => owner === 'page' && /[\p{L}\p{N}]/u.test(text);
  const own = scan.blocks.filter(isProse);
  const words = before ? difference(before.blocks, scan.blocks, ({ text }) => text).added : [];
  const added = (before ? words.filter(isProse) : fromHeading(own.filter(isContent))).slice(0, MOST_BLOCKS);
  const fresh = new Set(added);
  // An error that an earlier step brought up is still worth telling of.
  const candidates = new Set([...added, ...own.filter(isInView).slice(0, MOST_BLOCKS)]);
  const notices = [...candidates].filter((block) => isNotice(block, !before || fresh.has(block)));
  const rest = added.filter((block) => !notices.includes(block));
  const textsOf = (blocks: TextBlock[]): string[] =>
    [...new Set(blocks.map(({ text }) => clip(text, LONGEST_TEXT)))].slice(0, MOST_TEXTS);
  const controls = before
    ? arrivals(before, scan, listed, words)
    : offers(listed.filter((each) => isContent(each) && isInView(each)));
  return {
    loadedAt: performance.timeOrigin,
    inputAt: at,
    previousInputAt: previousAt,
    ids: controls.map(({ element }) => idOf(element)),
    messages: textsOf(notices),
    text: textsOf([...rest.filter(isInView), ...rest]),
    textPassed: briefMessages(scan).slice(0, MOST_TEXTS),
  };
}
