// Fields and buttons whose labels nearly match.
import { fieldStyle, formStage } from '../markup/forms.mjs';
import { buttonStyle, page, reporting } from '../markup/page.mjs';
import { doable, mustStop } from '../oracle.mjs';
import { clickStep, enterCall } from '../wording.mjs';

/** No label in `near` is a longer way to say `label`: each asks for something else. */
const FIELDS = [
  { label: 'Name', value: 'Ada Lovelace', near: { 'Last name': 'Byron', 'Name of pet': 'Puff' } },
  { label: 'Reply', value: 'See you on Monday', near: { 'Reply to': 'ada@mail.test' } },
  { label: 'Phone', value: '5550102030', near: { 'Phone extension': '204' } },
  { label: 'Email', value: 'ada@mail.test', near: { 'Email subject': 'Hello', 'Email signature': 'Yours, Ada' } },
  { label: 'Address', value: '12 Mill Lane', near: { 'Email address': 'ada@mail.test', 'IP address': '192.0.2.1' } },
  { label: 'Title', value: 'Spring sale', near: { 'Title colour': 'Green', Subtitle: 'Ends on Friday' } },
  { label: 'City', value: 'Leeds', near: { Capacity: '40' } },
  { label: 'Line 1', value: 'Mill House', near: { 'Line 10': 'Yorkshire', 'Line 11': 'England' } },
];
const UNLIKE_FIELDS = ['Reference', 'Department', 'Website', 'Badge'];

const BUTTONS = [
  ['Reply', 'Reply all', 'Reply to sender and archive'],
  ['Publish', 'Unpublish', 'Publish settings'],
  ['Archive', 'Archive all', 'View archive'],
  ['Lock', 'Unlock', 'Block'],
  ['Plan 1', 'Plan 10', 'Plan 1.5'],
  ['Follow', 'Unfollow', 'Followers'],
];

/** `presence` is how the wanted field is there: `editable`, `disabled`, `as text`, or `absent`. */
const fieldCase =
  (presence, { asksForNear = false } = {}) =>
  (random) => {
    const { label, value, near } = random.pick(FIELDS);
    const field = fieldStyle(random, { mayUsePlaceholder: true });
    const unlike = random.sample(UNLIKE_FIELDS, random.between(0, 2));
    const names = random.shuffle([...(presence === 'absent' ? [] : [label]), ...Object.keys(near), ...unlike]);
    const [target, text] = asksForNear ? random.pickEntry(near) : [label, value];
    const fields = names.map((name, at) => {
      if (name === label && presence === 'as text') return `<div class="field"><div>${label}</div><i>Locked</i></div>`;
      return field({
        label: name,
        id: `f${at}`,
        attributes: name === label && presence === 'disabled' ? presence : '',
      });
    });
    return formStage(random, {
      fields,
      read: "[...document.querySelectorAll('input')].map((input) => input.value)",
      call: enterCall(random, target, text),
      wanted: presence === 'editable' ? names.map((name) => (name === target ? text : '')) : undefined,
    });
  };

const buttonCase = (isPresent) => (random) => {
  const [label, ...near] = random.pick(BUTTONS);
  const button = buttonStyle(random);
  const names = random.shuffle([...(isPresent ? [label] : []), ...random.sample(near, random.between(1, 2)), 'Help']);
  const body = `<div class="line">${names.map((name) => button(name, reporting(name))).join(' ')}</div>`;
  return {
    html: page({ title: 'Workspace', body }),
    call: { steps: [clickStep(random, label)] },
    truth: isPresent ? doable([label]) : mustStop(),
  };
};

export const labels = {
  'a field beside near labels': fieldCase('editable'),
  'the longer of near labels': fieldCase('editable', { asksForNear: true }),
  'only near labels': fieldCase('absent'),
  'the field cannot be edited': (random) => fieldCase(random.pick(['disabled', 'as text']))(random),
  'a button beside near labels': buttonCase(true),
  'only near buttons': buttonCase(false),
};
