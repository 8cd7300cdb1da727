import { DEFAULTS } from '../../core/defaults.js';
import type { Macro } from '../../macros/file/macro.js';
import { renderGoal, renderOption } from '../../report/goal.js';
import { renderProgress } from '../../report/goal-trace.js';
import type { RunResult } from '../../runner/result.js';
import type { ResumeInput } from '../../runner/run-context.js';
import type { Values } from '../../runner/step.js';
import type { AttachedTab } from '../attached-tab.js';
import { TabReplay } from '../tab-replay.js';
import { button, byId, create } from './dom.js';
import { outlineOnHover } from './outlining.js';
import type { TableView } from './table-view.js';

function adviceOn({ status }: RunResult): string {
  if (status === 'needs_confirmation') return 'Allow it below, or give up';
  if (status === 'needs_decision') return 'Pick an option below, or give up';
  return 'Put the page right and go on, or give up';
}

/** A replay's progress, its report, and the buttons that answer a pause. */
export class ReplayView {
  readonly #report = byId('report');
  readonly #answers = byId('answers');

  constructor(
    private readonly tab: AttachedTab,
    private readonly table: TableView,
  ) {}

  async start(macro: Macro, values: Values): Promise<void> {
    const replay = new TabReplay(this.tab, macro, values, {
      onEvent: (event) => event.kind === 'trace' && this.#report.append(`${renderProgress(event.entry)}\n`),
    });
    await this.#advance(replay, {});
  }

  async #advance(replay: TabReplay, answer: ResumeInput): Promise<void> {
    const stop = new AbortController();
    const macros = byId<HTMLFieldSetElement>('macros');
    void this.tab.outline();
    macros.disabled = true;
    this.#report.replaceChildren();
    this.#answers.replaceChildren(button('Stop', () => stop.abort()));
    try {
      const { page, ...result } = await replay
        .advance(answer, stop.signal)
        .finally(() => this.#answers.replaceChildren());
      this.#report.textContent = renderGoal(result, {
        maxBytes: DEFAULTS.replyBytes,
        advise: adviceOn,
        wholeTrace: true,
      }).join('\n');
      if (page) this.table.show(page);
      if (result.status === 'done') return;
      const giveUp = button('Give up', () => this.#answers.replaceChildren());
      this.#answers.append(...this.#answerControls(replay, result), giveUp);
    } finally {
      macros.disabled = false;
    }
  }

  #answerControls(replay: TabReplay, result: RunResult): HTMLElement[] {
    const answering = (label: string, answer: () => ResumeInput): HTMLButtonElement =>
      button(label, () => this.#advance(replay, answer()));
    switch (result.status) {
      case 'needs_confirmation':
        return [answering(`Allow: ${result.pending}`, () => ({ confirm: true }))];
      case 'needs_decision':
        return result.options.map((option, index) => {
          const choice = answering(renderOption(option, index).trim(), () => ({ choice: index + 1 }));
          if (option.element) outlineOnHover(choice, this.tab, option.element.ref);
          return choice;
        });
      case 'needs_value': {
        const fields = result.names.map((name) => create('input', { name, placeholder: name, ariaLabel: name }));
        const values = (): Values => Object.fromEntries(fields.map(({ name, value }) => [name, value]));
        return [...fields, answering('Go on', () => ({ values: values() }))];
      }
      default:
        return [answering('Go on', () => ({}))];
    }
  }
}
