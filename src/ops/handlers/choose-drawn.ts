// Choosing in a dropdown that a script draws: find each option, press it, close the list and read the choice back.

import { Failure, hasCode, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { PageElement } from '../../observer/model.js';
import type { DrawnOption } from '../../observer/page/input/lists/drawn-options.js';
import type { Echoes } from '../../observer/page/input/lists/shown-choice.js';
import { fold, hasWords } from '../../observer/wording.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import { asRead, Dropdown } from './dropdown.js';
import { followPath, unfoldTree } from './option-path.js';
import { listedIn, offersToCreate, pathIn } from './option-wording.js';
import { matchesOf, requireOption, type Wanted, wholeMatches } from './options.js';
import { press } from './pointer.js';

const CHECKED_ITEM = /^menuitem(?:checkbox|radio)$/;

/** What is to be chosen, and how. */
interface Pick {
  wanted: Wanted;
  /** The words that the control should show, and the label that the op reports, which may be a path. */
  label: string;
  reported: string;
  /** What to press. Without it the typed text is made a chip, unless it is chosen already. */
  option?: DrawnOption;
  isAlready?: boolean;
  echoesBefore: number;
  /** The option said that it was chosen, when it was last to be seen. */
  isMarked?: boolean;
}

function notApplied(cause: string): Failure {
  return new Failure('not_applied', cause, 'Read the page for what holds it back');
}

function echoesOf({ ctx, target }: Dropdown, ...names: string[]): Promise<Echoes> {
  return target.document.call(ctx.deadline, 'echoesOf', target.id, names);
}

/** Null if the control has left the page. */
function shows({ ctx, target, seen }: Dropdown, label: string, option?: DrawnOption): Promise<boolean | null> {
  const longer = [...seen.values()]
    .filter((other) => other.id !== option?.id && fold(other.label) !== fold(label) && hasWords(other.label, label))
    .map((other) => other.label);
  // A branch is marked when it is only open.
  const optionId = option && !(option.branch && option.role === 'menuitemcheckbox') ? option.id : null;
  return orNull(target.document.call(ctx.deadline, 'showsChoice', target.id, optionId, label, longer), 'page_changed');
}

/** A second press on a chosen option would take it off again where several can be chosen. */
async function isChosen(dropdown: Dropdown, option: DrawnOption, echoes: Echoes): Promise<boolean> {
  if (echoes.isChip || (option.looksChecked && echoes.count > 0)) return true;
  if (!option.selected) return false;
  // In other lists `aria-selected` may mark the option that the arrow keys are on.
  const isState = dropdown.isAlwaysOpen || (CHECKED_ITEM.test(option.role ?? '') && !option.branch);
  const { takesSeveral, takesChips } = dropdown.drawn;
  return isState || (takesSeveral && !takesChips) || echoes.count > 0 || (await shows(dropdown, option.label)) === true;
}

/** The option that makes a new entry of the typed text. Where an entry has those words, that one may be meant. */
function creatorOf({ drawn, unfiltered }: Dropdown, { text }: Wanted): DrawnOption | undefined {
  const [only, other] = drawn.options.filter(({ label }) => hasWords(label, text));
  return only && !other && offersToCreate(only.label, text) && !unfiltered.includes(only.label) ? only : undefined;
}

/** Finds the wanted option in the open list, and presses nothing that chooses. */
async function locate(dropdown: Dropdown, wanted: Wanted): Promise<Pick> {
  const pickOf = async (option: DrawnOption, label: string, reported: string = label): Promise<Pick> => {
    const echoes = await echoesOf(dropdown, label, wanted.text);
    // The same last level may stand under another branch, so a chip or a value does not tell that a path is chosen.
    const isAlready = (reported === label || option.selected) && (await isChosen(dropdown, option, echoes));
    return { wanted, label, reported, option, isAlready, echoesBefore: echoes.count };
  };
  const path = pathIn(wanted.text).map((text) => ({ ...wanted, text }));
  const [top] = path[0] && !dropdown.matches(wanted).length ? dropdown.matches(path[0]) : [];
  if (top && (top.branch || top.role !== 'option')) {
    const taken = await followPath(dropdown, path);
    const last = taken.at(-1) as DrawnOption;
    return pickOf(last, last.label, taken.map(({ label }) => label.replace(/\s*[›»>▸▶→❯]$/, '')).join(' > '));
  }
  const typed = { wanted, label: wanted.text, reported: wanted.text, echoesBefore: 0 };
  // A list may leave out what is chosen.
  if (!dropdown.hasWholeMatch(wanted) && (await echoesOf(dropdown, wanted.text)).isChip)
    return { ...typed, isAlready: true };
  if (dropdown.drawn.filter === undefined && !dropdown.hasWholeMatch(wanted)) await unfoldTree(dropdown);
  await dropdown.find(wanted);
  const { options, hasDatalist, takesChips, filter, isAid } = dropdown.drawn;
  if (hasDatalist) return { ...typed, isAlready: true };
  const creator = creatorOf(dropdown, wanted);
  if (creator) return pickOf(creator, wanted.text);
  const seen = [...dropdown.seen.values()];
  const isDrawn = dropdown.matches(wanted).length > 0;
  if (!isDrawn && takesChips && filter === dropdown.target.id && !options.length) return typed;
  const hasHiddenRival =
    dropdown.drawn.isVirtual && matchesOf(wanted, seen).length > 1 && !dropdown.hasWholeMatch(wanted);
  const next = filter === dropdown.target.id ? 'Choose one of those, or type the text if any text will do' : undefined;
  const undrawn = isAid ? [] : seen;
  const option = requireOption(wanted, isDrawn && !hasHiddenRival ? asRead(wanted, options) : undrawn, next);
  return pickOf(option, option.label);
}

/** Makes a chip of the text that has been typed. */
async function enterChip(dropdown: Dropdown, { wanted }: Pick): Promise<void> {
  const { ctx } = dropdown;
  const { document } = dropdown.target;
  await document.call(ctx.deadline, 'holdBackSubmit', true);
  try {
    await ctx.send(() => ctx.tab.keyboard.press('Enter', ctx.deadline), document);
  } finally {
    document.post(ctx.deadline, 'holdBackSubmit', false);
  }
  await ctx.settle(document);
  if ((await echoesOf(dropdown, wanted.text)).count) return;
  requireOption(wanted, [...dropdown.seen.values()]);
  throw notApplied(`${quote(wanted.text)} was entered, and the control does not show it`);
}

async function take(dropdown: Dropdown, pick: Pick, isLast: boolean): Promise<void> {
  const { ctx, target } = dropdown;
  const { option } = pick;
  if (pick.isAlready) return dropdown.drawn.hasDatalist ? undefined : dropdown.unfilter();
  const choice = option && (await ctx.inspect(target.document, option.id));
  if (choice) await ctx.permitPress(choice);
  ctx.hasMoreToSend = !isLast;
  await (choice ? press(ctx, choice) : enterChip(dropdown, pick));
  dropdown.notePick();
  if (!option || option.selected || (option.branch && option.role === 'menuitemcheckbox')) return;
  pick.isMarked =
    (await orNull(target.document.call(ctx.deadline, 'isChecked', option.id), 'page_changed', 'detached')) === true;
}

/** Whether the control's whole value is one entry of its list, as that of a list which takes one is. */
function holdsOneEntry({ value }: PageElement, entries: readonly { label: string }[]): boolean {
  return Boolean(value) && entries.some(({ label }) => fold(label) === fold(value ?? ''));
}

/** A list with no sign of taking several takes one, if a pick closed it and became its whole value. */
async function refuseIfTakesOne({ ctx, target, drawn }: Dropdown, first: Pick, next: Wanted): Promise<void> {
  const { document, id } = target;
  if (drawn.takesSeveral || (await document.call(ctx.deadline, 'openList', id))) return;
  if (!holdsOneEntry((await ctx.inspect(document, id)).element, [first])) return;
  const cause = `${quote(first.label)} was chosen, and the list seems to take only one, so ${quote(next.text)} was not pressed`;
  throw new Failure('not_applied', cause, 'Choose one option in a step');
}

/** The options that "A and B" names, if the list has no such one option and takes several. */
async function partsOf(dropdown: Dropdown, wanted: Wanted): Promise<Wanted[] | undefined> {
  const parts = listedIn(wanted.text).map((text) => ({ ...wanted, text }));
  if (!parts.length || wanted.by !== 'label' || wanted.isExact || dropdown.matches(wanted).length) return undefined;
  const { options, takesSeveral, takesChips, hasDatalist } = dropdown.drawn;
  // With no sign either way, only a list whose entries have no roles is tried. Each choice is read back, which a
  // button does not allow.
  const isUnmarked =
    dropdown.target.element.role !== 'button' &&
    options.length > 0 &&
    !holdsOneEntry(dropdown.target.element, options) &&
    options.every(({ role = '' }) => /^(?:link|clickable|)$/.test(role));
  if (hasDatalist || !(takesSeveral || isUnmarked)) return undefined;
  const areListed = parts.every((part) => wholeMatches(part, asRead(part, options)).length === 1);
  if (areListed) return parts;
  await dropdown.find(wanted);
  // A list that makes new entries offers whatever is typed.
  const [whole] = dropdown.matches(wanted);
  if (whole && !(takesChips && whole.label === wanted.text && dropdown.drawn.options.length === 1)) return undefined;
  // Nothing is chosen unless every part is there.
  for (const part of parts) {
    await dropdown.unfilter();
    await dropdown.look();
    await locate(dropdown, part);
  }
  await dropdown.unfilter();
  return parts;
}

/** A menu that closes on a pick shows its marks only when it is opened again. Null if it does not show the item. */
async function isCheckedOnReopening(dropdown: Dropdown, { wanted }: Pick): Promise<boolean | null> {
  try {
    await dropdown.show();
  } catch (error) {
    if (hasCode(error, 'occluded', 'hidden', 'detached', 'page_changed')) return null;
    throw error;
  }
  const [item] = dropdown.matches(wanted);
  await dropdown.close(false);
  return item ? item.selected === true : null;
}

async function wasTaken(dropdown: Dropdown, pick: Pick, isOnly: boolean): Promise<boolean> {
  const { ctx, target } = dropdown;
  const { option, label, wanted } = pick;
  if ((pick.isMarked && isOnly) || (await shows(dropdown, label, option)) !== false) return true;
  if ((await echoesOf(dropdown, label, wanted.text)).count > pick.echoesBefore) return true;
  if (pick.isMarked && dropdown.drawn.takesSeveral) return true;
  if (target.element.role !== 'button' || !option)
    return isOnly && !option?.branch && target.document.call(ctx.deadline, 'hasActedOn', target.id, label);
  // A button need not show a choice. A menu's item runs a command; a list's option shows in the page, as a sorting does.
  if (option.role === 'option') return isOnly && target.document.call(ctx.deadline, 'differsFromBeforeOpening');
  const isChecked = CHECKED_ITEM.test(option.role ?? '') ? await isCheckedOnReopening(dropdown, pick) : null;
  return isChecked ?? ctx.outcome.changed === true;
}

/** Gives the labels of the options that were chosen, and the words by which the control shows them. */
export async function chooseDrawn(
  ctx: OpContext,
  target: ResolvedTarget,
  asked: Wanted[],
): Promise<{ chosen: string[]; shown: string[] }> {
  const dropdown = new Dropdown(ctx, target);
  const picks: Pick[] = [];
  ctx.hasMoreToSend = true;
  try {
    await dropdown.show();
    if (ctx.options.onlyIfListed && !dropdown.drawn.options.some(({ role }) => role === 'option'))
      throw new Failure('no_match', `${quote(target.element.name)} offers no options`, 'Type the text');
    const parts = asked[0] && asked.length === 1 ? await partsOf(dropdown, asked[0]) : undefined;
    const all = parts ?? asked;
    for (const wanted of all) {
      if (parts && picks[0] && picks.length === 1) await refuseIfTakesOne(dropdown, picks[0], wanted);
      if (parts || picks.length) await dropdown.show();
      const pick = await locate(dropdown, wanted);
      picks.push(pick);
      await take(dropdown, pick, picks.length === all.length);
    }
  } catch (error) {
    await dropdown.giveUp().catch(() => {});
    throw error;
  }
  ctx.hasMoreToSend = false;
  if (ctx.outcome.sent && !dropdown.drawn.hasDatalist) await dropdown.close(true);
  for (const pick of picks) {
    // In a list that takes one option, a later pick puts an earlier one out.
    const stays = pick.isAlready && (picks.length === 1 || dropdown.drawn.takesSeveral || pick.option?.looksChecked);
    if (stays || (await wasTaken(dropdown, pick, picks.length === 1))) continue;
    if (pick.option?.branch)
      throw new Failure('not_applied', `${quote(pick.label)} only leads to more options`, 'Give a path, as in "A > B"');
    throw notApplied(`${quote(pick.label)} was pressed, and the control does not show it`);
  }
  return { chosen: picks.map(({ reported }) => reported), shown: picks.map(({ label }) => label) };
}
