import type { Connection } from '../../cdp/connection.js';
import type { Deadline } from '../../core/deadline.js';
import type { Settings } from '../settings/settings.js';
import { openAttachedLink } from './attach.js';
import { openLaunchedLink } from './launched-link.js';
import type { ProfileUser } from './profile.js';

/** One process's hold on a browser. */
export interface BrowserLink {
  connection: Connection;
  /** `shared` is a browser that another server launched on our profile; `attached` is somebody else's. */
  kind: 'launched' | 'shared' | 'attached';
  headless: boolean;
  /** Which browser this is, for a person to read. */
  description: string;
  /** The other servers that use it. */
  otherClients(): ProfileUser[];
  /** Tells them which tabs are ours, so that they can close those should this process be killed. */
  noteTabs(ids: string[]): void;
  /**
   * Lets go, and never throws. The last to leave a launched browser closes it, unless JEVMCP_KEEP_BROWSER is set
   * and `shutdown` is not. A browser that others use, or that was attached to, always stays.
   */
  release(options?: { shutdown?: boolean }): Promise<void>;
}

export interface LinkOptions {
  /** A launched browser has to have windows. Fails while others have tabs in a headless one. */
  headed?: boolean;
  /** Attach here, whatever the settings say. */
  browserUrl?: string;
}

export function openBrowserLink(settings: Settings, options: LinkOptions, deadline: Deadline): Promise<BrowserLink> {
  return options.browserUrl || settings.mode === 'attach'
    ? openAttachedLink(settings, options.browserUrl, deadline)
    : openLaunchedLink(settings, options.headed ?? false, deadline);
}
