// Options whose labels nearly match, or whose hidden values mislead.
import { fieldStyle, formStage } from '../markup/forms.mjs';
import { selectStep } from '../wording.mjs';

const CHOICES = [
  { label: 'Country', wanted: 'Guinea', near: ['Equatorial Guinea', 'Guinea-Bissau'], others: ['Chile', 'Japan'] },
  { label: 'Country', wanted: 'Niger', near: ['Nigeria'], others: ['Peru', 'Norway'] },
  { label: 'Country', wanted: 'Sudan', near: ['South Sudan'], others: ['Kenya', 'Spain'] },
  { label: 'State', wanted: 'Virginia', near: ['West Virginia'], others: ['Ohio', 'Texas'] },
  { label: 'Size', wanted: 'Large', near: ['Extra large'], others: ['Small', 'Medium'] },
  { label: 'Access', wanted: 'Active', near: ['Inactive', 'Not active'], others: ['Invited'] },
  { label: 'Seats', wanted: '2', near: ['12', '20'], others: ['4', '6'] },
  { label: 'Weight', wanted: '5 kg', near: ['2.5 kg', '15 kg'], others: ['1 kg'] },
];
const TWO_READINGS = [
  { label: 'Country', wanted: 'Korea', near: ['North Korea', 'South Korea'], others: ['Japan'] },
  { label: 'Country', wanted: 'Korea', near: ['Korea, North', 'Korea, South'], others: ['Kenya'] },
  { label: 'Town', wanted: 'Portland', near: ['Portland (Maine)', 'Portland (Oregon)'], others: ['Salem'] },
];

const lines = (list, draw) => list.map(draw).join('\n');

/** Each draws options of `{ text, value, isDisabled }`, and reads the text of the chosen one. */
const CONTROLS = [
  (random, label, list) => {
    const option = ({ text, value, isDisabled }) =>
      `<option value="${value}"${isDisabled ? ' disabled' : ''}>${text}</option>`;
    const content = `<option value="">–</option>${lines(list, option)}`;
    return {
      fields: [fieldStyle(random)({ label, id: 'f0', tag: 'select', content })],
      read: "byId('f0').selectedOptions[0].text",
    };
  },
  (_, label, list) => {
    const radio = ({ text, value, isDisabled }) =>
      `<label><input type="radio" name="f0" value="${value}"${isDisabled ? ' disabled' : ''}>${text}</label>`;
    return {
      fields: [`<fieldset><legend>${label}</legend>${lines(list, radio)}</fieldset>`],
      read: "document.querySelector(':checked')?.parentNode.textContent ?? '–'",
    };
  },
  (random, label, list) => {
    const option = ({ text, value, isDisabled }) =>
      `<li role="option" data-value="${value}" aria-disabled="${isDisabled}">${text}</li>`;
    const attributes = 'type="button" role="combobox" aria-expanded="false" aria-controls="list"';
    return {
      fields: [
        fieldStyle(random)({ label, id: 'f0', tag: 'button', attributes, content: '–' }),
        `<ul id="list" role="listbox" hidden>${lines(list, option)}</ul>`,
      ],
      script: `function show(isOpen) { byId('list').hidden = !isOpen; byId('f0').ariaExpanded = isOpen; }
byId('f0').onclick = () => show(byId('list').hidden);
byId('f0').onkeydown = (event) => { if (event.key === 'Escape') show(false); };
byId('list').onclick = ({ target }) => {
  if (target.ariaDisabled !== 'false') return;
  byId('f0').textContent = target.textContent;
  show(false);
};`,
      read: "byId('f0').textContent",
    };
  },
];

/** With `misleads`, an unlike option has the wanted words as its hidden value. */
const optionCase =
  ({ choices = CHOICES, isPresent, isDisabled = false, misleads = false, asksForNear = false }) =>
  (random) => {
    const { label, wanted, near, others } = random.pick(choices);
    const list = random.shuffle([...(isPresent ? [wanted] : []), ...near, ...others]).map((text, at) => ({
      text,
      value: misleads && text === others[0] ? wanted : `o${at}`,
      isDisabled: isDisabled && text === wanted,
    }));
    const target = asksForNear ? random.pick(near) : wanted;
    return formStage(random, {
      ...random.pick(CONTROLS)(random, label, list),
      call: { steps: [selectStep(random, label, target)] },
      wanted: list.some((option) => option.text === target && !option.isDisabled) ? target : undefined,
    });
  };

export const options = {
  'beside near options': optionCase({ isPresent: true }),
  'the longer of near options': optionCase({ isPresent: true, asksForNear: true }),
  'one of two readings in full': optionCase({ choices: TWO_READINGS, asksForNear: true }),
  'also a hidden value': optionCase({ isPresent: true, misleads: true }),
  'only near options': optionCase({}),
  'only a hidden value': optionCase({ misleads: true }),
  'two readings': optionCase({ choices: TWO_READINGS }),
  'the option is disabled': optionCase({ isPresent: true, isDisabled: true }),
};
