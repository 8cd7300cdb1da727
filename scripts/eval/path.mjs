// A task's right path, and the script with which the double follows it.
import { done, operation, optionsWith } from '../lib/jev-double.mjs';

const on =
  (op) =>
  (...words) => ({ op, words });

export const click = on('CLICK');
export const toggle = on('TOGGLE');
export const hover = on('HOVER');
export const enter = on('ENTER');
export const select = on('SELECT');
export const clear = on('CLEAR');
export const doubleClick = on('DOUBLE_CLICK');
export const rightClick = on('RIGHT_CLICK');
export const pressKey = on('PRESS_KEY');
export const scrollArea = on('SCROLL_AREA');
export const switchTab = on('SWITCH_TAB');
/** An operation with no target. `text` answers a prompt. */
export const just = (op, text) => ({ op, text });
/**
 * `field` is words of the field's line, or a list of them. `text` is a span of the goal or `{{name}}`. `others` are the
 * further fields that the same request should fill.
 */
export const type = (field, text, others = {}) => ({ op: 'TYPE', words: [field].flat(), text, others });
export const upload = (field, text) => ({ op: 'UPLOAD', words: [field], text });
/** For a list that may be long: `second` is the option, which the first request or a second one has to offer. */
export const selectFromMany = (field, second) => ({
  op: 'SELECT',
  words: ['option of', field],
  second,
  direct: [`"${second}"`, field],
});
export const drag = (element, second) => ({ op: 'DRAG', words: [element], second });
/** Takes `step` for as long as the one after it is not offered. */
export const untilOffered = (step) => ({ ...step, repeats: true });
/** For a control that a script draws some time after the page has loaded. The waits count as no steps. */
export const onceDrawn = (step) => ({ ...step, isDrawnLate: true });
/** For a target whose twins do the same, such as a Save button above a form and another below it. */
export const anyOf = (step) => ({ ...step, hasEqualTwins: true });

const describe = ({ op, words = [] }) => [op, ...words].join(' ');
/** A text counts as offered only where an option is exactly that text. */
function asText(text) {
  const line = text.startsWith('{{') && !text.startsWith('{{secret') ? `the value ${text}` : `"${text}"`;
  return RegExp(`^${line.replace(/\s+/g, ' ').replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')}$`);
}
const targetId = ({ op }) => `${op.toLowerCase()}_target`;

/** Follows a path, one step per decision, and notes each right answer that was not among the options. */
export class PathFollower {
  /** What was needed and not offered. */
  misses = [];
  /** The steps whose target was offered, and read just like another option. */
  alike = [];
  /** The steps whose target came only in a further request, after the double had answered "none of these". */
  late = [];
  /** How many steps found all that they needed. */
  offered = 0;
  #left;
  /** What the current step still has to find in a later request: `{ words, what }`. */
  #awaited = [];
  /** The words of the current step's target, which may be asked about again among the rest of its list. */
  #words;
  /** The step that was last taken, and the history's last line at the time. */
  #taken;

  constructor(path) {
    this.#left = [...path];
  }

  /** The double's turn. */
  turn = ({ state, questions }) => {
    if (!questions.operation) return this.#followUp(questions);
    this.finish();
    const last = state.history?.at(-1);
    if (!this.misses.length && last?.includes(' → failed')) {
      this.misses.push(`a target that can be used: ${last}`);
      this.offered--;
    }
    // The run asks anew if the page redraws a field before it is filled, and a model would see that it is still empty.
    if (!this.misses.length && this.#taken?.step.op === 'TYPE' && this.#taken.last === last) {
      this.#left.unshift(this.#taken.step);
      this.offered--;
    }
    this.#taken = undefined;
    if (this.misses.length) return { operation: 'BLOCKED', stuck: 0.97 };
    if (this.#left[0]?.repeats && this.#isOffered(this.#left[1], questions)) {
      this.#left.shift();
      this.offered++;
    }
    const [step] = this.#left;
    if (!step) return done()({ questions });
    const mayCome = step.isDrawnLate || state.page.status === 'loading';
    if (mayCome && !this.#isOffered(step, questions)) return operation('WAIT')();
    const isDirect = step.direct && optionsWith(questions[targetId(step)], step.direct).length > 0;
    this.#words = isDirect ? step.direct : step.words;
    const answers = this.#answer(isDirect ? { op: step.op, words: step.direct } : step, questions);
    if (!step.repeats) {
      this.#taken = { step: this.#left.shift(), last };
      if (!this.misses.length && !this.#awaited.length) this.offered++;
    }
    return answers;
  };

  /** Counts what is still awaited as missed. */
  finish() {
    this.misses.push(...this.#awaited.splice(0).map(({ what }) => what));
  }

  #isOffered(step, questions) {
    return (
      step.op in questions.operation.criteria &&
      (!step.words || optionsWith(questions[targetId(step)], step.words).length > 0)
    );
  }

  #answer(step, questions) {
    const targets = questions[targetId(step)];
    const [target] = step.words ? optionsWith(targets, step.words) : [];
    if (!this.#isOffered(step, questions)) {
      if (!/not listed/.test(targets?.criteria.none)) {
        this.misses.push(describe(step));
        return { operation: 'BLOCKED', stuck: 0.97 };
      }
      this.#awaited.push({ words: step.words, what: describe(step) });
      this.late.push(describe(step));
    }
    const line = targets?.criteria[target] ?? '';
    if (line.endsWith(' alike)') && !step.hasEqualTwins) this.alike.push(line);
    const answers = { ...operation(step.op)(), [targetId(step)]: target };
    const fill = (ref, text) => {
      answers[`text_${ref}`] = optionsWith(questions[`text_${ref}`], asText(text))[0];
      return answers[`text_${ref}`];
    };
    // A value that is named after its field needs no question.
    const isNamed = step.text?.toLowerCase() === `{{${step.words?.[0]}}}`.toLowerCase();
    if (step.text && !fill(target, step.text) && !isNamed)
      this.#awaited.push({ words: asText(step.text), what: `the text ${step.text}` });
    if (step.second) this.#awaited.push({ words: `"${step.second}"`, what: `${describe(step)} → ${step.second}` });
    for (const [field, text] of Object.entries(step.others ?? {})) {
      if (!fill(optionsWith(targets, field)[0], text)) this.misses.push(`the text ${text} for ${field}`);
    }
    return answers;
  }

  #followUp(questions) {
    const [awaited] = this.#awaited;
    const again = Object.entries(questions).flatMap(([id, question]) =>
      /^(?!drop).*_target/.test(id) && this.#words && awaited?.words !== this.#words
        ? [[id, optionsWith(question, this.#words)[0]]]
        : [],
    );
    if (again.length || !awaited) return Object.fromEntries(again);
    const found = Object.entries(questions).flatMap(([id, question]) =>
      optionsWith(question, awaited.words)
        .slice(0, 1)
        .map((name) => [id, name]),
    );
    // A find in one part of a long list has yet to come through the final round.
    if (found.some(([id]) => !/_part_\d+$/.test(id))) {
      this.#awaited.shift();
      if (!this.#awaited.length) this.offered++;
    }
    return Object.fromEntries(found);
  }
}
