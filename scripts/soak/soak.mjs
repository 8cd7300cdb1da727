// Eight sessions of three servers work in one browser while faults are injected, a fault to each round of orders.
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { median } from '../bench/statistics.mjs';
import { browserProcesses, startRelay, tabsOf } from '../lib/browsers.mjs';
import { makeScratch, removeScratch } from '../lib/product.mjs';
import { seeded } from '../lib/seeded.mjs';
import { startSite } from '../lib/site.mjs';
import { Clerk, OPS_PER_ORDER } from './clerk.mjs';
import { DESK, Ledger } from './desk.mjs';
import { FAULTS, liveEndpoint } from './faults.mjs';
import { Server } from './server.mjs';

const ROLES = ['steady', 'steady', 'steady', 'mortal', 'mortal', 'attached', 'attached', 'attached'];
/** Only the servers that no fault ends can show a leak. */
const WATCHED = ['steady', 'attached'];
const WARM_UP = 0.2;
const MOST_GROWTH = 0.2;
/** A shorter run is over before memory has levelled off. */
const OPS_TO_JUDGE_MEMORY = 5_000;
const PATIENCE_MS = 40_000;

/** The first truthy result of `look`, or undefined once patience is out. */
async function eventually(look) {
  const patience = AbortSignal.timeout(PATIENCE_MS);
  for (; !patience.aborted; await sleep(200)) {
    const found = await look();
    if (found) return found;
  }
  return undefined;
}

/** An attached server cannot start a browser, and those that can may have no orders left when it is killed. */
async function restartedEndpoint(server, profileDir) {
  await server.call('browser_open', { session: 'starter', url: 'about:blank' });
  await server.call('browser_close', { session: 'starter' });
  return liveEndpoint(profileDir);
}

async function setUp(seed) {
  const stateDir = makeScratch();
  const profileDir = join(stateDir, 'chrome-profile');
  const site = await startSite();
  const relay = await startRelay(() =>
    eventually(() => liveEndpoint(profileDir) ?? restartedEndpoint(servers.steady, profileDir)),
  );
  const servers = {
    steady: new Server({ stateDir }),
    mortal: new Server({ stateDir }),
    attached: new Server({ stateDir, env: { JEVMCP_CDP_URL: relay.socketUrl } }),
  };
  const ledger = new Ledger();
  const clerks = ROLES.map((role, index) => {
    const name = `s${index + 1}`;
    // A site each, and so a process each: a crash or an endless script then has one victim.
    const url = site.page(DESK, { origin: site.at(`${name}.test`) });
    const random = seeded(seed + 7919 * (index + 1));
    return new Clerk({ name, server: servers[role], url, isolated: index % 3 === 2, ledger, random });
  });
  return { stateDir, profileDir, site, relay, servers, ledger, clerks };
}

/** Places `count` orders, with the fault somewhere among them, and then one more in every session. */
async function playRound(rig, fault, count, random) {
  const victim = random.pick(rig.clerks);
  let left = Math.max(count - rig.clerks.length, 1);
  const strikeAt = random.below(left);
  let struck;
  let placed = 0;
  const order = async (clerk) => {
    const isPlaced = await clerk.order();
    placed += Number(isPlaced);
    return isPlaced;
  };
  const work = async (clerk) => {
    while (left > 0) {
      if (--left === strikeAt) struck = sleep(random.below(40)).then(() => fault.inject(rig, victim));
      struck?.catch(() => {}); // It is awaited below.
      await order(clerk);
    }
  };
  await Promise.all(rig.clerks.map(work));
  await struck;
  await Promise.all(rig.clerks.map(async (clerk) => (await order(clerk)) || order(clerk)));

  const disturbed = fault.disturbs(rig, victim);
  const problems = rig.clerks.flatMap((clerk) => {
    const failures = clerk.failures.splice(0);
    if (failures.length <= Number(disturbed.includes(clerk))) return [];
    return `no recovery: after a ${fault.name}, ${clerk.name} failed ${failures.length} times:\n${failures.join('\n')}`;
  });
  if (!(await eventually(async () => (await tabsOf(rig.profileDir)).length === rig.clerks.length))) {
    problems.push(`orphan: after a ${fault.name}, the tabs are ${JSON.stringify(await tabsOf(rig.profileDir))}`);
  }
  return { placed, problems };
}

async function lostMacros({ clerks }, names) {
  const lost = [];
  for (const name of names) {
    if (!(await clerks[0].order('replay', name))) lost.push(`lost macro: ${name}: ${clerks[0].failures.at(-1)}`);
  }
  return lost;
}

/** From the tenth of the run that follows the warm-up to its last tenth. */
function growthOf(role, samples) {
  const span = Math.ceil(samples.length / 10);
  const start = Math.floor(samples.length * WARM_UP);
  const [warm, last] = [samples.slice(start, start + span), samples.slice(-span)].map(median);
  return { role, warm, last, growth: last / warm - 1 };
}

async function tearDown({ servers, relay, site, stateDir }) {
  const said = [];
  for (const server of Object.values(servers).reverse()) said.push(await server.close());
  relay.close();
  await site.close();
  const problems = said.filter(Boolean).map((text) => `stderr: ${text}`);
  if (!(await eventually(() => !browserProcesses(stateDir).length))) {
    problems.push(`orphan: ${JSON.stringify(browserProcesses(stateDir))}`);
  }
  await removeScratch(stateDir);
  return problems;
}

/** Runs at least `ops` ops that go through, but starts no round after `minutes`. It has passed if `problems` is empty. */
export async function soak({ ops, faults, seed, minutes = Number.POSITIVE_INFINITY, onRound = () => {} }) {
  const endsAt = performance.now() + minutes * 60_000;
  const rig = await setUp(seed);
  const random = seeded(seed);
  const samples = Object.fromEntries(WATCHED.map((role) => [role, []]));
  const result = { ops: 0, faults: 0, macros: 0, memory: [], problems: [] };
  try {
    await Promise.all(rig.clerks.map((clerk) => clerk.order()));
    while (result.faults < faults && performance.now() < endsAt) {
      const fault = FAULTS[result.faults % FAULTS.length];
      // An order to each session on top makes up for those that the fault cuts short.
      const orders = Math.ceil((ops - result.ops) / OPS_PER_ORDER / (faults - result.faults)) + ROLES.length;
      const { placed, problems } = await playRound(rig, fault, orders, random);
      result.ops += placed * OPS_PER_ORDER;
      result.faults++;
      result.problems.push(...problems);
      for (const role of WATCHED) samples[role].push(await rig.servers[role].mebibytes());
      // Its log would otherwise grow with every command of the run.
      rig.relay.commands.length = 0;
      onRound({ ...result, fault: fault.name, problems, mebibytes: WATCHED.map((role) => samples[role].at(-1)) });
    }
    const macros = new Set(rig.clerks.flatMap((clerk) => [...clerk.macros]));
    result.macros = macros.size;
    result.problems.push(...(await lostMacros(rig, macros)));
    result.memory = WATCHED.map((role) => growthOf(role, samples[role]));
    const leaks = result.memory.filter(({ growth }) => result.ops >= OPS_TO_JUDGE_MEMORY && growth >= MOST_GROWTH);
    result.problems.push(...leaks.map(({ role }) => `memory: the ${role} server grew by a fifth or more`));
  } catch (error) {
    result.problems.push(error.message);
  }
  result.problems.push(...rig.ledger.discrepancies(rig.site.reports()), ...(await tearDown(rig)));
  return result;
}
