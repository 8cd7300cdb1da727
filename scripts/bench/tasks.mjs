// The work that every contender does. A trial checks its own result and gives figures by the id of their row.
import { setTimeout as sleep } from 'node:timers/promises';
import { startTiddlyWiki } from '../lib/tiddlywiki.mjs';
import { realTasks } from './real-tasks.mjs';
import { timeJob } from './route.mjs';
import { serveWizard, wizardJob } from './wizard.mjs';

const CLICKS_PER_TRIAL = 5;
const WIKI_LOOK_MS = 400;
const WIKI_LOOKS = 50;

/** The time that `work` takes and the reply that it gives. Throws unless that reply has the `expected` words. */
export async function timed(work, expected) {
  const start = performance.now();
  const reply = await work();
  const ms = performance.now() - start;
  if (!reply.includes(expected)) throw new Error(`The reply lacks "${expected}":\n${reply.slice(0, 2000)}`);
  return { ms, reply };
}

async function withBytes(player, work) {
  const before = player.bytesReturned?.();
  const ms = await work();
  return { ms, bytes: before === undefined ? undefined : player.bytesReturned() - before };
}

/** Opens the counter, and gives a function that clicks its button and tells how long that took. */
export async function openCounter(player, site) {
  const button = player.findButton(await player.open(`${site.url}/counter.html`), 'Add one');
  let count = 0;
  return async () => (await timed(() => player.click(button), `${++count} items so far`)).ms;
}

/** Opens a table, reads it again, and clicks in its third row. */
export async function workTable(player, url) {
  const open = await timed(() => player.open(url), 'Order 1');
  const read = await timed(() => player.read(), 'Order 1');
  const button = player.findButton(read.reply, 'Approve', 2);
  const click = await timed(() => player.click(button), 'OK no. 3');
  return { open: open.ms, read: read.ms, click: click.ms };
}

function join(player, url, serial) {
  const member = { name: `Ada ${serial}`, email: `ada${serial}@example.com`, plan: 'Team' };
  const welcome = `Welcome, ${member.name}: ${member.email}, Team, news on`;
  return withBytes(player, async () => (await timed(() => player.join(url, member), welcome)).ms);
}

/** Untimed. The wiki offers editing only once it has asked its server, some time after it has loaded. */
async function openWiki(player, wiki, serial) {
  // The query makes it load afresh, and the fragment shows the same first note every time.
  await player.open(`${wiki.url}?${serial}#:GettingStarted`);
  for (let looks = 0; looks < WIKI_LOOKS; looks++) {
    await sleep(WIKI_LOOK_MS);
    if (/(?<!Create a )new tiddler/.test(await player.read())) return;
  }
  throw new Error('The wiki never offered a new note');
}

async function writeNote(player, wiki, serial) {
  const note = { title: `Meeting ${serial}`, tag: 'minutes', body: `Agreed on plan number ${serial}.` };
  await openWiki(player, wiki, serial);
  const measured = await withBytes(player, async () => {
    await player.read();
    return (await timed(() => player.writeNote(note), note.body)).ms;
  });
  const saved = await wiki.savedNote(note.title);
  if (saved?.text !== note.body || saved.tags !== note.tag) throw new Error(`The wiki holds ${JSON.stringify(saved)}`);
  return measured;
}

/**
 * `trial({player, contender, browser, site, fixture, serial})` runs once per round and contender. `fixture` is what
 * `prepare(site)` gave, and `serial` is different in every trial. `lack()` may give a reason to skip the task.
 */
export const TASKS = {
  click: {
    rounds: 5,
    async trial({ player, site }) {
      const click = await openCounter(player, site);
      const times = [];
      while (times.length < CLICKS_PER_TRIAL) times.push(await click());
      return { click: times };
    },
  },
  form: {
    rounds: 10,
    async trial({ player, site, serial }) {
      const { ms, bytes } = await join(player, `${site.url}/form.html`, serial);
      return { form: ms, formBytes: bytes };
    },
  },
  'slow-form': {
    rounds: 5,
    trial: async ({ player, site, serial }) => ({
      slowForm: (await join(player, `${site.url}/form.html?delay=300`, serial)).ms,
    }),
  },
  note: {
    rounds: 2,
    prepare: startTiddlyWiki,
    async trial({ player, fixture, serial }) {
      const { ms, bytes } = await writeNote(player, fixture, serial);
      return { note: ms, noteBytes: bytes };
    },
  },
  table: {
    rounds: 1,
    prepare: (site) => ({ url: site.table(2000) }),
    async trial({ player, site, fixture }) {
      const { open, read, click } = await workTable(player, fixture.url);
      const memory = player.peakMebibytes?.();
      // A big page left open would take processor time from the next contender.
      await player.open(`${site.url}/counter.html`);
      return { tableOpen: open, tableRead: read, tableClick: click, memory };
    },
  },
  // These two follow the table, so that they add nothing to its peak memory.
  wizard: {
    rounds: 3,
    prepare: serveWizard,
    async trial({ player, site, fixture, serial }) {
      await player.installClock?.(`${site.url}/counter.html`);
      return { wizard: await timeJob(player, wizardJob(fixture, serial)) };
    },
  },
  'real-tasks': realTasks,
  spawn: {
    rounds: 5,
    async trial({ contender, browser, site }) {
      let fresh;
      try {
        const { ms } = await timed(async () => {
          fresh = await contender.start(browser);
          return fresh.open(`${site.url}/form.html`);
        }, 'Newsletter');
        return { spawn: ms };
      } finally {
        await fresh?.close();
      }
    },
  },
  tools: {
    rounds: 1,
    trial: async ({ player }) => ({ toolList: await player.toolListBytes?.() }),
  },
};
