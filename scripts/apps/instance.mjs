// Runs one app on a fresh store and a free loopback port.
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { makeScratch, removeScratch } from '../lib/product.mjs';
import { folderOf } from './install.mjs';
import { PASSWORD } from './task.mjs';

const START_MS = 180_000;
const STOP_MS = 10_000;

async function freePort() {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address();
  await once(probe.close(), 'close');
  return port;
}

async function stop({ child, exited }) {
  child.kill();
  await Promise.race([exited, sleep(STOP_MS, undefined, { ref: false })]);
  child.kill('SIGKILL');
}

/** What an app's `start` and its tasks' `holds` are given. Commands run in `store`, which is also their home. */
function createApp(name, port, children) {
  const store = makeScratch();
  const url = `http://127.0.0.1:${port}`;
  const options = (env) => ({ cwd: store, env: { ...process.env, HOME: store, ...env } });
  const sh = (command, ...args) =>
    execFileSync(command, args, { ...options(), encoding: 'utf8', stdio: 'pipe' }).trim();
  return {
    port,
    url,
    store,
    dir: folderOf(name),
    freePort,
    sh,
    /** Starts a program that is stopped with the app, such as its database. */
    beside([command, ...args], env) {
      const child = spawn(command, args, { ...options(env), stdio: 'ignore' });
      children.push({ child, exited: once(child, 'exit') });
    },
    /** Tries `probe` until it gives a truthy value without throwing. */
    async until(probe) {
      for (const end = Date.now() + START_MS; ; await sleep(250)) {
        if (
          await Promise.resolve()
            .then(probe)
            .catch(() => false)
        )
          return;
        if (Date.now() > end || children.some(({ child }) => child.exitCode)) throw new Error(`${name} did not start`);
      }
    },
    put(file, content) {
      mkdirSync(dirname(join(store, file)), { recursive: true });
      writeFileSync(join(store, file), content);
    },
    file: (file) => (existsSync(join(store, file)) ? readFileSync(join(store, file), 'utf8') : ''),
    sql: (query) => sh('sqlite3', '-cmd', '.timeout 5000', 'db.sqlite', query),
    async api(path, body) {
      const headers = { 'content-type': 'application/json', authorization: `Basic ${btoa(`boss:${PASSWORD}`)}` };
      return (await fetch(url + path, { method: body ? 'POST' : 'GET', body: JSON.stringify(body), headers })).text();
    },
    async stop() {
      for (const running of children.toReversed()) await stop(running);
      await removeScratch(store);
    },
  };
}

/**
 * `start(app)` sets the store up, and gives the server's `command`. It may also give its `env`, a `seed` to run once
 * it answers, and a `sql` that replaces the one for `db.sqlite`.
 */
export async function startApp(name, { start }) {
  const app = createApp(name, await freePort(), []);
  try {
    const { command, env, seed, sql = app.sql } = await start(app);
    app.beside(command, env);
    await app.until(() => fetch(app.url, { redirect: 'manual' }));
    await seed?.();
    return { ...app, sql };
  } catch (error) {
    await app.stop();
    throw error;
  }
}
