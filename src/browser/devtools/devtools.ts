import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { RequestGuard } from '../network/request-guard.js';
import type { TabSetup } from '../tab.js';
import { ConsoleLog } from './console-log.js';
import { Emulation } from './emulation.js';
import { NetworkLog } from './network-log.js';

/** What a developer would open DevTools for. The logs listen to events that a tab receives anyway. */
export class DevTools {
  readonly console: ConsoleLog;
  readonly network = new NetworkLog();
  readonly emulation: Emulation;

  constructor({ cdp, connection, options, contextId }: TabSetup, guard: RequestGuard) {
    this.console = new ConsoleLog(options.secrets);
    this.emulation = new Emulation(cdp, connection.root, contextId, guard);
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      this.console.beginPage();
      this.network.beginPage(frame.loaderId);
    });
  }

  watch(cdp: CdpSession, deadline: Deadline): void {
    this.console.watch(cdp);
    this.network.watch(cdp);
    this.emulation.watch(cdp, deadline);
  }
}
