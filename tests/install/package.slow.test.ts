// The package as others get it: packed, or built from a git URL, and used outside the checkout.
import { exec } from 'node:child_process';
import { cpSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { makeScratch, productEnv, removeScratch } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { useLedger } from '../support/ledger.js';

/** npm fetches and builds, which a busy machine makes slow. */
const TIMEOUT_MS = 600_000;
const SOURCES = [
  'package.json',
  'package-lock.json',
  'tsconfig.json',
  '.gitignore',
  'src',
  'scripts',
  'skills',
  'templates',
];
const GOAL = "Set Passengers to 3 adults, tick 'Nonstop only', then click Search";

const scratch = makeScratch();
const site = await startSite();
const ledger = await useLedger();
const flights = `${site.url}/flights.html`;
afterAll(() => Promise.all([site.close(), removeScratch(scratch)]));

const proxies = Object.fromEntries(Object.entries(process.env).filter(([name]) => /_PROXY$/i.test(name)));
const env = productEnv(join(scratch, 'state'), {
  ...proxies,
  npm_config_prefer_offline: 'true',
  npm_config_audit: 'false',
  // `npm run` names the checkout here, and a nested npm would work on it.
  npm_config_local_prefix: undefined,
});

/** A shell runs it, as npm needs on Windows. */
const run = async (command, cwd, more = {}) =>
  (await promisify(exec)(command, { cwd, env: { ...env, ...more } })).stdout;

function folder(name) {
  const path = join(scratch, name);
  mkdirSync(path);
  return path;
}

/** Packing builds, and the other tests are using the checkout's own build. */
function copyOfSources(name) {
  const copy = folder(name);
  const filter = (path) => basename(path) !== 'node_modules';
  for (const part of [...SOURCES, 'LICENSE', 'README.md']) {
    cpSync(join(ROOT, part), join(copy, part), { recursive: true, filter });
  }
  return copy;
}

async function expectGoalDone(command, cwd) {
  const output = await run(`${command} run "${GOAL}" --url ${flights} --expect "3 adults" --timeout-ms 200000`, cwd);
  expect(output).toMatch(/^status: done$/m);
  expect(output).toMatch(/^verified: PASS$/m);
}

const project = folder('project');
let packed: { filename: string; size: number; files: { path: string }[] };

beforeAll(async () => {
  const sources = copyOfSources('sources');
  symlinkSync(join(ROOT, 'node_modules'), join(sources, 'node_modules'), 'junction');
  [packed] = JSON.parse(await run('npm pack --json --silent', sources));
  writeFileSync(join(project, 'package.json'), '{ "private": true, "type": "module" }');
  await run(`npm install ../sources/${packed.filename}`, project);
}, TIMEOUT_MS);

test('the tarball is small, and holds the bundle, the types and the skill', () => {
  const paths = packed.files.map(({ path }) => path);
  expect(paths).toEqual(
    expect.arrayContaining(['dist/cli.js', 'dist/types/index.d.ts', 'skills/jev-cdp-mcp/SKILL.md', 'LICENSE']),
  );
  expect(paths.filter((path) => /^(src|scripts)\//.test(path))).toEqual([]);
  expect(packed.size).toBeLessThan(2_500_000);
});

test('the tarball holds no code cache, which only the packer’s own Node could use', () => {
  const isCache = (path) => path.endsWith('.cache');
  expect(readdirSync(join(scratch, 'sources', 'dist')).filter(isCache)).toHaveLength(1);
  expect(packed.files.map(({ path }) => path).filter(isCache)).toEqual([]);
});

test('its command does a task and verifies it', () => expectGoalDone('npx --no jev-cdp-mcp', project), TIMEOUT_MS);

test(
  'its test command runs the manual’s example',
  async () => {
    const manual = readFileSync(join(ROOT, 'docs/browser-tests.md'), 'utf8');
    writeFileSync(join(project, 'account.browser.yaml'), /```yaml\n(.+?)```/s.exec(manual)[1]);
    const [, variables, command] = /```sh\nexport (.+)\n(.+)/.exec(manual);
    const secrets = Object.fromEntries(variables.split(' ').map((pair) => pair.split('=')));
    const output = await run(command.replace('http://127.0.0.1:5173', ledger.url), project, secrets);
    expect(output).toMatch(/^3 passed\b/m);
    for (const [title] of manual.matchAll(/account.browser.yaml:\d+ › [\w ]+/g)) expect(output).toContain(title);
    expect(readFileSync(join(project, 'test-report/index.html'), 'utf8')).toContain('<title>3 passed');
  },
  TIMEOUT_MS,
);

test(
  'a TypeScript program that imports it type-checks, and runs the skill’s example',
  async () => {
    const skill = readFileSync(join(project, 'node_modules/jev-cdp-mcp/skills/jev-cdp-mcp/SKILL.md'), 'utf8');
    const example = JSON.parse(/```json\n(.+?)```/s.exec(skill)[1]);
    const program = `
      import { type GoalResult, JevBrowser } from 'jev-cdp-mcp';
      const browser = new JevBrowser();
      const result: GoalResult = await browser.goal(${JSON.stringify({ ...example, url: flights, timeout_ms: 200_000 })});
      // @ts-expect-error The types are real: only a paused run has options.
      result.options;
      console.log(result.status === 'done' ? result.proof : result.cause);
      await browser.close();`;
    writeFileSync(join(project, 'main.ts'), program);
    const compilerOptions = { strict: true, module: 'nodenext', target: 'es2022', skipLibCheck: false, types: [] };
    writeFileSync(join(project, 'tsconfig.json'), JSON.stringify({ compilerOptions, files: ['main.ts'] }));
    await run(`node "${join(ROOT, 'node_modules/typescript/bin/tsc')}"`, project);
    expect(await run('node main.js', project)).toBe('verify\n');
  },
  TIMEOUT_MS,
);

test(
  'npx builds it from a git URL, and it does a task and verifies it',
  async () => {
    const repository = copyOfSources('repository');
    const identity = '-c user.name=test -c user.email=test@example.com -c commit.gpgsign=false';
    await run(`git init --quiet && git add . && git ${identity} commit --quiet --no-verify -m sources`, repository);
    // npx keeps what it builds in the cache. This one goes with the test, and shares only the user's downloads.
    const cache = folder('cache');
    const downloads = join((await run('npm config get cache', cache)).trim(), '_cacache');
    symlinkSync(downloads, join(cache, '_cacache'), 'junction');
    await expectGoalDone(`npx --yes --cache "${cache}" git+${pathToFileURL(repository)}`, folder('elsewhere'));
  },
  TIMEOUT_MS,
);
