// Chrome and CDP with none of the product's code: the benchmark's floor, and a second opinion on a page.
import { spawn } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { createInterface } from 'node:readline';
import { WebSocket } from 'ws';
import { hasNoSandbox } from './browser.mjs';
import { HOST_RULES, makeScratch, removeScratch } from './product.mjs';

export const WINDOW = { width: 1280, height: 860 };

/** Keep a browser off the network, and let it start as root. */
export const QUIET_FLAGS = [
  '--disable-background-networking',
  '--disable-component-update',
  '--disable-sync',
  '--disable-quic',
  '--no-first-run',
  `--host-resolver-rules=${HOST_RULES}`,
  ...(process.getuid?.() === 0 || hasNoSandbox() ? ['--no-sandbox'] : []),
];

const FEATURES_OFF =
  'InitialWebUI,WebUIReloadButton,WebUIOmniboxPopup,WebUIOmniboxAimPopup,Translate,OptimizationHints,MediaRouter';

/** Chrome reads only one list of features to turn off, so any more are given here. */
export const leanFlags = (...featuresOff) => [
  '--disable-extensions',
  '--disable-component-extensions-with-background-pages',
  '--disable-default-apps',
  `--disable-features=${[FEATURES_OFF, ...featuresOff].join(',')}`,
];

async function connect(endpoint) {
  const socket = new WebSocket(endpoint, { perMessageDeflate: false, maxPayload: 0 });
  const events = new EventEmitter();
  const pending = new Map();
  let lastId = 0;
  socket.on('message', (data) => {
    const { id, result, error, method, params, sessionId } = JSON.parse(data);
    if (method) return events.emit(`${sessionId} ${method}`, params);
    if (error) pending.get(id).reject(new Error(error.message));
    else pending.get(id).resolve(result);
    pending.delete(id);
  });
  socket.on('close', () => {
    for (const { reject } of pending.values()) reject(new Error('The browser went away'));
  });
  await once(socket, 'open');

  const session = (sessionId) => ({
    send: (method, params) =>
      new Promise((resolve, reject) => {
        pending.set(++lastId, { resolve, reject });
        socket.send(JSON.stringify({ id: lastId, method, params, sessionId }));
      }),
    next: (event) => once(events, `${sessionId} ${event}`),
  });
  const root = session();

  /** A session, with `send(method, params)` and `next(event)`, on the first tab that passes `test`. */
  async function attach(test = () => true) {
    const { targetInfos } = await root.send('Target.getTargets');
    const { targetId } = targetInfos.find((target) => target.type === 'page' && test(target));
    return session((await root.send('Target.attachToTarget', { targetId, flatten: true })).sessionId);
  }
  return { root, attach };
}

/** Starts a headless browser on a temporary profile, and connects to it. */
export async function launchBrowser(executable, flags = leanFlags()) {
  const profile = makeScratch();
  const own = ['--headless', '--remote-debugging-port=0', `--window-size=${WINDOW.width},${WINDOW.height}`];
  const args = [...own, `--user-data-dir=${profile}`, ...QUIET_FLAGS, ...flags, 'about:blank'];
  const child = spawn(executable, args, { stdio: ['ignore', 'ignore', 'pipe'] });
  const exited = once(child, 'exit');
  const kill = () => child.kill();
  process.once('exit', kill);

  const endpoint = await new Promise((resolve, reject) => {
    let lastWords = '';
    createInterface({ input: child.stderr }).on('line', (line) => {
      lastWords = line;
      if (line.startsWith('DevTools listening on ')) resolve(line.split(' ').at(-1));
    });
    exited.then(() => reject(new Error(`The browser did not start: ${lastWords}`)), reject);
  });
  const connection = await connect(endpoint);

  async function close() {
    process.off('exit', kill);
    connection.root.send('Browser.close').catch(kill);
    await exited;
    await removeScratch(profile);
  }
  return { ...connection, endpoint, close };
}
