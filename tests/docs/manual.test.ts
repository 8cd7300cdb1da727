import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { VARIABLES } from '../../src/app/settings/variables.js';
import { CLIENTS } from '../../src/cli/install/clients.js';
import { createProgram } from '../../src/cli/program.js';

const DOCS = readdirSync(join(ROOT, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : []));
const PAGES = ['README.md', 'llms.txt', ...DOCS];

const read = (page) => readFileSync(join(ROOT, page), 'utf8');
const proseOf = (page) => read(page).replace(/^```[\s\S]*?^```/gm, '');

function linksIn(page) {
  const links = proseOf(page)
    .replace(/`[^`\n]*`/g, '')
    .matchAll(/\]\(([^)\s]+)\)/g);
  return [...links].map(([, link]) => link).filter((link) => !/^\w+:/.test(link));
}

/** As GitHub makes them. */
function anchorsIn(page) {
  const headings = [...proseOf(page).matchAll(/^#+ (.+)/gm)].map(([, heading]) => heading.toLowerCase());
  return headings.map((heading) => heading.replace(/[^\p{L}\p{N}_ -]/gu, '').replaceAll(' ', '-'));
}

function resolves(link, page) {
  const [path, anchor] = link.split('#');
  const target = path ? join(dirname(page), path) : page;
  return existsSync(join(ROOT, target)) && (!anchor || anchorsIn(target).includes(anchor));
}

test.each(PAGES)('every relative link in %s leads to a file, and to its heading', (page) => {
  expect(linksIn(page).filter((link) => !resolves(link, page))).toEqual([]);
});

test.each(['README.md', 'llms.txt'])('%s lists every page', (page) => {
  expect(DOCS.filter((doc) => !linksIn(page).includes(doc))).toEqual([]);
});

test('every npm script that the manual names exists', () => {
  const named = PAGES.flatMap((page) => [...read(page).matchAll(/npm run ([a-z][\w:-]*)/g)].map(([, name]) => name));
  expect(Object.keys(JSON.parse(read('package.json')).scripts)).toEqual(expect.arrayContaining(named));
});

test('docs/install.md has a row for every client', () => {
  for (const { id, name } of CLIENTS) expect(read('docs/install.md')).toContain(`| ${name} | \`${id}\` |`);
});

test('every variable that the manual names exists', () => {
  const named = PAGES.flatMap((page) => read(page).match(/\bJEVMCP_(?!SECRET_)[A-Z_]+/g) ?? []);
  expect(VARIABLES.map(({ name }) => name)).toEqual(expect.arrayContaining(named));
});

test('every command line in the manual has only flags that its command takes', () => {
  const { commands } = createProgram();
  const lines = PAGES.flatMap((page) => [...read(page).matchAll(/(?:jev-cdp-mcp|cli\.js) (\w+) ((?:\\\n|[^`\n])+)/g)]);
  const unknown = lines.flatMap(([, name, rest]) => {
    const command = commands.find((each) => each.name() === name);
    if (!command) return [];
    const known = [command, ...command.commands].flatMap(({ options }) => options.map(({ long }) => long));
    return (rest.match(/(?<!\S)--[a-z-]+/g) ?? []).filter((flag) => !known.includes(flag));
  });
  expect(lines.length).toBeGreaterThan(10);
  expect(unknown).toEqual([]);
});
