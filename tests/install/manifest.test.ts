import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { VARIABLES } from '../../src/app/settings.js';
import { CLIENTS } from '../../src/cli/install/clients.js';

const read = (name) => readFileSync(join(ROOT, name), 'utf8');
const manifest = JSON.parse(read('package.json'));
const server = JSON.parse(read('server.json'));

test('server.json describes the package that package.json does', () => {
  const { mcpName, name, version, description } = manifest;
  expect(server).toMatchObject({ name: mcpName, version, description });
  expect(server.packages).toMatchObject([
    { registryType: 'npm', identifier: name, version, transport: { type: 'stdio' } },
  ]);
  const known = JSON.stringify(VARIABLES);
  for (const variable of server.packages[0].environmentVariables) expect(known).toContain(`"${variable.name}"`);
});

// The workflow checks the file against the whole schema, which has to be downloaded.
test('server.json keeps to the registry’s bounds on what it takes from package.json', () => {
  expect(server.name).toMatch(/^[a-zA-Z\d.-]+\/[\w.-]+$/);
  expect(server.description.length).toBeLessThanOrEqual(100);
  expect(server.version).toMatch(/^\d+\.\d+\.\d+/);
});

test('the skill’s front matter keeps to the Agent Skills format', () => {
  const [, name, description] = /^---\nname: (.+)\ndescription: (.+)\n/.exec(read(`skills/${manifest.name}/SKILL.md`));
  expect(name).toBe(manifest.name);
  expect(description.length).toBeLessThanOrEqual(1024);
  // Either would end a plain YAML value.
  expect(description).not.toMatch(/: | #/);
});

test('docs/install.md has a row for every client', () => {
  for (const { id, name } of CLIENTS) expect(read('docs/install.md')).toContain(`| ${name} | \`${id}\` |`);
});

test('every link in llms.txt leads to a file', () => {
  const links = [...read('llms.txt').matchAll(/\]\((.+?)\)/g)].map(([, link]) => link);
  expect(links.length).toBeGreaterThan(0);
  expect(links.filter((link) => !existsSync(join(ROOT, link)))).toEqual([]);
});
