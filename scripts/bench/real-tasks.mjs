// The row of five tasks in real apps, each judged by the suite's own check of the app's store.
import { isInstalled } from '../apps/install.mjs';
import { startApp } from '../apps/instance.mjs';
import { comesToHold } from '../apps/play.mjs';
import { REAL_JOBS } from './real-jobs.mjs';
import { onNextPage, open, see, timeJob } from './route.mjs';

const APPS = await Promise.all(
  Object.entries(REAL_JOBS).map(async ([name, plan]) => ({
    name,
    plan,
    suite: await import(`../apps/suite/${name}.mjs`),
  })),
);

const taskOf = ({ suite }, name) => suite.tasks.find((task) => task.name === name);

function jobOf(app, { path, steps, values, proof }, route, navigates) {
  const url = app.url + path;
  return {
    goal: { url, steps, values, expect: proof },
    route: [open(url), ...route, navigates ? onNextPage(see(proof)) : see(proof)],
  };
}

/** Untimed. It also puts the app's scripts into the browser's cache, where a returning user has them. */
function signIn(player, entry) {
  const { app, plan } = entry;
  return plan.signIn ? player.perform(jobOf(app, taskOf(entry, 'sign in'), plan.signIn, true)) : player.open(app.url);
}

export async function timeTask(player, entry) {
  const { app, plan } = entry;
  const task = taskOf(entry, plan.task);
  await plan.undo(app);
  if (await task.holds(app)) throw new Error('The store holds the result before the task');
  async function check() {
    if (!(await comesToHold(task.holds, app))) throw new Error('The page says done, but the store disagrees');
  }
  return timeJob(player, { ...jobOf(app, task, plan.route(task.values), plan.navigates), check });
}

function lack() {
  const missing = APPS.filter(({ name, suite }) => !isInstalled(name, suite)).map(({ name }) => name);
  if (missing.length) return `some apps are not installed. To install them, run: npm run apps -- ${missing.join(' ')}`;
}

async function prepare() {
  const entries = [];
  const close = () => Promise.all(entries.map(({ app }) => app.stop()));
  try {
    for (const entry of APPS) {
      entries.push({ ...entry, app: await startApp(entry.name, entry.suite), signedIn: new Set() });
    }
  } catch (error) {
    await close();
    throw error;
  }
  return { entries, close };
}

/** Gives the sum, and each app's part of it for the saved samples. */
async function trial({ player, site, fixture }) {
  const parts = {};
  // An app left open would take processor time from the next task.
  const leave = () => player.open(`${site.url}/counter.html`);
  for (const entry of fixture.entries) {
    try {
      if (!entry.signedIn.has(player)) await signIn(player, entry).then(leave);
      entry.signedIn.add(player);
      parts[entry.name] = await timeTask(player, entry);
    } catch (error) {
      throw new Error(`In ${entry.name}: ${error.message}`, { cause: error });
    } finally {
      await leave();
    }
  }
  return { ...parts, realTasks: Object.values(parts).reduce((sum, ms) => sum + ms) };
}

export const realTasks = { rounds: 1, lack, prepare, trial };
