import type { DomainPolicy } from '../safety/domains.js';
import type { Dispatcher } from './dispatcher.js';

/** Where a run may go. */
export interface DomainScope {
  domainPolicy: DomainPolicy;
  /** Gives the reason why a tab may not load `url`, or undefined if it may. */
  lock?: { guard(url: string, method: string): string | undefined };
}

/** Holds the driver to a run's domains while `work` runs, and then gives the driver its own policy back. */
export async function withDomainScope<T>(
  driver: Dispatcher,
  { domainPolicy, lock }: DomainScope,
  work: () => Promise<T>,
): Promise<T> {
  const ownPolicy = driver.domainPolicy;
  driver.domainPolicy = domainPolicy;
  driver.session.topGuard = lock && ((url, method) => lock.guard(url, method));
  try {
    return await work();
  } finally {
    driver.domainPolicy = ownPolicy;
    driver.session.topGuard = undefined;
  }
}
