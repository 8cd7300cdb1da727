// The product's own share of a decision, against the Jev double. None of this is Jev's speed.
import { done, pick, startJevDouble } from '../lib/jev-double.mjs';
import * as product from './contenders/product.mjs';
import { median } from './statistics.mjs';
import { timed } from './tasks.mjs';

const LATENCY_MS = 200;
const CLICKS = 7;

export async function modelPath({ browser, site }) {
  const jev = await startJevDouble({ latencyMs: LATENCY_MS });
  const player = await product.start(browser, jev.env);
  try {
    await player.open(`${site.url}/form.html`);
    // The page comes late, so that a connection opened while it loads can be told from one opened after.
    let pageSentAt;
    const url = site.route('/late-counter', (_, response) =>
      setTimeout(() => {
        pageSentAt = performance.now();
        response.writeHead(302, { location: '/counter.html' }).end();
      }, LATENCY_MS),
    );
    jev.script(...Array.from({ length: CLICKS }, () => pick('Add one')), done());
    const goal = { url, goal: 'I need seven items in the basket', expect: `${CLICKS} items so far` };
    const { reply } = await timed(() => player.say('browser_goal', goal), 'verified: PASS');

    const browserTimes = [...reply.matchAll(/^ +\d+\. CLICK .*?(\d+)ms browser\)/gm)].map(([, ms]) => Number(ms));
    if (browserTimes.length !== CLICKS) throw new Error(`The trace does not show ${CLICKS} clicks:\n${reply}`);
    const gaps = jev.requests.slice(1).map(({ at }, index) => at - jev.requests[index].repliedAt);
    return {
      ownTime: [median(gaps.map((gap, index) => Math.max(0, gap - browserTimes[index])))],
      turnaround: [median(gaps)],
      connections: [jev.connections.length],
      lateConnections: [jev.connections.filter(({ at }) => at > pageSentAt).length],
    };
  } finally {
    await Promise.all([player.close(), jev.close()]);
  }
}
