import { expect, test } from 'vitest';
import { checkOrders } from '../../scripts/bench/collect.mjs';
import { timeTask } from '../../scripts/bench/real-tasks.mjs';
import { wizardJob } from '../../scripts/bench/wizard.mjs';

const ORDERS = ['Order 1,Lisbon,0', 'Order 2,Nairobi,79.19', 'Order 3,Osaka,158.38'];
const csvOf = (lines) => `\uFEFFOrder,City,Amount\r\n${lines.join('\r\n')}\r\n`;

test('collected rows count only when each is there once, in order, with its own cells', () => {
  const [first, second, third] = ORDERS;
  checkOrders(csvOf(ORDERS), 3);
  for (const lines of [
    [first, second],
    [first, second, second],
    [first, third, second],
    [first, second, 'Order 3,Osaka,'],
  ]) {
    expect(() => checkOrders(csvOf(lines), 3)).toThrow();
  }
});

test('the wizard counts only when its server stored every answer, once', () => {
  const answers = {
    name: 'Ada Lovelace 7',
    email: 'ada7@example.com',
    company: 'Analytical Engines',
    slug: 'engines-7',
    size: 'Medium',
    street: '12 Mill Lane',
    city: 'Leeds',
    vat: 'GB123456789',
    tips: true,
  };
  const checkAfter = (stored) => {
    const workspaces = [];
    const { check } = wizardJob({ url: '', workspaces }, 7);
    workspaces.push(...stored);
    return check;
  };
  checkAfter([answers])();
  for (const stored of [[], [answers, answers], [{ ...answers, vat: undefined }]]) expect(checkAfter(stored)).toThrow();
});

test('a real task counts only when the trial itself changed the store', async () => {
  const store = { isSaved: true };
  const suite = { tasks: [{ name: 'save', path: '/', proof: 'Saved', holds: () => store.isSaved }] };
  const saving = { perform: () => Object.assign(store, { isSaved: true }) };
  const clear = () => Object.assign(store, { isSaved: false });
  const play = (player, undo) => timeTask(player, { app: {}, suite, plan: { task: 'save', route: () => [], undo } });
  await expect(play(saving, () => {})).rejects.toThrow('before the task');
  await expect(play({ perform() {} }, clear)).rejects.toThrow('the store disagrees');
  await expect(play(saving, clear)).resolves.toBeTypeOf('number');
});
