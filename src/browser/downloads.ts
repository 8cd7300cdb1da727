import type { Protocol } from 'devtools-protocol';
import type { CdpSession } from '../cdp/session.js';
import type { Deadline } from '../core/deadline.js';
import { messageOf } from '../core/failure.js';
import type { Download } from '../observer/observation.js';
import type { BrowserSettings } from './options.js';
import type { Tab } from './tab.js';

/** How long an action waits for its download to finish before it reports it as under way. */
const DOWNLOAD_WAIT_MS = 2_000;
/** How long one call goes on trusting that no other client has reset where downloads go. */
const DIRECTED_MS = 500;

/** Follows the downloads that our tabs start. Other tabs' downloads pass unseen. */
export class Downloads {
  readonly #running = new Map<string, { tab: Tab; download: Download }>();
  readonly #directed = new WeakMap<Deadline, { browserContextId?: string; at: number }>();

  constructor(
    private readonly root: CdpSession,
    private readonly options: BrowserSettings,
    tabOf: (frameId: string) => Tab | undefined,
  ) {
    root.on('Browser.downloadWillBegin', ({ frameId, guid, suggestedFilename }) => {
      const tab = tabOf(frameId);
      if (!tab) return;
      const download: Download = { name: tab.options.secrets.redact(suggestedFilename), state: 'in progress' };
      this.#running.set(guid, { tab, download });
      tab.activity.downloadBegan(guid, DOWNLOAD_WAIT_MS);
      tab.owner.notify({ kind: 'download', download });
    });
    root.on('Browser.downloadProgress', (event) => void this.#onProgress(event));
  }

  get isRunning(): boolean {
    return this.#running.size > 0;
  }

  /** The setting belongs to the whole profile, and any other client that leaves resets it. */
  direct(browserContextId: string | undefined): void {
    const downloadPath = this.options.downloads?.path;
    const behavior = downloadPath ? 'allowAndName' : 'default';
    this.root.post('Browser.setDownloadBehavior', { behavior, downloadPath, browserContextId, eventsEnabled: true });
  }

  /** As `direct`, before an op. The ops of one call, known by its deadline, share a setting if they follow closely. */
  keepDirected(browserContextId: string | undefined, call: Deadline): void {
    const [last, at] = [this.#directed.get(call), performance.now()];
    if (last && last.browserContextId === browserContextId && at - last.at < DIRECTED_MS) return;
    this.#directed.set(call, { browserContextId, at });
    this.direct(browserContextId);
  }

  async #onProgress({ guid, state, filePath }: Protocol.Browser.DownloadProgressEvent): Promise<void> {
    const running = this.#running.get(guid);
    if (!running || state === 'inProgress') return;
    this.#running.delete(guid);
    const { tab, download } = running;
    try {
      if (state === 'completed') download.path = (await this.options.downloads?.claim(guid, download.name)) ?? filePath;
    } catch (error) {
      download.path = filePath;
      tab.owner.notify({ kind: 'note', text: `the download could not be given its name: ${messageOf(error)}` });
    }
    download.state = state === 'completed' ? 'completed' : 'cancelled';
    tab.owner.notify({ kind: 'download', download });
    tab.activity.finish(guid);
  }
}
