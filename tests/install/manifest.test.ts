import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';
import { VARIABLES } from '../../src/app/settings/settings.js';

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
