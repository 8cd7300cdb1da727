import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { ROOT } from '../../scripts/lib/paths.mjs';

test("98% of the interactive nodes in Chrome's accessibility tree have a row with the same role and name", async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['scripts/compare-accessibility.mjs'], { cwd: ROOT });
  const [agreed, total] = (stdout.match(/^(\d+) of (\d+) interactive nodes/m) ?? []).slice(1).map(Number);
  expect(total, stdout).toBeGreaterThan(250);
  expect(agreed / total, stdout).toBeGreaterThanOrEqual(0.98);
}, 240_000);
