import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, open, site, urlOf } = await useProduct();

const SEND = `report('sent'); fetch('/held', { method: 'POST' })`;
const resume = (reply, input = {}) => goal({ resume: reply.field('resume'), ...input });

/** Runs until a call's time has run out on a request to /held, and then lets the server answer. */
async function cutShort(input, path = '/held') {
  const held = [];
  site.route(path, (_, response) => void held.push(response));
  let reply = await goal({ ...input, timeout_ms: 1500 });
  // On a loaded machine the time can run out before the request.
  while (!held.length && reply.status === 'stopped: timeout') reply = await resume(reply, { timeout_ms: 2500 });
  expect(reply.status).toBe('stopped: timeout');
  site.route(path, (_, response) => response.setHeader('content-type', 'text/html').end('<h1>Arrived</h1>'));
  for (const response of held) response.end();
  return reply;
}

describe('input that ran out of time is not sent again', () => {
  test.each([
    ['toggle Notify', `<label><input type="checkbox" onchange="${SEND}">Notify</label>`],
    ['set Size to Large', `<label>Size <select onchange="${SEND}"><option>Small<option>Large</select></label>`],
    [
      'set Plan to Yearly',
      `<fieldset><legend>Plan</legend><label><input type="radio" onchange="${SEND}">Yearly</label></fieldset>`,
    ],
  ])('%s', async (step, page) => {
    await open(page);
    const reply = await resume(await cutShort({ steps: [step] }));
    expect([reply.status, site.reports()]).toEqual(['done', ['sent']]);
  });

  test('and a choice that the page undid is not called done', async () => {
    await open(
      `<label>Actions <select onchange="${SEND}; selectedIndex = 0"><option>Choose<option>Copy</select></label>`,
    );
    const reply = await resume(await cutShort({ steps: ['select Copy in Actions'] }));
    expect([reply.status, site.reports()]).toEqual(['failed: not_applied', ['sent']]);
  });

  test('by a macro that is resumed with its steps and another address', async () => {
    const url = urlOf(`<button onclick="${SEND}.then(() => this.after('Gone out'))">Send</button>`);
    site.route('/held', (_, response) => response.end());
    expect((await goal({ url, steps: ['click Send'], expect: 'Gone out', macro: 'send' })).status).toBe('done');
    site.reset();
    await resume(await cutShort({ macro: 'send' }), { url: `${url}?again`, steps: ['click Send'] });
    expect(site.reports()).toEqual(['sent']);
  });
});

test('a page that did not arrive in time is loaded by the resume', async () => {
  await open('<h1>Start</h1>');
  const reply = await resume(await cutShort({ steps: ['go to /late'], expect: 'Arrived' }, '/late'));
  expect(reply.status).toBe('done');
});

test('a toggle that the page took back is not pressed again by a resume', async () => {
  const url = `<label><input type="checkbox" onchange="report('sent'); checked = false; this.title = 'No'">Notify</label>`;
  const reply = await resume(await goal({ url, steps: ['tick Notify'] }));
  expect([reply.status, site.reports()]).toEqual(['failed: not_applied', ['sent']]);
});
