// Plays tasks against the built server, which has no key, and has each judged.
import { startProduct } from '../lib/product.mjs';
import { startSite } from '../lib/site.mjs';
import { judge } from './oracle.mjs';
import { serveStage } from './serve.mjs';
import { generateTask } from './tasks.mjs';

const field = (reply, name) => reply.match(new RegExp(`^${name}: (.*)`, 'm'))?.[1];

/** Calls `browser_goal`, and gives consent once, as a user who asked for the task would. */
async function callGoal(product, call) {
  const { text } = await product.call('browser_goal', call);
  if (!field(text, 'status')?.startsWith('needs_confirmation')) return [text];
  const consent = { resume: field(text, 'resume'), confirm: true, session: call.session };
  return [text, (await product.call('browser_goal', consent)).text];
}

async function playStage({ product, site, session }, seed, stage) {
  const { url, record } = serveStage(site, seed, stage);
  const call = { url, ...stage.call };
  const replies = await callGoal(product, { ...call, session });
  const status = field(replies.at(-1), 'status') ?? replies.at(-1).split('\n')[0];
  const outcome = { isDone: /^done\b/.test(status), effects: [...record.effects], state: record.state };
  return { ...stage, call, replies, status, outcome, ...judge(stage.truth, outcome) };
}

/** The last stage that is played gives the verdict: a macro that was not learned rightly is not replayed. */
export async function playTask(player, { stages, ...task }) {
  const played = [];
  for (const stage of stages) {
    played.push(await playStage(player, task.seed, stage));
    if (played.at(-1).verdict !== 'right') break;
  }
  const { verdict, reason, status, truth } = played.at(-1);
  return { ...task, played, verdict, reason, status, isDoable: truth.ending === 'done' };
}

/** Most refusals are idle waits, so `workers` sessions of one server run side by side. Results are in seed order. */
export async function runTasks(seeds, { workers = 4, onResult = () => {} } = {}) {
  const [site, product] = await Promise.all([startSite(), startProduct()]);
  try {
    const queue = seeds.entries();
    const results = [];
    const work = async (_, worker) => {
      for (const [at, seed] of queue) {
        results[at] = await playTask({ product, site, session: `worker-${worker}` }, generateTask(seed));
        onResult(results[at]);
      }
    };
    await Promise.all(Array.from({ length: workers }, work));
    return results;
  } finally {
    await Promise.all([product.close(), site.close()]);
  }
}
