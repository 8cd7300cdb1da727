import type { CdpSession } from '../../cdp/session.js';
import type { Deadline } from '../../core/deadline.js';
import type { Secrets } from '../../safety/secrets.js';
import { AuditLog } from './audit-log.js';
import { ConsoleLog } from './console-log.js';
import { Emulation, type ThrottlingGuard } from './emulation.js';
import { NetworkLog } from './network-log.js';
import { TabAudit } from './tab-audit.js';

/** What the logs and the emulation need of their tab. */
export interface InspectedTab {
  id: string;
  isOurs: boolean;
  /** That of the tab that opened this one. */
  auditLog?: AuditLog;
  cdp: CdpSession;
  /** The browser's own session. */
  root: CdpSession;
  secrets: Secrets;
  contextId: string | undefined;
}

/** What a developer would open DevTools for. The logs listen to events that a tab receives anyway. */
export class DevTools {
  readonly console: ConsoleLog;
  readonly network: NetworkLog;
  readonly audit: TabAudit;
  readonly emulation: Emulation;
  /** How many messages the console had before the last input that changed the page. */
  messagesAtInput = 0;

  constructor(tab: InspectedTab, guard: ThrottlingGuard) {
    const { cdp, root, secrets, contextId, auditLog = new AuditLog() } = tab;
    this.console = new ConsoleLog(secrets);
    this.network = new NetworkLog(auditLog.ownUrls);
    this.audit = new TabAudit(auditLog, tab, this.console);
    this.emulation = new Emulation(cdp, root, contextId, guard);
    cdp.on('Page.frameNavigated', ({ frame }) => {
      if (frame.parentId) return;
      this.console.beginPage();
      this.network.beginPage(frame.loaderId);
    });
  }

  watch(cdp: CdpSession, deadline: Deadline): void {
    this.console.watch(cdp);
    this.network.watch(cdp);
    this.audit.watchFrame(cdp);
    this.emulation.watch(cdp, deadline);
  }
}
