import { quote } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import type { Delta, ElementChange } from '../../observer/observation.js';
import { renderUrl } from '../notices.js';
import type { PageSummary } from './model.js';

const ITEMS_SHOWN = 5;
const TEXT_CHARACTERS = 140;

export interface Change {
  sign: '+' | '−' | '~';
  words: string;
}

const nameOf = ({ role, name }: PageElement): string => (name ? `${role} ${quote(name, 60)}` : role);
const quoted = (text: string): string => quote(text, TEXT_CHARACTERS);

function some(items: string[]): string {
  const more = items.length - ITEMS_SHOWN;
  return items.slice(0, ITEMS_SHOWN).join(', ') + (more > 0 ? ` and ${more} more` : '');
}

/** `names` with one copy removed for each entry of `others`: [a, a, b] without [a] is [a, b]. */
function without(names: string[], others: string[]): string[] {
  const left = [...names];
  for (const other of others) if (left.includes(other)) left.splice(left.indexOf(other), 1);
  return left;
}

/** The change in words, or no words if the control only moved or was covered. */
function describeChange({ before, after }: ElementChange): string[] {
  const flag = (fact: 'checked' | 'disabled' | 'expanded', on: string, off: string): string | false =>
    !before[fact] !== !after[fact] && (after[fact] ? on : off);
  const states = [
    before.name !== after.name && `named ${quote(after.name, 60)}`,
    before.value !== after.value && after.role !== 'scroller' && quoted(after.value ?? ''),
    flag('checked', 'on', 'off'),
    flag('disabled', 'disabled', 'enabled'),
    flag('expanded', 'open', 'closed'),
    before.invalid !== after.invalid && (after.invalid === undefined ? 'valid' : `invalid ${quoted(after.invalid)}`),
  ].filter(Boolean);
  return states.length ? [`${nameOf(before)} is now ${states.join(', ')}`] : [];
}

function changesIn({ changed, added, removed, textAdded, textRemoved, reordered, scrolled }: Delta): Change[] {
  const states = changed.flatMap(describeChange);
  // A control that was only redrawn is both added and removed, and is not reported. Copies are counted, so the loss of
  // one of three "Delete" buttons is reported.
  const [came, went] = [added.map(nameOf), removed.map(nameOf)];
  const lines: [Change['sign'], string | false][] = [
    ...states.slice(0, ITEMS_SHOWN).map((words): [Change['sign'], string] => ['~', words]),
    ['~', states.length > ITEMS_SHOWN && `${states.length - ITEMS_SHOWN} more changed`],
    ['+', some(textAdded.map(quoted))],
    ['+', some(without(came, went))],
    ['−', some(textRemoved.map(quoted))],
    ['−', some(without(went, came))],
    ['~', reordered && 'the order changed'],
    ['~', scrolled && 'the view moved'],
  ];
  return lines.flatMap(([sign, words]) => (words ? [{ sign, words }] : []));
}

/** What an action changed, in words for a person. */
export function changesOf({ url, title, dialog, delta }: PageSummary): Change[] {
  if (dialog) return [{ sign: '+', words: `${dialog.type} dialog ${quoted(dialog.message)}` }];
  const arrival: Change = { sign: '~', words: `the tab shows ${quoted(title)} at ${renderUrl(url)}` };
  if (!delta) return [arrival];
  return [...(delta.urlChanged ? [arrival] : []), ...changesIn(delta)];
}
