// chrome-devtools-mcp, with `fill_form` for several fields and snapshots folded into the action's own call.
import { QUIET_FLAGS, WINDOW } from '../../lib/bare-cdp.mjs';
import { binOf, startPeer } from '../peers.mjs';
import { PATIENCE_MS } from '../route.mjs';
import { peakMebibytes, refIn, toolListBytes } from './server.mjs';

export const name = 'chrome-devtools-mcp';

const uidIn = (page, node, nth) => refIn(page, `uid=(\\w+) ${node}`, nth);
const uidOf = (page, { node, nth = 0 }) => [...page.matchAll(new RegExp(`uid=(\\w+) ${node}`, 'gi'))].at(nth)?.[1];
const isField = (step) => ['fill', 'select'].includes(step?.action);

export async function start(browser) {
  const server = await startPeer(() => ({
    args: [
      binOf('chrome-devtools-mcp', 'chrome-devtools-mcp'),
      ...['--headless', '--isolated', '--no-usage-statistics', '--no-performance-crux'],
      ...['--executablePath', browser, '--viewport', `${WINDOW.width}x${WINDOW.height}`],
      ...QUIET_FLAGS.map((flag) => `--chromeArg=${flag}`),
    ],
  }));
  const say = (tool, input) => server.say(tool, { pageId: 1, ...input });
  let lastRead = '';
  const read = async () => {
    lastRead = await say('take_snapshot');
    return lastRead;
  };
  const open = (url) => say('navigate_page', { url }).then(read);
  const click = (uid) => say('click', { uid, includeSnapshot: true });
  const fill = (page, fields) =>
    say('fill_form', { elements: Object.entries(fields).map(([node, value]) => ({ uid: uidIn(page, node), value })) });
  async function clickUntil(uid, text) {
    const page = await click(uid);
    return page.includes(text) ? page : say('wait_for', { text: [text] });
  }

  /** Neighbouring fields go in one call, and a snapshot is taken only when the last one lacks a control. */
  async function perform({ route }) {
    let page = '';
    let elements = [];
    const steps = route.filter(({ action }) => action !== 'skip');
    async function find(step) {
      for (
        const end = Date.now() + PATIENCE_MS;
        !uidOf(page, step);
        page = await say('take_snapshot', { verbose: step.verbose })
      ) {
        if (Date.now() > end) throw new Error(`Nothing matches ${step.node} in:\n${page}`);
      }
      return uidOf(page, step);
    }
    for (const [index, step] of steps.entries()) {
      const { action, words } = step;
      const next = steps[index + 1];
      const includeSnapshot = Boolean(next?.words);
      let reply;
      if (action === 'open') page = await open(step.url);
      else if (action === 'until') {
        // Its click waits by itself until the control is enabled and still.
        if (words && !page.includes(words)) page = await say('wait_for', { text: [words], timeout: PATIENCE_MS });
      } else if (isField(step)) {
        elements.push({ uid: await find(step), value: step.text });
        if (isField(next) && uidOf(page, next)) continue;
        await say('fill_form', { elements });
        elements = [];
      } else if (action === 'press') reply = await say('press_key', { key: step.name, includeSnapshot });
      else reply = await say('click', { uid: await find(step), dblClick: action === 'doubleClick', includeSnapshot });
      if (reply && includeSnapshot) page = reply;
    }
  }

  return {
    open,
    read,
    findButton: (page, label, nth) => uidIn(page, `button "${label}"`, nth),
    click,
    async join(url, { name, email, plan }) {
      const page = await open(url);
      await fill(page, { 'textbox "Name"': name, 'textbox "Email"': email, 'combobox "Plan"': plan, checkbox: 'true' });
      return clickUntil(uidIn(page, 'button "Join"'), 'Welcome');
    },
    async writeNote({ title, tag, body }) {
      const editor = await click(uidIn(lastRead, 'button "new tiddler"'));
      await fill(editor, {
        'textbox "Type the text': body,
        'textbox .*value="New Tiddler': title,
        'textbox "tag name"': tag,
      });
      await say('press_key', { key: 'Enter' });
      return clickUntil(uidIn(editor, 'button "Confirm changes'), body);
    },
    perform,
    bytesReturned: server.bytesReturned,
    toolListBytes: () => toolListBytes(server),
    peakMebibytes: () => peakMebibytes(server.pid),
    close: server.close,
  };
}
