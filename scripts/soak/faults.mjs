// What the soak does to its own servers and their browser. Each fault says which sessions it may disturb.
import { once } from 'node:events';
import { mkdirSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { join } from 'node:path';
import { WebSocket } from 'ws';
import { addressOf, browserPids, tabsOf } from '../lib/browsers.mjs';

/** The browser's address, if the servers have one running. A port that it has given up may be anybody's. */
export function liveEndpoint(profileDir) {
  try {
    const { pid, endpoint } = JSON.parse(readFileSync(join(profileDir, 'jev-cdp-mcp', 'browser.json'), 'utf8'));
    return browserPids(profileDir).includes(pid) ? endpoint : undefined;
  } catch {
    return undefined;
  }
}

async function sendToTab({ profileDir }, { url }, method) {
  const tab = (await tabsOf(profileDir)).find((each) => each.url === url);
  const socket = new WebSocket(`ws://127.0.0.1:${addressOf(profileDir).port}/devtools/page/${tab.id}`);
  await once(socket, 'open');
  socket.send(JSON.stringify({ id: 1, method }));
  await Promise.race([once(socket, 'message'), once(socket, 'close')]);
  socket.terminate();
}

function killBrowser({ profileDir }) {
  for (const pid of browserPids(profileDir)) process.kill(pid, 'SIGKILL');
}

/** As a server that died holding the lock, and a container that had another name, leave them. */
function leaveStaleLocks(rig) {
  const lock = join(rig.profileDir, 'jev-cdp-mcp', 'lock');
  mkdirSync(lock, { recursive: true });
  utimesSync(lock, 0, 0);
  rmSync(join(rig.profileDir, 'SingletonLock'), { force: true });
  symlinkSync('an-old-container-7', join(rig.profileDir, 'SingletonLock'));
  killBrowser(rig);
}

const everyone = ({ clerks }) => clerks;
const theVictim = (_, victim) => [victim];
const clerksOf = (role) => (rig) => rig.clerks.filter(({ server }) => server === rig.servers[role]);

export const FAULTS = [
  { name: 'killed browser', disturbs: everyone, inject: killBrowser },
  { name: 'crashed tab', disturbs: theVictim, inject: (rig, victim) => sendToTab(rig, victim, 'Page.crash') },
  { name: 'dropped socket', disturbs: clerksOf('attached'), inject: ({ relay }) => relay.drop() },
  { name: 'killed server', disturbs: clerksOf('mortal'), inject: ({ servers }) => servers.mortal.restart('SIGKILL') },
  { name: 'stale locks', disturbs: everyone, inject: leaveStaleLocks },
  { name: 'endless script', disturbs: theVictim, inject: (_, victim) => victim.spin() },
  { name: 'closed tab', disturbs: theVictim, inject: (rig, victim) => sendToTab(rig, victim, 'Page.close') },
  { name: 'signal', disturbs: clerksOf('mortal'), inject: ({ servers }) => servers.mortal.restart('SIGTERM') },
];
