import { expect, test } from 'vitest';
import { soundsBusy } from '../../src/observer/page/input/busy-words.js';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { open, act } = await useProduct();

test('words that were there before the input are no sign of work, unless they can be nothing else', () => {
  const texts = [
    'Working hours',
    'Processing fee: $2',
    'Loading dock 4',
    'Save as…',
    'Saving…',
    'Loading',
    'Please wait',
  ];
  expect(texts.filter((text) => soundsBusy(text, () => false))).toEqual(['Saving…', 'Loading', 'Please wait']);
  expect(texts.filter((text) => !soundsBusy(text, () => true))).toEqual(['Processing fee: $2']);
});

test.each(['Saving…', 'Saving your changes'])('%s is waited for, beside text that only looks busy', async (words) => {
  await open(`<p>Working hours</p><p id=out></p>
    <button onclick="out.textContent = '${words}'; setTimeout(() => { out.textContent = 'Stored'; }, 1600)">Save</button>`);
  expect((await act(click('Save'))).text).toContain('Stored');
});
