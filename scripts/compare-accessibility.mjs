// Usage: node scripts/compare-accessibility.mjs [page...]      (after `node scripts/setup.mjs --apps`)
// Prints the share of the interactive nodes in Chrome's own accessibility tree that have a row with the same role
// and name, on the real-library pages, and each disagreement.
import { join } from 'node:path';
import { launchBrowser } from './lib/bare-cdp.mjs';
import { browserPath } from './lib/browser.mjs';
import { ROOT } from './lib/paths.mjs';
import { startProduct } from './lib/product.mjs';
import { startSite } from './lib/site.mjs';
import { startTiddlyWiki } from './lib/tiddlywiki.mjs';

/** Chrome's interactive roles, and the row code of each. */
const CODES = {
  button: 'btn',
  DisclosureTriangle: 'btn',
  link: 'lnk',
  textbox: 'inp',
  searchbox: 'srch',
  combobox: 'cmb',
  checkbox: 'chk',
  radio: 'rad',
  switch: 'sw',
  tab: 'tab',
  menuitem: 'mi',
  menuitemcheckbox: 'mic',
  menuitemradio: 'mir',
  option: 'opt',
  treeitem: 'tree',
  gridcell: 'cell',
  spinbutton: 'spin',
  listbox: 'list',
  slider: 'sld',
};

/** Each page is compared as it loads, and again after each of these clicks, which bring out its other controls. */
const CLICKS = {
  mui: ['Role', 'Editor', 'Notifications', 'Actions', 'Apply changes'],
  'react-select': ['Labels', 'Docs'],
  shoelace: ['Special requests', 'Track'],
  select2: ['California'],
  flatpickr: ['Arrival'],
  quill: ['Normal'],
  codemirror: [],
  'ag-grid': [],
  sortable: [],
  'swagger-ui': ['Find books', 'Try it out'],
  tiddlywiki: ['new tiddler', 'Tools'],
};

/** Case is ignored, since Chrome's names follow CSS `text-transform`, and so are spaces of no width. */
const tidy = (name) => name.replaceAll('\u200b', '').replace(/\s+/g, ' ').trim().toLowerCase();

/** The interactive nodes of every frame. A native select's options are left out: its one row lists them. */
async function interactiveNodes(tab) {
  const framesIn = ({ frame, childFrames = [] }) => [frame.id, ...childFrames.flatMap(framesIn)];
  const frameIds = framesIn((await tab.send('Page.getFrameTree')).frameTree);
  const trees = await Promise.all(frameIds.map((frameId) => tab.send('Accessibility.getFullAXTree', { frameId })));
  return trees.flatMap(({ nodes }) => {
    const byId = new Map(nodes.map((node) => [node.nodeId, node]));
    const isInSelect = (node) => node && (node.role?.value === 'MenuListPopup' || isInSelect(byId.get(node.parentId)));
    return nodes
      .filter((node) => !node.ignored && node.role?.value in CODES && !isInSelect(node))
      .map((node) => ({ id: node.backendDOMNodeId, code: CODES[node.role.value], name: tidy(node.name?.value ?? '') }));
  });
}

function rowsIn(table) {
  return [...table.matchAll(/^e\d+ ([a-z]+)\S*(.*)$/gm)].map(([, code, rest]) => ({
    code,
    name: tidy(rest.split(/ (?:▸|@|opts\{|accept=)/)[0]),
  }));
}

/** Takes the row that agrees with `node` out of `rows`, so that no row counts twice. A long name may be cut short. */
function takeRow(rows, node) {
  const isNamed = ({ name }) => name === node.name || (name.endsWith('…') && node.name.startsWith(name.slice(0, -1)));
  const index = rows.findIndex((row) => row.code === node.code && isNamed(row));
  return index >= 0 && rows.splice(index, 1);
}

const pages = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(CLICKS);
if (!pages.every((page) => page in CLICKS)) {
  console.error(`The pages are ${Object.keys(CLICKS).join(', ')}.`);
  process.exit(2);
}

const site = await startSite({ folder: join(ROOT, 'fixtures', 'apps', 'dist') });
const wiki = await startTiddlyWiki();
const browser = await launchBrowser(await browserPath());
const product = await startProduct({
  env: {
    JEVMCP_MODE: 'attach',
    JEVMCP_CDP_URL: browser.endpoint,
    JEVMCP_MAX_ACTIONS: '1000',
    JEVMCP_MAX_REPLY: '100000',
  },
});

async function say(tool, input) {
  const { text, isError } = await product.call(tool, input);
  if (isError) throw new Error(`${tool} failed:\n${text}`);
  return text;
}

/** A node counts once, however many states show it, and agrees only if it does so in all of them. */
async function compare(page) {
  const url = page === 'tiddlywiki' ? wiki.url : `${site.url}/${page}.html`;
  await say('browser_open', { url });
  // On a busy machine a page may still be drawing itself when its load has ended.
  const checks = CLICKS[page].slice(0, 1).map((name) => ({ type: 'element_exists', name }));
  if (checks.length) await say('browser_assert', { checks, timeout_ms: 20_000 });
  const tab = await browser.attach((target) => target.url.startsWith(url));
  const seen = new Set();
  const disagreements = new Map();
  for (const target of [undefined, ...CLICKS[page]]) {
    if (target) await say('browser_act', { ops: [{ op: 'click', target }] });
    const rows = rowsIn(await say('browser_observe', { mode: 'full', include_text: false }));
    for (const node of await interactiveNodes(tab)) {
      seen.add(node.id);
      if (takeRow(rows, node) || disagreements.has(node.id)) continue;
      disagreements.set(node.id, `${node.code} "${node.name}"${target ? `, after a click on "${target}"` : ''}`);
    }
  }
  return { total: seen.size, disagreements: [...disagreements.values()] };
}

try {
  let [agreed, total] = [0, 0];
  for (const page of pages) {
    const result = await compare(page);
    total += result.total;
    agreed += result.total - result.disagreements.length;
    console.log(`${page}: ${result.total - result.disagreements.length} of ${result.total}`);
    for (const node of result.disagreements) console.log(`  no row for ${node}`);
  }
  console.log(
    `\n${agreed} of ${total} interactive nodes have a row with the same role and name: ${((100 * agreed) / total).toFixed(1)}%`,
  );
} finally {
  await product.close();
  await Promise.all([browser.close(), wiki.close(), site.close()]);
}
