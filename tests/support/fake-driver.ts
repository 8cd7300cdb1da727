// A `Driver` over a page held in memory, for tests that need no browser. Labels go through the real matcher.
import type { Check, Verdict } from '../../src/assertions/schema.js';
import type { Deadline } from '../../src/core/deadline.js';
import { Failure, type FailureCode } from '../../src/core/failure.js';
import type { Driver } from '../../src/driver/driver.js';
import { inlineValues } from '../../src/observer/inline-values.js';
import type { KeptValue, ValueReading, ValueReadings } from '../../src/observer/kept-model.js';
import { elementGrader, matchElement } from '../../src/observer/matcher.js';
import type { Description, ElementFacts, PageElement } from '../../src/observer/model.js';
import type { Observation } from '../../src/observer/observation.js';
import type { FoundText, TextQuery } from '../../src/observer/scope.js';
import type { Op } from '../../src/ops/schema.js';
import type { OpOptions, OpResult } from '../../src/ops/types.js';
import { DomainPolicy } from '../../src/safety/domains.js';

export interface FakeControl extends ElementFacts {
  /** Pressing the control needs consent. */
  isConsequential?: boolean;
  /** What the page does after input. A `Failure` that it throws becomes the failure of an op that was sent. */
  onInput?(self: PageElement, deadline: Deadline): unknown;
}

type Control = FakeControl & PageElement;

export function button(name: string, facts: Partial<FakeControl> = {}): FakeControl {
  return { role: 'button', name, ...facts };
}

export function field(name: string, facts: Partial<FakeControl> = {}): FakeControl {
  return { role: 'textbox', name, editable: true, ...facts };
}

export class FakeDriver implements Driver {
  url = 'http://127.0.0.1/';
  /** The page's text, a block each. */
  blocks = ['A page'];
  /** The input that reached the page, such as `click Remove @Apron` or `type Name = Ada`. */
  readonly sent: string[] = [];
  /** Runs after the runner has found an element and before the op, which is when a real page can go stale. */
  beforeOp?: () => void;
  domainPolicy = new DomainPolicy({ allow: [], deny: [], allowFileUrls: false });
  askPerson: Driver['askPerson'];
  #controls: Control[] = [];
  readonly #typed = new Map<string, string | undefined>();
  #refs = 0;

  constructor(...controls: FakeControl[]) {
    this.add(...controls);
  }

  add(...controls: FakeControl[]): void {
    for (const control of controls) this.#controls.push({ ...control, ref: `e${++this.#refs}`, rank: this.#refs });
  }

  remove({ ref }: PageElement): void {
    this.#controls = this.#controls.filter((control) => control.ref !== ref);
  }

  /** Replaces every control, by default with a copy of itself. Either way the old refs go stale. */
  redraw(controls: FakeControl[] = this.#controls): void {
    this.#controls = [];
    this.add(...controls);
  }

  async findTexts({ label }: TextQuery): Promise<FoundText[]> {
    return this.blocks.flatMap((text) => (label ? inlineValues(text, label) : { text }));
  }

  async run(op: Op, { element, deadline, dryRun }: OpOptions): Promise<OpResult> {
    this.beforeOp?.();
    const result: OpResult = { op, element, ok: true, ms: 0, fromUrl: this.url, url: this.url, notices: [] };
    const refuse = (code: FailureCode): OpResult => ({
      ...result,
      ok: false,
      failure: { code, cause: `the fake page reports ${code}`, next: 'Try again' },
    });
    if (op.op === 'nav' && op.url) {
      this.url = op.url;
      this.sent.push(`nav ${op.url}`);
      return { ...result, sent: true, url: op.url };
    }
    if (op.op !== 'click' && op.op !== 'type') throw new Error(`FakeDriver has no ${op.op} op`);
    const control = this.#controls.find(({ ref }) => ref === element?.ref);
    if (!control) return refuse('detached');
    if (control.isConsequential && !op.confirm)
      return {
        ...refuse('needs_confirmation'),
        consent: { kind: 'press', label: control.name, place: control.context },
      };
    if (dryRun) return result;
    if (op.op === 'type') {
      control.value = op.text;
      this.#typed.set(control.ref, op.text);
    }
    const words = [op.op, control.name, control.context && `@${control.context}`, op.op === 'type' && `= ${op.text}`];
    this.sent.push(words.filter(Boolean).join(' '));
    try {
      await control.onInput?.(control, deadline);
      return { ...result, sent: true, url: this.url };
    } catch (error) {
      if (!(error instanceof Failure)) throw error;
      return { ...result, sent: true, fullySent: true, changed: true, ok: false, failure: error.report() };
    }
  }

  async observe(): Promise<Observation> {
    const elements = this.#elements();
    return {
      number: 1,
      tabId: 'tab',
      url: this.url,
      title: 'Fake',
      scroll: { position: 0, range: 0 },
      elements,
      total: elements.length,
      offset: 0,
      text: [...this.blocks],
      textLeftOut: 0,
      headings: [],
      frames: [],
      loading: false,
    };
  }

  async lookUp(description: Description) {
    return matchElement(description, this.#elements());
  }

  async candidates({ label, roles }: Description) {
    const grade = elementGrader(label);
    return this.#elements().filter((element) => (label ? grade(element) : (roles?.includes(element.role) ?? true)));
  }

  async text() {
    return [...this.blocks];
  }

  async lists(): Promise<never[]> {
    return [];
  }

  async textOutsideEditors() {
    return [...this.blocks];
  }

  async formFeedback() {
    return { messages: [], fields: [] };
  }

  async lateEffects() {
    return { unanswered: 0 };
  }

  async downloadedPdfs() {
    return [];
  }

  retireDownloads() {}

  mocks() {
    return undefined;
  }

  downloads() {
    return [];
  }

  async check(checks: readonly Check[]): Promise<Verdict> {
    const results = checks.map((check) => {
      if (check.type !== 'text_contains') throw new Error(`FakeDriver has no ${check.type} check`);
      return { type: check.type, ok: this.blocks.join(' ').includes(check.text ?? ''), detail: '' };
    });
    return { pass: results.every(({ ok }) => ok), url: this.url, results };
  }

  async readValues(values: readonly KeptValue[]): Promise<ValueReadings> {
    const readings = values.map(({ element }): ValueReading => {
      const control = this.#controls.find(({ ref }) => ref === element.ref);
      if (!control) return { state: 'gone' };
      const { value = '' } = control;
      return value === this.#typed.get(control.ref) ? { state: 'holds' } : { state: 'lost', value, isReverted: !value };
    });
    return { readings };
  }

  /** The page changes only on input, so every wait runs out. Use fake timers to skip the waits. */
  async nextChange(deadline: Deadline) {
    await deadline.sleep(deadline.remainingMs);
    return false;
  }

  async isAtRest() {
    return false;
  }

  tabs() {
    return [{ id: 'tab', index: 0, url: this.url, title: 'Fake', current: true }];
  }

  takeNotices() {
    return [];
  }

  watch(): never {
    throw new Error('FakeDriver cannot be watched');
  }

  fork(): never {
    throw new Error('FakeDriver has one tab');
  }

  /** Copies, so that an earlier read does not change with the page. */
  #elements(): PageElement[] {
    return this.#controls.map(({ onInput, isConsequential, ...element }) => element);
  }
}
