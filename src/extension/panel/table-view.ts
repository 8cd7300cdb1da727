import { Deadline } from '../../core/deadline.js';
import { DEFAULTS } from '../../core/defaults.js';
import { isUnchanged } from '../../observer/delta.js';
import type { Observation } from '../../observer/observation.js';
import { renderPageView } from '../../report/browsing.js';
import type { AttachedTab } from '../attached-tab.js';
import { byId, create, handler } from './dom.js';
import { outlineOnHover } from './outlining.js';

/** A person's typing changes no node, so there is no event to wait for. */
const FOLLOW_EVERY_MS = 600;
const DELTAS_KEPT = 40;
const ROW = /^(?:[~+] )?(e\d+) /;

/** Shows the element table as an agent gets it, and under the table each later delta. */
export class TableView {
  readonly #views = byId('views');

  constructor(private readonly tab: AttachedTab) {
    byId('whole').onclick = handler(async () => this.show(await tab.read(), 'full'));
    byId('delta').onclick = handler(async () => this.show(await tab.read()));
  }

  show(observation: Observation, mode: 'auto' | 'full' = 'auto'): void {
    const view = { observation, notices: this.tab.driver.takeNotices() };
    const lines = renderPageView(view, DEFAULTS.replyBytes, { mode });
    const block = create('pre', {}, ...lines.map((line) => this.#line(line)));
    if (lines[0]?.startsWith('[obs')) this.#views.replaceChildren(block);
    else this.#views.append(block);
    if (this.#views.children.length > DELTAS_KEPT + 1) this.#views.children[1]?.remove();
  }

  /** Shows each change for as long as the tab is attached. */
  async follow(): Promise<void> {
    let wasStopped = false;
    while (!this.tab.connection.root.isClosed) {
      await new Deadline(FOLLOW_EVERY_MS).sleep(FOLLOW_EVERY_MS);
      if (!byId<HTMLInputElement>('follow').checked) continue;
      // A page that is between two documents is read on the next round.
      const observation = await this.tab.read().catch(() => undefined);
      if (!observation) continue;
      const { delta, dialog } = observation;
      if (dialog ? !wasStopped : !delta || !isUnchanged(delta)) this.show(observation);
      wasStopped = dialog !== undefined;
    }
  }

  #line(text: string): HTMLElement {
    const line = create('div', { className: text.startsWith('!') ? 'warning' : '' }, text);
    const ref = ROW.exec(text)?.[1];
    if (ref) outlineOnHover(line, this.tab, ref);
    return line;
  }
}
