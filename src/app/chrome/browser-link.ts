import type { Connection } from '../../cdp/connection.js';
import type { ProfileUser } from './profile.js';

/** This process's connection to a browser. */
export interface BrowserLink {
  connection: Connection;
  /** `shared` is a browser that another server launched on our profile; `attached` is somebody else's. */
  kind: 'launched' | 'shared' | 'attached';
  headless: boolean;
  /** Which browser this is, for a person to read. */
  description: string;
  /** The other servers that use this browser. */
  otherClients(): ProfileUser[];
  /** Records which tabs are ours, so that the other servers can close the tabs if this process is killed. */
  noteTabs(ids: string[]): void;
  /**
   * Disconnects, and never throws. The last server to leave a launched browser closes it, unless JEVMCP_KEEP_BROWSER
   * is set and `shutdown` is not. An attached browser, or a browser that other servers use, keeps running.
   */
  release(options?: { shutdown?: boolean }): Promise<void>;
}
