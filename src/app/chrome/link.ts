import type { Deadline } from '../../core/deadline.js';
import type { Settings } from '../settings/settings.js';
import { openAttachedLink } from './attach.js';
import type { BrowserLink } from './browser-link.js';
import { openLaunchedLink } from './launched-link.js';
import { openWebDriverLink } from './webdriver-link.js';

export interface LinkOptions {
  /** Launch the browser with windows. This fails while other servers have tabs in the headless browser. */
  headed?: boolean;
  /** Attach here, whatever the settings say. */
  browserUrl?: string;
}

export function openBrowserLink(settings: Settings, options: LinkOptions, deadline: Deadline): Promise<BrowserLink> {
  if (settings.mode === 'webdriver' && settings.webdriverUrl)
    return openWebDriverLink(settings, settings.webdriverUrl, deadline);
  return options.browserUrl || settings.mode === 'attach'
    ? openAttachedLink(settings, options.browserUrl, deadline)
    : openLaunchedLink(settings, options.headed ?? false, deadline);
}
