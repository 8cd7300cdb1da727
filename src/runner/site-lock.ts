import { registrableDomain } from '../safety/domains.js';
import { isNetworkUrl, parseUrl } from '../safety/hosts.js';

function siteOf(address: string): string | undefined {
  const url = parseUrl(address);
  return url && isNetworkUrl(url) ? registrableDomain(address) : undefined;
}

/** An attempt by a script, a form or a redirect to leave the site, which the lock stopped. */
export interface Exit {
  url: string;
  method: string;
}

/** Holds a run to the site on which it starts, and to the sites that the caller then admits. */
export class SiteLock {
  readonly #sites = new Set<string>();

  #exit: Exit | undefined;

  /** Why the page may not load `url`, if it may not. The attempt is kept for `takeExit`. */
  guard(url: string, method: string): string | undefined {
    const site = this.foreignSite(url);
    if (!site) return undefined;
    this.#exit = { url, method };
    return `${site} is off the site that this run is locked to`;
  }

  takeExit(): Exit | undefined {
    const exit = this.#exit;
    this.#exit = undefined;
    return exit;
  }

  get sites(): string[] {
    return [...this.#sites];
  }

  admit(url: string): void {
    const site = siteOf(url);
    if (site) this.#sites.add(site);
  }

  /** The site of `url`, if going there needs consent. A run that starts on a blank tab is locked to its first site. */
  foreignSite(url: string): string | undefined {
    if (!this.#sites.size) this.admit(url);
    const site = siteOf(url);
    return site && !this.#sites.has(site) ? site : undefined;
  }
}
