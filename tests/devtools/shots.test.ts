import fc from 'fast-check';
import { PNG } from 'pngjs';
import { expect, test } from 'vitest';
import { compareShots } from '../../src/app/shots/compare.js';
import { parseStep } from '../../src/runner/grammar/parse.js';

function png(width: number, height: number, black: number[][] = []): string {
  const picture = new PNG({ width, height });
  picture.data.fill(255);
  for (const [x, y] of black) picture.data.fill(0, (y * width + x) * 4, (y * width + x) * 4 + 3);
  return PNG.sync.write(picture).toString('base64');
}

const compare = (base64: string, after: string) =>
  compareShots({ path: 'a.png', base64, format: 'png', subject: {} }, after);

test('every changed pixel is counted, and lies in a region', async () => {
  const pixels = fc.uniqueArray(fc.tuple(fc.nat(95), fc.nat(63)), { selector: String });
  const property = fc.asyncProperty(pixels, async (black) => {
    const { changed, regions, diff } = await compare(png(96, 64), png(96, 64, black));
    expect([changed, diff !== undefined]).toEqual([black.length, black.length > 0]);
    for (const [x, y] of black)
      expect(regions.some((at) => x >= at.x && x < at.x + at.width && y >= at.y && y < at.y + at.height)).toBe(true);
  });
  await fc.assert(property, { seed: 19, numRuns: 40 });
});

test('changes at opposite edges are two regions', async () => {
  const { regions } = await compare(
    png(96, 64),
    png(96, 64, [
      [95, 15],
      [0, 16],
    ]),
  );
  expect(regions).toHaveLength(2);
});

test('a pixel that only one picture has is a change', async () => {
  expect(await compare(png(10, 10), png(8, 12))).toMatchObject({ changed: 36, total: 116 });
});

test.each([
  ['take a screenshot as home', { path: 'home.png' }],
  ['take a full page screenshot named "home.jpg"', { path: 'home.jpg', full: true }],
  ['take an annotated screenshot', { annotate: true }],
  ['compare the screenshot with home', { compare: 'home' }],
  ['take a screenshot as soon as it loads', undefined],
  ['compare the screenshot with the design', undefined],
])('the step %s', (words, fields) => {
  const [step] = parseStep(words);
  expect(step.kind === 'op' ? step.op : undefined).toEqual(fields && { op: 'screenshot', ...fields });
});
