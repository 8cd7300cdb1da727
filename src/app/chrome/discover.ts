import type { Deadline } from '../../core/deadline.js';
import type { Settings } from '../settings/settings.js';
import { askEndpoint, isPortFileDenied, readActivePort } from './endpoints.js';
import { thisMachine, userDataPlaces } from './places.js';

/** A browser on this machine that can be attached to. */
export interface DiscoveredBrowser {
  /** What to give as `browser_url`. */
  url: string;
  /** The browser's name and version. Undefined if the browser withholds them until a person approves the connection. */
  product: string | undefined;
  /** The user data folder whose `DevToolsActivePort` file gave the address. */
  profileDir: string | undefined;
}

export const USUAL_PORTS = [9222, 9223, 9224, 9225];
const PROBE_MS = 3_000;

/** The folders in which a browser to attach to may have written its port. */
export function attachFolders({ attachProfileDir }: Settings): string[] {
  return attachProfileDir ? [attachProfileDir] : userDataPlaces(thisMachine());
}

/** Looks in the browsers' port files and on loopback `ports`. Nothing is connected to, so nobody is prompted. */
export async function discoverBrowsers(
  settings: Settings,
  ports: number[] | undefined,
  deadline: Deadline,
): Promise<DiscoveredBrowser[]> {
  const probing = deadline.within(PROBE_MS);
  const isFileDenied = attachFolders(settings).some(isPortFileDenied);
  const found = await Promise.all([
    ...attachFolders(settings).map((folder) => probeFolder(folder, probing)),
    ...(ports ?? USUAL_PORTS).map((port) => probePort(port, isFileDenied, probing)),
  ]);
  const browsers = found.filter((browser) => browser !== undefined);
  const portOf = ({ url }: DiscoveredBrowser): string => new URL(url).port;
  return browsers.filter((browser) => browsers.find((other) => portOf(other) === portOf(browser)) === browser);
}

async function probePort(
  port: number,
  isFileDenied: boolean,
  deadline: Deadline,
): Promise<DiscoveredBrowser | undefined> {
  const url = `http://127.0.0.1:${port}`;
  const info = await askEndpoint(new URL(url), {}, deadline).catch(() => undefined);
  // Any server may answer 404; only a port file shows that it is a browser waiting for approval. Where that
  // file may not be read, the 404 is all that there is to go by.
  return info && (info.product || isFileDenied) ? { url, product: info.product, profileDir: undefined } : undefined;
}

async function probeFolder(profileDir: string, deadline: Deadline): Promise<DiscoveredBrowser | undefined> {
  const socketUrl = readActivePort(profileDir);
  if (!socketUrl) return undefined;
  const url = `http://${socketUrl.host}`;
  const info = await askEndpoint(new URL(url), {}, deadline).catch(() => undefined);
  // A stale file may name a port that another browser has taken since.
  if (!info || (info.product && info.socketUrl.pathname !== socketUrl.pathname)) return undefined;
  return { url: info.product ? url : socketUrl.href, product: info.product, profileDir };
}
