import { ITEMS, opsFor, SIZES, textOf } from './desk.mjs';

export const OPS_PER_ORDER = 4;

const STEPS = ['type {{ticket}} into Ticket', 'select {{size}} in Size', 'tick Rush', 'click Pick in {{item}}'];
const CLEAR_MESSAGE = /\b(?:browser_unavailable|tab_crashed|no_tab|page_changed|server_ended)\b/;

/** One session, which places orders at the desk in each of the ways that a caller can. */
export class Clerk {
  /** The macros that it was told are saved. */
  macros = new Set();
  /** The failures since the last fault. */
  failures = [];
  #orders = 0;
  #isOpen = false;
  #turn = Promise.resolve();

  constructor({ name, server, url, isolated, ledger, random }) {
    Object.assign(this, { name, server, url, isolated, ledger, random });
  }

  /** Opens the desk if a failure has cast doubt on it, and places one order. Says whether that went through. */
  order(way = this.random.pick(['batch', 'batch', 'batch', 'refs', 'goal', 'macro']), macro = undefined) {
    return this.#inTurn(async () => {
      const { random } = this;
      this.#isOpen ||= Boolean(await this.#call('browser_open', { url: this.url, isolated: this.isolated }));
      if (!this.#isOpen) return false;
      const ticket = `${this.name}-${++this.#orders}`;
      const rush = way === 'goal' || way === 'macro' || way === 'replay' || random.pick([true, false]);
      const order = { ticket, size: random.pick(SIZES), rush, item: random.pick(ITEMS) };
      this.ledger.note(order, false);
      const isPlaced = Boolean(await this.#place(way, order, macro));
      this.ledger.note(order, isPlaced);
      return isPlaced;
    });
  }

  spin() {
    return this.#inTurn(async () => {
      if (await this.#call('browser_act', { ops: [{ op: 'click', target: 'Spin' }] })) {
        throw new Error('false success: a click into an endless script was reported as done');
      }
    });
  }

  #inTurn(work) {
    this.#turn = this.#turn.then(work);
    return this.#turn;
  }

  async #place(way, order, macro) {
    const ops = opsFor(order);
    const values = { ticket: order.ticket, size: order.size, item: order.item };
    const goal = { steps: STEPS, values, expect: `Picked ${textOf(order)}` };
    if (way === 'batch') return this.#call('browser_act', { ops });
    if (way === 'goal') return this.#call('browser_goal', goal);
    if (way === 'replay') return this.#call('browser_macro', { action: 'run', name: macro, params: values });
    if (way === 'refs') {
      const table = await this.#call('browser_observe', { mode: 'full' });
      if (!table) return undefined;
      const [, ref] = new RegExp(`^(e\\d+) btn Pick @.*${order.item}`, 'm').exec(table) ?? [];
      return this.#call('browser_act', { ops: ops.with(-1, { op: 'click', ref }) });
    }
    // Every server writes the shared one, again and again.
    const name = this.random.pick(['shared', `${this.name}-a`, `${this.name}-b`]);
    const learning = { macro: name, relearn: this.random.below(3) === 0, expect: 'Picked {{ticket}}' };
    // It would otherwise start at the desk of whoever saved it last.
    const url = name === 'shared' ? this.url : undefined;
    const reply = await this.#call('browser_goal', { ...goal, ...learning, url });
    if (reply) this.macros.add(name);
    return reply;
  }

  /** The reply's text, or undefined after a failure that names its cause. */
  async #call(tool, input) {
    const { text, isError } = await this.server.call(tool, { ...input, session: this.name });
    if (!isError && !/^status: (?!done)/m.test(text)) return text;
    if (!CLEAR_MESSAGE.test(text)) throw new Error(`unclear failure in ${this.name}: ${tool}\n${text}`);
    this.failures.push(text);
    this.#isOpen = false;
    return undefined;
  }
}
