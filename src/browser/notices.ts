import type { Notice, TabInfo } from '../observer/observation.js';
import type { Tab } from './tab.js';

const NOTICES_KEPT = 40;

/** What has happened since the last reply. A tab stands for the news that it has opened. */
export class Notices {
  #waiting: (Notice | Tab)[] = [];

  /** Only the latest news of a download is kept. */
  add(notice: Notice | Tab): void {
    const isOutdated = (other: Notice | Tab): boolean =>
      'download' in notice && 'download' in other && other.download === notice.download;
    this.#waiting = [...this.#waiting.filter((other) => !isOutdated(other)), notice].slice(-NOTICES_KEPT);
  }

  /** Adds to the news of a closed tab which one has become current. */
  noteReturn(closedId: string, returnedTo: TabInfo): void {
    const notice = this.#waiting.findLast(
      (each) => 'kind' in each && each.kind === 'tab_closed' && each.tab.id === closedId,
    );
    if (notice) Object.assign(notice, { returnedTo });
  }

  /** A new tab is described only now, when it has an address and a title. */
  take(describe: (tab: Tab) => TabInfo): Notice[] {
    return this.#waiting.splice(0).flatMap((notice): Notice[] => {
      if ('kind' in notice) return [notice];
      return notice.cdp.isClosed ? [] : [{ kind: 'new_tab', tab: describe(notice) }];
    });
  }

  clear(): void {
    this.#waiting = [];
  }
}
