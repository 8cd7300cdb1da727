// The operations that need no element: scrolling, keys, navigation and tabs.

import type { Op } from '../../ops/schema.js';
import type { MoveLimits } from '../../runner/decider.js';
import type { RequestBatch } from '../request-batch.js';
import { addressesIn, isAt } from './addresses.js';
import { type Operation, SIDEWAYS, scrollDirections } from './operation.js';

const KEY_NAMES =
  'Enter|Tab|Esc(?:ape)?|Space|Backspace|Delete|Home|End|Page(?:Up|Down)|Arrow(?:Up|Down|Left|Right)|F\\d\\d?';
/** A shortcut ("Ctrl+S"), or a key name that the goal marks as a key ("press Tab", "the Tab key"). */
const KEYS = new RegExp(
  `\\b(?:(?:ctrl|control|cmd|meta|alt|shift) ?\\+ ?)+(?:${KEY_NAMES}|\\w)\\b|(?<=\\b(?:press|hit)\\w* (?:the )?)(?:${KEY_NAMES})\\b|\\b(?:${KEY_NAMES})(?= key\\b)`,
  'gi',
);

export function onPage({ situation, describer }: RequestBatch, limits: MoveLimits): Operation[] {
  const { page, tabs, step } = situation;
  const plain = (name: string, summary: string, op: Op): Operation => ({ name, summary, action: { op } });
  const scrolls = scrollDirections(page.scroll.position, page.scroll.range, SIDEWAYS.test(step)).map((dir) =>
    plain(`SCROLL_${dir.toUpperCase()}`, `Scroll the page ${dir} to read or load more`, { op: 'scroll', dir }),
  );
  const canEscape =
    page.overlay !== undefined ||
    page.elements.some(({ expanded, opensMenu, role }) => expanded && (opensMenu || role === 'combobox'));
  const addresses = addressesIn(step).filter((address) => !isAt(address, page.url));
  return [
    ...scrolls,
    ...(canEscape
      ? [plain('ESCAPE', 'Press Escape to close the open dialog or menu', { op: 'keys', key: 'Escape' })]
      : []),
    ...(limits.canGoBack && !followsEntry(situation.history)
      ? [plain('BACK', 'Go back to the previous page', { op: 'back' })]
      : []),
    ...(/\b(reload|refresh)/i.test(step) ? [plain('RELOAD', 'Reload the page', { op: 'reload' })] : []),
    ...(tabs.length > 1 && /\bclos\w* (\w+ ){0,3}(tab|window|pop.?up)/i.test(step)
      ? [plain('CLOSE_TAB', 'Close this browser tab', { op: 'tab', action: 'close' })]
      : []),
    {
      name: 'PRESS_KEY',
      summary: 'Press a key or shortcut that the goal names',
      instructions: 'Suppose the next action is pressing a key. Which one advances `goal`?',
      options: [...new Set(step.match(KEYS))].map((key, rank) => ({
        key: `k${rank + 1}`,
        item: { op: { op: 'keys', key } },
        words: key,
        rank,
        describe: () => `the key ${describer.own(key)}`,
      })),
    },
    {
      name: 'GO_TO',
      summary: 'Load an address that the goal names',
      instructions: 'Suppose the next action is loading an address. Which one advances `goal`?',
      options: addresses.map((url, rank) => ({
        key: `u${rank + 1}`,
        item: { op: { op: 'nav', url } },
        words: url,
        rank,
        describe: () => `the address ${describer.own(url)}`,
      })),
    },
    {
      name: 'SWITCH_TAB',
      summary: 'Switch to another browser tab',
      instructions: 'Suppose the next action is switching tabs. Which tab advances `goal`?',
      options: tabs
        .filter(({ id }) => id !== page.tabId)
        .map(({ id, index, title, url }) => ({
          key: `t${index}`,
          item: { op: { op: 'tab', action: 'switch', target_id: id } },
          words: title,
          rank: index,
          describe: () => `browser tab ${describer.label(title)} at ${describer.address(url)}`,
        })),
    },
  ];
}

/** Whether this page was reached by sending a form or by going back. Given BACK there, the model goes in circles. */
function followsEntry(history: RequestBatch['situation']['history']): boolean {
  const arrival = history.findLast(({ result }) => result.url !== result.fromUrl);
  const element = arrival?.action.element ?? arrival?.result.element;
  if (element?.inSearch) return false;
  return element?.submits === true || ['keys', 'type', 'back'].includes(arrival?.action.op.op ?? '');
}
