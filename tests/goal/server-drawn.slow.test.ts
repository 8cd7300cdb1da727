// Pages that come in pieces: over a WebSocket, or behind skeletons.
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { afterAll, expect, test } from 'vitest';
import { WebSocketServer } from 'ws';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, act, goal } = await useProduct();

// A message lists the answers that it wants, each with its delay.
const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
server.on('connection', (client) =>
  client.on('message', (message) => {
    for (const [ms, html] of JSON.parse(String(message))) setTimeout(() => client.send(html), ms);
  }),
);
await once(server, 'listening');
afterAll(() => {
  for (const client of server.clients) client.terminate();
  server.close();
});

async function openApp(answers: [number, string][]) {
  await open(`<button onclick="socket.send(answers)">Filter</button> <button onclick="report(out.textContent)">Export</button>
    <p id=out></p><script>
    const answers = ${JSON.stringify(JSON.stringify(answers))};
    const socket = new WebSocket('ws://127.0.0.1:${(server.address() as AddressInfo).port}');
    socket.onopen = () => { out.textContent = 'All rows'; };
    socket.onmessage = ({ data }) => { out.innerHTML = data; };</script>`);
  await act({ op: 'wait_for_text', text: 'All rows' });
}

test.each<[string, [number, string][]]>([
  ['one answer', [[400, 'Two rows']]],
  [
    'a burst of answers',
    [
      [400, 'No rows'],
      [600, 'Two rows'],
    ],
  ],
  [
    'a late answer, while the page says that it is at work',
    [
      [0, '<span role=img aria-label="Running...">⏳</span>'],
      [1500, 'Two rows'],
    ],
  ],
])('the next step waits for %s', async (_, answers) => {
  await openApp(answers);
  await goal({ steps: ['click Filter', 'click Export'] });
  expect(site.reports()).toEqual(['Two rows']);
});

test('a message that gets no answer is no failure', async () => {
  await openApp([]);
  await act(click('Filter'), click('Filter'), click('Export'));
  expect(site.reports()).toEqual(['All rows']);
});

test('a step waits for its control while a skeleton holds its place', async () => {
  await open(`<style>@keyframes pulse { 50% { opacity: 0.5 } }</style><h1>Order</h1><a href=/>Home</a>
    <div id=slot style="height: 40px; background: #ddd; animation: pulse 1s infinite"></div>
    <script>onSignal(() => setTimeout(() => { slot.outerHTML = '<button onclick="report(1)">Print</button>'; }, 3500))</script>`);
  await site.signal();
  expect((await goal({ steps: ['click Print'] })).field('status')).toBe('done');
  expect(site.reports()).toHaveLength(1);
});
