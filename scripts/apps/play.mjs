// Plays one task, and judges it by the app's own store.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UPLOADS } from './task.mjs';

const TIMEOUT_MS = 120_000;

const field = (reply, name) => reply.match(RegExp(`^${name}: (.*)`, 'm'))?.[1];

/** Some apps save just after the page says so. */
export async function comesToHold(holds, app, reply) {
  for (let tries = 0; tries < 10; tries++, await sleep(300)) {
    try {
      if (await holds(app, reply)) return true;
    } catch {
      // A file or a row that is not there yet.
    }
  }
  return false;
}

/** Gives the `reply`, a `verdict` of PASS, FAIL or WRONG, and `why` unless it passed. */
export async function play(product, app, { path, steps, values, output, proof, holds, files, consents, reads }) {
  for (const [name, content] of Object.entries({ ...UPLOADS, ...files }))
    writeFileSync(join(product.cwd, name), content);
  const goal = async (input) => (await product.call('browser_goal', { ...input, timeout_ms: TIMEOUT_MS })).text;
  let reply = await goal({
    url: app.url + path,
    steps,
    values,
    output,
    [Array.isArray(proof) ? 'verify' : 'expect']: proof,
  });
  if (consents && field(reply, 'status') === 'needs_confirmation') {
    reply = await goal({ resume: field(reply, 'resume'), confirm: true });
  }
  const isDone = field(reply, 'status') === 'done';
  const held = isDone && (await comesToHold(holds, app, reply));
  await product.call('browser_close');
  if (held) return { verdict: 'PASS', reply };
  if (!isDone)
    return { verdict: 'FAIL', reply, why: `${field(reply, 'status') ?? reply}: ${field(reply, 'why') ?? ''}` };
  if (reads) return { verdict: 'FAIL', reply, why: 'the reply lacks some of the data' };
  return { verdict: 'WRONG', reply, why: 'done, but the store disagrees' };
}
