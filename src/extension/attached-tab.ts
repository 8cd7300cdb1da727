import { Browser } from '../browser/browser.js';
import type { FrameDocument } from '../browser/frames/frame-document.js';
import { Session } from '../browser/session.js';
import { TabSet } from '../browser/tab-set.js';
import { Connection } from '../cdp/connection.js';
import { Deadline } from '../core/deadline.js';
import { DEFAULTS } from '../core/defaults.js';
import { Failure, messageOf } from '../core/failure.js';
import { TaskQueue } from '../core/task-queue.js';
import { Dispatcher } from '../driver/dispatcher.js';
import { CALLER, type Observation } from '../observer/observation.js';
import { ConsentRules } from '../safety/consent.js';
import { DomainPolicy } from '../safety/domains.js';
import { Secrets } from '../safety/secrets.js';
import { DebuggerTransport } from './debugger-transport.js';

const READ_TIMEOUT_MS = 10_000;
const OUTLINE = {
  contentColor: { r: 255, g: 120, b: 0, a: 0.25 },
  paddingColor: { r: 255, g: 120, b: 0, a: 0.25 },
  borderColor: { r: 255, g: 120, b: 0, a: 1 },
  showInfo: true,
};

/** The one tab that a panel works in, behind the same dispatcher that the server has. */
export class AttachedTab {
  readonly driver: Dispatcher;
  /** All work on the tab goes through this queue, so that a read never falls in the middle of a replay's step. */
  readonly queue = new TaskQueue();
  #outlined: FrameDocument | undefined;

  static async attach(tabId: number): Promise<AttachedTab> {
    const transport = new DebuggerTransport(tabId);
    const tab = new AttachedTab(new Connection(transport));
    const { session } = tab.driver;
    try {
      const target = await transport.targetInfo();
      if (!target) throw new Error('it has closed');
      session.switchTo(await session.findOrAdopt(target.targetId, new Deadline(READ_TIMEOUT_MS)));
    } catch (error) {
      const next = 'Go to an http or https page, and press the extension’s button there';
      throw new Failure('no_tab', `this tab cannot be read: ${messageOf(error)}`, next);
    }
    return tab;
  }

  private constructor(readonly connection: Connection) {
    const secrets = new Secrets([]);
    const browser = new Browser(connection, {
      secrets,
      settleMs: DEFAULTS.settleSeconds * 1000,
      headless: false,
      foreground: false,
      ignoreCertErrors: false,
    });
    const everywhere = new DomainPolicy({ allow: [], deny: [], allowFileUrls: false });
    this.driver = new Dispatcher(new Session(new TabSet(async () => browser), everywhere), {
      secrets,
      consent: new ConsentRules(),
      // The caller is the person at the panel.
      confirm: 'caller',
      allowJs: false,
      allowUploads: false,
      maxRows: DEFAULTS.rows,
      maxText: DEFAULTS.textCharacters,
    });
  }

  read(): Promise<Observation> {
    return this.queue.run(() => this.driver.observe({ baseline: CALLER }, new Deadline(READ_TIMEOUT_MS)));
  }

  /** Outlines an element on the browser's overlay, which the page cannot see. Without a ref, it clears the outline. */
  outline(ref?: string): Promise<void> {
    return this.queue.run(async () => {
      this.#outlined?.cdp.post('Overlay.disable');
      this.#outlined?.cdp.post('DOM.disable');
      this.#outlined = undefined;
      if (!ref) return;
      const deadline = new Deadline(READ_TIMEOUT_MS);
      const { document, id } = this.driver.session.refs.entryOf(ref);
      const { objectId } = await document.callWithNodes('elementOf', [{ value: id }], deadline);
      this.#outlined = document;
      document.cdp.post('DOM.enable');
      document.cdp.post('Overlay.enable');
      await document.cdp.send('Overlay.highlightNode', { objectId, highlightConfig: OUTLINE }, deadline);
      document.releaseHandles();
    });
  }
}
