import type { Notice } from '../observer/observation.js';
import type { DomainPolicy } from '../safety/domains.js';
import type { Mocks } from './network/mocks.js';

/** Whoever is driving a tab: the owner says where the tab may go, and hears what happens there. */
export interface TabOwner {
  domainPolicy: DomainPolicy;
  /** Why the main frame may not go to an address that the domain policy allows. Child frames are not asked about. */
  topGuard?(url: string, method: string): string | undefined;
  /** Other tabs are doing the same work at the same time. */
  readonly isSideBySide?: boolean;
  readonly mocks?: Mocks;
  /** A check needs the errors and requests of shared and service workers. */
  readonly watchesWorkers?: boolean;
  notify(notice: Notice): void;
}
