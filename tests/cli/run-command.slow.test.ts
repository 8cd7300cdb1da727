import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { afterAll, beforeEach, describe, expect, test } from 'vitest';
import { CLI } from '../../scripts/lib/paths.mjs';
import { productEnv, runCli } from '../../scripts/lib/product.mjs';
import { startSite } from '../../scripts/lib/site.mjs';
import { scratchFolder } from '../support/scratch.js';

const site = await startSite();
beforeEach(() => site.reset());
afterAll(() => site.close());

/** Makes the command treat its pipes as a terminal, on any system. */
const TERMINAL = { NODE_OPTIONS: '--import=data:text/javascript,process.stdin.isTTY=process.stderr.isTTY=true' };
const ORDER = site.page(`<label>Name <input id="who"></label>
  <ul>${['Early', 'Late'].map((name) => `<li>${name} <button onclick="report('${name}')">Select</button></li>`).join('')}</ul>
  <button onclick="report('paid by ' + who.value); this.after('Thank you')">Pay now</button>`);

const run = (args, options?) => runCli(['run', '--url', ORDER, ...args], options);
const steps = (...list) => list.flatMap((step) => ['--step', step]);

describe('without a terminal', () => {
  test('a task that is proved exits 0, and --json prints only its data', async () => {
    const flags = ['--value', 'name=A=da', '--confirm', 'Pay now', '--expect', 'Thank you', '--json'];
    const { status, stdout, stderr } = await run(['type {{name}} into Name, then click Pay now', ...flags]);
    expect([status, stderr, site.reports()]).toEqual([0, '', ['paid by A=da']]);
    expect(JSON.parse(stdout)).toMatchObject({ status: 'done', proof: 'verify', steps: 2, bill: { decisions: 0 } });
  });

  test('a pause exits 3, and says what the command lacked', async () => {
    const groups = ['type {{name}} into Name', 'click Pay now', 'click Select'].map((step) => ({ steps: [step] }));
    const { status, stdout } = await run(['--groups-json', JSON.stringify(groups), '--confirm', 'Delete']);
    expect([status, site.reports()]).toEqual([3, []]);
    expect(stdout.match(/^next: .*/gm)).toEqual([
      expect.stringContaining('--value "name=…"'),
      expect.stringContaining('--confirm "Pay now"'),
      expect.stringContaining('names one option'),
    ]);
    expect(stdout).not.toMatch(/resume/i);
  });

  test('a task that is not done exits 1', async () => {
    const { status, stdout } = await run(steps('set Postcode to LS1 4AP', 'click Pay now'));
    expect([status, stdout]).toEqual([1, expect.stringContaining('status: failed')]);
  });

  test('a sentence that needs a key pauses, and shows how to word steps', async () => {
    const { status, stdout } = await run(['Book', 'the', 'cheaper', 'one']);
    expect([status, stdout]).toEqual([3, expect.stringMatching(/status: needs_decision[\s\S]*--step "click/)]);
  });

  test('with no page to start on, it asks for --url', async () => {
    const { status, stdout } = await runCli(['run', 'click Select']);
    expect([status, stdout]).toEqual([1, expect.stringContaining('next: Give --url')]);
  });

  test.each([
    [['--value', 'name'], /name=text/],
    [['--groups-json', '[{'], /not JSON/],
    [['--max-rounds', '51'], /max.rounds/],
  ])('%j is wrong usage', async (args, message) => {
    const { status, stdout, stderr } = await run(args);
    expect([status, stdout, stderr]).toEqual([2, '', expect.stringMatching(message)]);
  });
});

describe('on a terminal', () => {
  const ALL = steps('type {{name}} into Name', 'click Select', 'click Pay now');

  test('each action shows as it happens, and each pause is asked', async () => {
    const { status, stdout, stderr } = await run(ALL, { env: TERMINAL, input: 'Ada\n7\n2\ny\n' });
    expect([status, site.reports()]).toEqual([0, ['Late', 'paid by Ada']]);
    expect(stderr).toMatch(
      /Text for name \(hidden\): .*TYPE .*2\. click .*@Late.*Which one.*Which one.*CLICK .*Go ahead.*CLICK /s,
    );
    expect(stdout).toContain('status: done');
  });

  test('consent that is not given leaves the run paused', async () => {
    const { status } = await run(steps('click Pay now'), { env: TERMINAL, input: '\n' });
    expect([status, site.reports()]).toEqual([3, []]);
  });

  test.runIf(process.platform === 'linux' && existsSync('/usr/bin/script'))(
    'a value is not echoed, a choice is, and Ctrl+C ends the command',
    async () => {
      const url = site.page(`<label>Kennwort <input type="password" oninput="report(value)"></label>
        ${'<p><button>Select</button></p>'.repeat(2)} <button>Pay now</button>`);
      const task = 'type {{word}} into Kennwort, then click Select, then click Pay now';
      const env = { ...productEnv(scratchFolder()), NODE: process.execPath, CLI, TASK: task, URL: url };
      const terminal = spawn('script', ['-qec', 'exec "$NODE" "$CLI" run "$TASK" --url "$URL"', '/dev/null'], { env });
      const answers = { '(hidden): ': 'canaryx\x7f\r', 'to stop] ': '\x1b[A2\r', '[y/N] ': '\x03' };
      let screen = '';
      terminal.stdout.on('data', (chunk) => {
        screen += chunk;
        const [question, keys] = Object.entries(answers).find(([end]) => screen.endsWith(end)) ?? [];
        if (!question) return;
        delete answers[question];
        terminal.stdin.write(keys);
      });
      expect([await once(terminal, 'close'), site.reports()]).toEqual([[130, null], ['canary']]);
      expect(screen).toMatch(/^(?!.*canary).*to stop\] 2/s);
    },
  );
});
