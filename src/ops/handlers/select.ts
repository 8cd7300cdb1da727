import { shortlist } from '../../browser/query/search.js';
import { Failure, orNull } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import { FIELD_ROLES } from '../../observer/matcher.js';
import type { SelectOption } from '../../observer/model.js';
import type { Action, Target } from '../op-context.js';
import type { OpOf } from '../schema.js';
import { chooseDrawn } from './dropdown.js';
import { requireOption, type Wanted } from './options.js';

function noteChosen({ outcome }: Action, labels: string[]): void {
  outcome.chosen = labels;
  outcome.detail = labels.map((label) => quote(label)).join(', ');
}

async function chooseNative(
  action: Action,
  { document, id, element }: Target,
  options: SelectOption[],
  wanted: Wanted[],
): Promise<void> {
  if (wanted.length !== 1 && !element.multiple) {
    throw new Failure('invalid_request', `${quote(element.name)} takes one option`, 'Give one value or label');
  }
  const chosen = wanted.map((each) => requireOption(each, options));
  const isChosen = (list: SelectOption[]): boolean =>
    options.every((option, index) => chosen.includes(option) === (list[index]?.selected ?? false));
  noteChosen(
    action,
    chosen.map(({ label }) => label),
  );
  if (isChosen(options)) {
    Object.assign(action.outcome, { unchanged: true, detail: `already ${action.outcome.detail}` });
    return;
  }
  const consequential = chosen.find(({ label }) => action.host.consent.isConsequential(label));
  if (consequential) await action.consent.require(`choose ${quote(consequential.label)}`);
  if (!(await action.begin())) return;
  await document.call(action.deadline, 'focusElement', id);
  const indexes = chosen.map((option) => options.indexOf(option));
  await action.send(() => document.call(action.deadline, 'chooseNative', id, indexes), document);
  const now = await action.settleAndAsk(document, () =>
    // The choice may take the page elsewhere, or have the form drawn anew.
    orNull(document.call(action.deadline, 'nativeOptions', id), 'page_changed', 'detached'),
  );
  const held = now?.filter(({ selected }) => selected);
  if (
    held &&
    (held.length !== chosen.length || !chosen.every(({ value }) => held.some((option) => option.value === value)))
  ) {
    throw new Failure(
      'not_applied',
      `the page set it back to ${quote(held.map(({ label }) => label).join(', '))}`,
      'Read the page for what holds it back',
    );
  }
}

/** A radio group has no row of its own, so its name leads to its first radio. */
async function findControl(action: Action, op: OpOf<'select'>): Promise<Target> {
  if (op.target && !op.ref && !op.role && !action.options.element) {
    const description = { label: op.target };
    const [radio, ...others] = (
      await shortlist(action.session, description, { most: 2, among: 'groups' }, action.deadline)
    ).elements;
    const rivals =
      radio && (await shortlist(action.session, { ...description, roles: FIELD_ROLES }, { most: 1 }, action.deadline));
    if (
      radio &&
      !others.length &&
      !rivals?.elements.some(
        ({ role, name }) => FIELD_ROLES.includes(role) && name.toLowerCase() === op.target?.toLowerCase(),
      )
    ) {
      const target = await action.resolve({}, {}, radio);
      action.outcome.element = target.element;
      return target;
    }
  }
  return action.target(op, { prefer: ['combobox', 'listbox'] });
}

export async function select(action: Action, op: OpOf<'select'>): Promise<void> {
  const by = op.label !== undefined && !op.values ? 'label' : 'value';
  const texts = op.values ?? [op.label ?? op.value ?? ''];
  const wanted = texts.map((text): Wanted => ({ text, by, isExact: action.options.exactOption }));
  const target = await findControl(action, op);
  const { element, document, id } = target;
  if (element.disabled && element.role !== 'radio')
    throw new Failure('disabled', `${quote(element.name)} is disabled`, 'Do what the page asks for first');
  const areAllListed = element.options?.length === element.optionCount;
  const options = areAllListed ? element.options : await document.call(action.deadline, 'nativeOptions', id);
  if (options) return chooseNative(action, target, options, wanted);
  const isDropdown =
    /^(?:combobox|listbox|radio|textbox|searchbox|clickable)$/.test(element.role) ||
    element.opensMenu ||
    element.expanded !== undefined;
  if (!isDropdown || (element.submits && !element.opensMenu)) {
    throw new Failure(
      'invalid_request',
      `${quote(element.name)} is a ${element.role} with no options`,
      'Click it if it opens a menu, then click the option',
    );
  }
  if (element.role !== 'radio') await action.permitPress(target);
  if (!(await action.begin())) return;
  const labels: string[] = [];
  for (const each of wanted) labels.push(await chooseDrawn(action, target, each));
  noteChosen(action, labels);
  action.outcome.unchanged = !action.outcome.sent || undefined;
}
