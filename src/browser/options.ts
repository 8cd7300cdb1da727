import type { Secrets } from '../safety/secrets.js';

/** Where downloads go. Without one the browser keeps its own folder, as a person's own browser should. */
export interface DownloadFolder {
  path: string;
  /** Gives the file that the browser saved as `guid` its proper name, and returns its path. */
  claim(guid: string, name: string): Promise<string>;
}

export interface BrowserSettings {
  secrets: Secrets;
  settleMs: number;
  /** The fast pace. Without it, a page's timers and animations are waited out. */
  skipsIdleTime?: boolean;
  headless: boolean;
  foreground: boolean;
  window?: { width: number; height: number };
  /** Its unseen screen is the size of `window`. Filling it saves drawing a toolbar, a fifth of a navigation's work. */
  fillsScreen?: boolean;
  ignoreCertErrors: boolean;
  downloads?: DownloadFolder;
}
