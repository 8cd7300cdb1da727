// agent-browser's native binary, with each task as one batch and compact snapshots, as deltas where it can.
import { chmodSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { QUIET_FLAGS, WINDOW } from '../../lib/bare-cdp.mjs';
import { folderOf, startPeer } from '../peers.mjs';
import { conditionOf, promiseOf } from '../route.mjs';
import { peakMebibytes, refIn, toolListBytes } from './server.mjs';

export const name = 'agent-browser';

const SNAPSHOT = ['snapshot', '--compact', '--delta'];

/** The commands for each step of a route. Its own `wait` polls, so it serves only where a script would be cut off. */
const COMMANDS = {
  open: ({ url }) => [['open', url]],
  fill: ({ css, text }) => [['fill', css, text]],
  select: ({ css, text }) => [['select', css, text]],
  click: ({ css }) => [['click', css]],
  // Its `dblclick` sends only the second of the two presses.
  doubleClick: ({ css }) => [
    ['click', css],
    ['dblclick', css],
  ],
  key: ({ css, name }) => [
    ['focus', css],
    ['press', name],
  ],
  // It sends a function key with no key code, so a page's shortcut does not fire.
  press: ({ name, menuItem }) =>
    menuItem
      ? [
          ['mouse', 'down', 'right'],
          ['mouse', 'up', 'right'],
          ['eval', promiseOf({ css: menuItem })],
          ['click', menuItem],
        ]
      : [['press', name]],
  skip: () => [],
  until: (wait) => [wait.navigates ? ['wait', '--fn', conditionOf(wait)] : ['eval', promiseOf(wait)]],
};

export function programOf(browser, scratch) {
  const extension = process.platform === 'win32' ? '.exe' : '';
  const command = join(folderOf(name), 'bin', `${name}-${process.platform}-${process.arch}${extension}`);
  chmodSync(command, 0o755); // Its install script, which would do this, is not run.
  return {
    command,
    env: {
      AGENT_BROWSER_EXECUTABLE_PATH: browser,
      AGENT_BROWSER_ARGS: [...QUIET_FLAGS, `--window-size=${WINDOW.width},${WINDOW.height}`].join('\n'),
      AGENT_BROWSER_SOCKET_DIR: scratch,
    },
  };
}

const launch = (browser, profiles) =>
  startPeer((scratch) => ({ ...programOf(browser, scratch), args: ['mcp', '--tools', profiles] }));

export async function start(browser) {
  const server = await launch(browser, 'core,debug');
  const batch = (...commands) => server.say('agent_browser_batch', { commands, bail: true, omitCommand: true });
  const daemonPid = () => Number(readFileSync(join(server.scratch, 'default.pid'), 'utf8'));
  return {
    open: (url) => batch(['open', url], [...SNAPSHOT, '--full']),
    read: () => server.say('agent_browser_snapshot', { interactive: false, compact: true }),
    findButton: (page, label, nth) => refIn(page, `- button \\\\?"${label}\\\\?" \\[ref=(\\w+)\\]`, nth),
    click: (ref) => batch(['click', `@${ref}`], SNAPSHOT),
    join: (url, { name, email, plan }) =>
      batch(
        ['open', url],
        ['fill', '#name', name],
        ['fill', '#email', email],
        ['select', '#plan', plan],
        ['check', '#news'],
        ['click', '#join'],
        ['wait', '--text', 'Welcome'],
        SNAPSHOT,
      ),
    writeNote: ({ title, tag, body }) =>
      batch(
        ['click', '[aria-label="new tiddler"]'],
        ['wait', 'iframe'],
        ['fill', 'input.tc-titlebar', title],
        ['fill', '[placeholder="tag name"]', tag],
        ['press', 'Enter'],
        // Its `frame` command does not find a frame that has neither a name nor a URL.
        ['eval', "document.querySelector('iframe').contentDocument.querySelector('textarea').focus()"],
        ['keyboard', 'inserttext', body],
        ['focus', '[aria-label^="Confirm changes"]'],
        ['press', 'Enter'],
        ['eval', promiseOf({ words: body })],
        SNAPSHOT,
      ),
    perform: ({ route }) => batch(...route.flatMap((step) => COMMANDS[step.action](step))),
    bytesReturned: server.bytesReturned,
    /** Of its default profile, which is its smallest, although batches need a second one. */
    async toolListBytes() {
      const smallest = await launch(browser, 'core');
      return toolListBytes(smallest).finally(smallest.close);
    },
    peakMebibytes: () => peakMebibytes(server.pid, daemonPid()),
    close: () => server.say('agent_browser_close').finally(server.close),
  };
}
