import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, describe, expect, it } from 'vitest';
import { startCheckIn } from '../../scripts/lib/check-in.mjs';
import { pick, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { runCli } from '../../scripts/lib/product.mjs';

const [job, jev] = await Promise.all([startCheckIn(), startJevDouble()]);
afterAll(() => Promise.all([job.close(), jev.close()]));

const file = join(job.stateDir, 'macros', 'check-in.json');
const cli = (...args: string[]) => runCli(args, { stateDir: job.stateDir, env: jev.env });

// Each command is a process of its own, and each case goes on from the one before.
describe('the daily job', () => {
  it('has nothing to replay at first', async () => {
    const { status, stderr } = await job.run(['Collect the daily reward', '--replay-only'], jev.env);
    expect([status, jev.requests.length]).toEqual([2, 0]);
    expect(stderr).toContain('there is no macro "check-in"');
  });

  it('learns, replays the next day with no decision, and then does nothing', async () => {
    const run = () => job.run(['Collect the daily reward'], jev.env);
    jev.script(pick('Rewards'), pick('Check in ('));
    expect((await run()).stdout).toMatch(/^turbo: 2 decisions[\s\S]*^macro: learned "check-in" \(2 steps\)/m);
    const learned = readFileSync(file, 'utf8');

    job.nextDay();
    expect((await run()).stdout).toMatch(/^steps: 2\nturbo: 0 decisions[\s\S]*^verified: PASS[\s\S]*^macro: replayed/m);
    const later = await cli('macro', 'run', 'check-in', '--skip-if-done', '--json');
    expect(JSON.parse(later.stdout)).toMatchObject({ status: 'done', proof: 'already', steps: 0 });
    expect([later.status, jev.requests.length, readFileSync(file, 'utf8')]).toEqual([0, 2, learned]);
  });

  it('asks no model under --replay-only, though it has a key and a step no longer matches', async () => {
    const stale = readFileSync(file, 'utf8').replace(/"name": "Check in [^"]*"/, '"name": "Check in twice"');
    writeFileSync(file, stale);
    job.nextDay();
    const { status, stdout } = await job.run(['--replay-only'], jev.env);
    expect(stdout).toMatch(/^ {2}1\. click .*Check in \([\s\S]*stopped at step 2 of 2/m);
    expect([status, jev.requests.length, readFileSync(file, 'utf8')]).toEqual([3, 2, stale]);
  });

  it('is listed beside a broken file, shown and deleted', async () => {
    writeFileSync(join(job.stateDir, 'macros', 'cut.json'), '{"version": 1,');
    const [list, shown] = await Promise.all([cli('macro', 'list'), cli('macro', 'show', 'check-in')]);
    expect(list.stdout).toMatch(/^check-in — 2 steps.*\n! .*cut\.json .*not JSON/m);
    expect(shown.stdout).toMatch(/^goal: Collect the daily reward$[\s\S]*^ {2}1\. click "Rewards/m);
    expect((await cli('macro', 'delete', 'check-in')).status).toBe(0);
    expect(existsSync(file)).toBe(false);
  });
});
