import { shortlist } from '../../browser/query/search.js';
import { Failure, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { FIELD_ROLES } from '../../observer/matcher.js';
import type { SelectOption } from '../../observer/model.js';
import { isDropdown } from '../../observer/model.js';
import type { OpContext, ResolvedTarget } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { chooseDrawn } from './choose-drawn.js';
import { filledOptions } from './late-options.js';
import { matchesOf, requireOption, type Wanted } from './options.js';

function noteChosen({ outcome }: OpContext, labels: string[]): void {
  outcome.chosen = labels;
  outcome.detail = labels.map((label) => quote(label)).join(', ');
}

/** A long list may repeat its common options outside its groups. A copy with the same label and value is no rival. */
function withoutRepeats(wanted: Wanted, options: SelectOption[]): SelectOption[] {
  const matches = matchesOf(wanted, options);
  const common = matches.find(({ group, value, disabled }) => !group && value !== '' && !disabled);
  if (!common || !matches.every(({ label, value }) => label === common.label && value === common.value)) return options;
  return [matches.find(({ selected, disabled }) => selected && !disabled) ?? common];
}

/** Gives `recheck`, with nothing chosen, if the search that stood in for the re-check no longer does. */
async function chooseNative(
  ctx: OpContext,
  { document, id, element, foundAt }: ResolvedTarget,
  options: SelectOption[],
  wanted: Wanted[],
): Promise<'recheck' | undefined> {
  if (wanted.length !== 1 && !element.multiple) {
    throw new Failure('invalid_request', `${quote(element.name)} takes one option`, 'Give one value or label');
  }
  const chosen = wanted.map((each) => requireOption(each, withoutRepeats(each, options)));
  const isChosen = (list: SelectOption[]): boolean =>
    options.every((option, index) => chosen.includes(option) === (list[index]?.selected ?? false));
  noteChosen(
    ctx,
    chosen.map(({ label }) => label),
  );
  if (isChosen(options)) {
    Object.assign(ctx.outcome, { unchanged: true, detail: `already ${ctx.outcome.detail}` });
    return;
  }
  const consequential = chosen.find(({ label }) => ctx.host.consent.isConsequential(label, false));
  // A person is asked once, so the re-check has to come first.
  if (consequential && foundAt !== undefined) return 'recheck';
  if (consequential)
    await ctx.consent.requireAt({ document, id, element }, { kind: 'choose', label: consequential.label });
  if (!(await ctx.begin())) return;
  // Only a select that stands at its first option can be a menu of actions, which goes back there.
  const mayReset = !element.multiple && options[0]?.selected === true;
  const [isRedrawn] = await document.together(ctx.deadline, () =>
    Promise.all([
      foundAt !== undefined && document.call(ctx.deadline, 'isRedrawnSince', foundAt),
      document.call(ctx.deadline, 'focusElement', id),
      mayReset && document.call(ctx.deadline, 'markBeforeOpening', id),
    ]),
  );
  if (isRedrawn) return 'recheck';
  const indexes = chosen.map((option) => options.indexOf(option));
  await ctx.send(() => document.call(ctx.deadline, 'chooseNative', id, indexes), document);
  const now = await ctx.settleAndAsk(document, () =>
    // The choice may take the page elsewhere, or have the form drawn anew.
    orNull(document.call(ctx.deadline, 'nativeOptions', id), 'page_changed', 'detached'),
  );
  const held = now?.filter(({ selected }) => selected);
  if (
    held &&
    (held.length !== chosen.length || !chosen.every(({ value }) => held.some((option) => option.value === value)))
  ) {
    if (mayReset && (await document.call(ctx.deadline, 'hasActedOn', id, chosen[0]?.label ?? ''))) {
      ctx.outcome.detail += '; the page acted on it, and the list is back at its prompt';
      return;
    }
    throw new Failure(
      'not_applied',
      `the page set it back to ${quote(held.map(({ label }) => label).join(', '))}`,
      'Read the page for what holds it back',
    );
  }
}

/** A radio group has no row of its own, so its name leads to its first radio. */
async function findControl(ctx: OpContext, op: OpOf<'select'>): Promise<ResolvedTarget> {
  if (op.target && !op.ref && !op.role && !ctx.options.element) {
    const description = { label: op.target };
    const [radio, ...others] = (await shortlist(ctx.session, description, { most: 2, among: 'groups' }, ctx.deadline))
      .elements;
    const rivals =
      radio && (await shortlist(ctx.session, { ...description, roles: FIELD_ROLES }, { most: 1 }, ctx.deadline));
    if (
      radio &&
      !others.length &&
      !rivals?.elements.some(
        ({ role, name }) => FIELD_ROLES.includes(role) && name.toLowerCase() === op.target?.toLowerCase(),
      )
    ) {
      const target = await ctx.resolve({}, {}, radio);
      ctx.outcome.element = target.element;
      return target;
    }
  }
  const { options = [], optionCount } = ctx.options.element ?? {};
  // A list with several options, all of them read, is chosen from at once, which is where a redraw is noticed.
  const watchesRedraw =
    options.filter(({ value, disabled }) => value && !disabled).length > 1 && options.length === optionCount;
  return ctx.target(op, { prefer: ['combobox', 'listbox'], watchesRedraw });
}

export async function select(ctx: OpContext, op: OpOf<'select'>): Promise<void> {
  const by = op.label !== undefined && !op.values ? 'label' : 'value';
  const texts = op.values ?? [op.label ?? op.value ?? ''];
  const wanted = texts.map((text): Wanted => ({ text, by, isExact: ctx.options.exactOption }));
  const target = await findControl(ctx, op);
  const { element, document, id } = target;
  if (element.disabled && element.role !== 'radio')
    throw new Failure('disabled', `${quote(element.name)} is disabled`, 'Do what the page asks for first');
  const areAllListed = element.options?.length === element.optionCount;
  const options = areAllListed ? element.options : await document.call(ctx.deadline, 'nativeOptions', id);
  const outcome =
    options && (await chooseNative(ctx, target, await filledOptions(ctx, target, options, wanted), wanted));
  // The search vouches for the first try only, so the second begins with a re-check.
  if (outcome === 'recheck') return select(ctx, op);
  // A hidden field may have the label, while the list belongs to the visible editor that stands for it.
  const editor = element.editable ? await document.call(ctx.deadline, 'editorIdFor', id) : undefined;
  const operated = editor === undefined ? target : await ctx.inspect(document, editor);
  const shown = options ? [] : await chooseEachDrawn(ctx, operated, wanted);
  if (!ctx.isDry) document.postWithNext('keepChoice', id, shown);
}

/** Gives the words by which the control shows what was chosen. */
async function chooseEachDrawn(ctx: OpContext, target: ResolvedTarget, wanted: Wanted[]): Promise<string[]> {
  const { element } = target;
  const mayOfferOptions = isDropdown(element) || /^(?:radio|textbox|searchbox|clickable)$/.test(element.role);
  if (!mayOfferOptions || (element.submits && !element.opensMenu)) {
    throw new Failure(
      'invalid_request',
      `${quote(element.name)} is a ${element.role} with no options`,
      'Click it if it opens a menu, then click the option',
    );
  }
  // No text at all, as in a spreadsheet's empty cell, would fit every option that has no value.
  if (wanted.every(({ text }) => !text)) {
    if (element.value || element.role === 'radio')
      throw new Failure('no_match', 'an empty text names no option', 'Give an option, or leave the step out');
    ctx.outcome.unchanged = true;
    return [];
  }
  if (element.role !== 'radio') await ctx.permitPress(target);
  if (!(await ctx.begin())) return [];
  const { chosen, shown } = await chooseDrawn(ctx, target, wanted);
  noteChosen(ctx, chosen);
  ctx.outcome.unchanged = !ctx.outcome.sent || undefined;
  return shown;
}
