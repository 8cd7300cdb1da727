import { expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';

const { site, open, attempt, act } = await useProduct();

test.each([click('Send'), { op: 'toggle', target: 'Send' }])(
  'a $op that a cover took is not ok, though a dialog opens after it',
  async (op) => {
    await open(`<button aria-pressed="false" style="margin: ${op.op === 'click' ? 0 : 200}px" onclick="report('pressed')"
        onpointerenter="cover.hidden = false; setTimeout(() => alert('Signed out'), 900)">Send</button>
      <div id="cover" hidden style="position: fixed; inset: 0"></div>`);
    expect((await attempt(op)).codes).toEqual(['dialog_open']);
    await act({ op: 'dialog' });
    expect(site.reports()).toEqual([]);
  },
);
