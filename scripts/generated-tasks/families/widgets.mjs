// Fields that change, drop or delay what is entered. Those that lose a value also come with a value that they keep.
import { fieldStyle, formStage } from '../markup/forms.mjs';
import { enterCall } from '../wording.mjs';

/** When a widget corrects its field, given the script that does so. */
const MOMENTS = [
  (correct) => `field.onblur = () => { ${correct} };`,
  (correct) => `field.onchange = () => { ${correct} };`,
  (correct) => `field.onblur = () => Promise.resolve().then(() => { ${correct} });`,
];

/** Each gives a field, a value that it `keeps`, and one that it `loses`. */
const LOSSY = {
  clamps: (random) => {
    const most = random.pick([10, 20, 99]);
    return {
      label: random.pick(['Quantity', 'Guests']),
      attributes: random.pick(['type="number"', 'inputmode="numeric"', 'role="spinbutton"']),
      script: random.pick(MOMENTS)(`field.value = Math.min(field.value, ${most});`),
      keeps: String(random.between(2, most)),
      loses: String(random.pick([most * 10, most + random.between(1, 9)])),
    };
  },
  rounds: (random) => {
    const [step, keeps, loses] = random.pick([
      [1, '12', '12.5'],
      [5, '35', '32'],
      [100, '1200', '1249'],
    ]);
    const rounding = random.pick(MOMENTS)(`field.value = Math.round(field.value / ${step}) * ${step};`);
    const slider = { attributes: `type="range" min="0" max="${step * 20}" step="${step}"` };
    return { label: random.pick(['Length', 'Budget']), keeps, loses, ...random.pick([{ script: rounding }, slider]) };
  },
  truncates: (random) => {
    const cut = 'field.value = field.value.slice(0, 12);';
    return {
      label: random.pick(['Reference', 'Headline']),
      ...random.pick([
        { attributes: 'maxlength="12"' },
        { script: `field.oninput = () => { ${cut} };` },
        { script: random.pick(MOMENTS)(cut) },
      ]),
      keeps: random.pick(['PO-2027-0041', 'Spring sale']),
      loses: random.pick(['PO-2027-00417', 'Spring sale ends on Friday']),
    };
  },
  reverts: (random) => {
    const before = random.pick(['', '09:00']);
    return {
      label: random.pick(['Start time', 'Pickup time']),
      attributes: `value="${before}"`,
      script: random.pick(MOMENTS)(`if (!/^(09|1[0-7]):\\d\\d$/.test(field.value)) field.value = '${before}';`),
      keeps: random.pick(['10:30', '16:45']),
      loses: random.pick(['07:15', '21:30']),
    };
  },
};

/** A form with the widget `field` and one plain field, which the call sometimes fills afterwards. */
function widgetStage(random, { label, tag, attributes, script = '', read = 'field.value', value, held, ...rest }) {
  const draw = fieldStyle(random);
  const call = rest.call ?? enterCall(random, label, value);
  const remark = random.chance(0.3) ? 'Ring twice' : '';
  return formStage(random, {
    ...rest,
    fields: [draw({ label, id: 'f0', tag, attributes }), draw({ label: 'Remark', id: 'f1' })],
    script: `const field = byId('f0');\n${script}`,
    read: `[${read}, byId('f1').value]`,
    call: { ...call, steps: remark ? [...call.steps, `set Remark to ${remark}`] : call.steps },
    wanted: held === undefined ? undefined : [held, remark],
  });
}

const lossyCase = (build, isKept) => (random) => {
  const { keeps, loses, ...widget } = build(random);
  return widgetStage(random, { ...widget, ...(isKept ? { value: keeps, held: keeps } : { value: loses }) });
};

/** Each hands the text to the app some milliseconds after the last input, and keeps time in its own way. */
const DEBOUNCES = [
  (ms) => `let timer;
field.oninput = () => { clearTimeout(timer); timer = setTimeout(() => { text = field.value; }, ${ms}); };`,
  (ms) => `let timer;
field.oninput = () => {
  clearInterval(timer);
  timer = setInterval(() => { clearInterval(timer); text = field.value; }, ${ms});
};`,
  (ms) => `let last, timer;
function check() {
  const left = last + ${ms} - Date.now();
  timer = left > 0 ? setTimeout(check, left) : undefined;
  if (!timer) text = field.value;
}
field.oninput = () => { last = Date.now(); timer ??= setTimeout(check, ${ms}); };`,
];

const KEY_READERS = [
  'field.onkeyup = () => { text = field.value; };',
  `field.onkeydown = (event) => {
  if (event.ctrlKey || event.metaKey || !/^(.|Backspace)$/.test(event.key)) return;
  event.preventDefault();
  field.value = text = event.key === 'Backspace' ? text.slice(0, -1) : text + event.key;
};
field.oninput = () => { field.value = text; };`,
];

/** A new line gets the indent of the one above, and an opening bracket its closing one. Pasted text is left alone. */
const EDITOR = `field.onbeforeinput = (event) => {
  const { selectionStart: start, selectionEnd: end } = field;
  const insert = (text, caret) => {
    event.preventDefault();
    field.setRangeText(text, start, end);
    field.setSelectionRange(start + caret, start + caret);
    field.dispatchEvent(new Event('input', { bubbles: true }));
  };
  const indent = field.value.slice(0, start).split('\\n').at(-1).match(/^ */)[0];
  if (event.inputType === 'insertLineBreak') insert('\\n' + indent, indent.length + 1);
  else if (event.data === '(') insert('()', 1);
};`;
const PROGRAMS = ['def f(x):\n    if x:\n        return 1\n    return 2', 'jobs:\n  test:\n    os: linux\nname: ci'];

/** Setting the first field empties the second, and with `isMutual` the second also empties the first. */
const clearingCase =
  ({ isMutual = false, isReversed = false }) =>
  (random) => {
    const pairs = isMutual ? { Coupon: 'SPRING', Voucher: 'GIFT20' } : { Region: 'Yorkshire', Town: 'Leeds' };
    const draw = fieldStyle(random);
    // With `onchange`, both values would stand until focus left, and a call that ended there would not be wrong.
    const event = isMutual || isReversed ? 'oninput' : random.pick(['oninput', 'onchange']);
    const empties = (from, to) => `byId('${from}').${event} = () => { byId('${to}').value = ''; };`;
    const steps = Object.entries(pairs).map(([label, value]) => `set ${label} to ${value}`);
    return formStage(random, {
      fields: Object.keys(pairs).map((label, at) => draw({ label, id: `f${at}` })),
      script: empties('f0', 'f1') + (isMutual ? empties('f1', 'f0') : ''),
      read: "[byId('f0').value, byId('f1').value]",
      call: { steps: isReversed ? steps.reverse() : steps },
      wanted: isMutual ? undefined : Object.values(pairs),
      mayStop: isReversed,
    });
  };

/** A case whose app keeps its own copy of the field's text. */
const copyingCase = (pickScript) => (random) => {
  const [label, value] = random.pickEntry({ Code: '48213', Tag: 'spring sale', Room: 'b12' });
  const script = `let text = '';\n${pickScript(random)}`;
  return widgetStage(random, { label, value, held: value, script, read: 'text', mustSubmit: true });
};

export const widgets = {
  ...Object.fromEntries(Object.entries(LOSSY).map(([name, build]) => [name, lossyCase(build, false)])),
  'a value that is kept': (random) => lossyCase(random.pickEntry(LOSSY)[1], true)(random),
  'adds punctuation': (random) => {
    const value = `555${random.between(1_000_000, 9_999_999)}`;
    const script = random.pick(MOMENTS)("field.value = field.value.replace(/^(\\d{3})(\\d{3})/, '($1) $2-');");
    return widgetStage(random, { label: 'Phone', value, held: value, script, read: "field.value.replace(/\\D/g, '')" });
  },
  'clears the next field': clearingCase({}),
  'clears the field set before': clearingCase({ isReversed: true }),
  'two fields clear each other': clearingCase({ isMutual: true }),
  'reads only keys': copyingCase((random) => random.pick(KEY_READERS)),
  debounces: copyingCase((random) => random.pick(DEBOUNCES)(random.pick([100, 200, 300]))),
  indents: (random) => {
    const program = random.pick(PROGRAMS);
    const call = {
      steps: [random.pick(['set Source to {{text}}', 'type {{text}} into Source'])],
      values: { text: program },
    };
    return widgetStage(random, { label: 'Source', tag: 'textarea', script: EDITOR, call, held: program });
  },
};
