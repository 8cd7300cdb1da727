// Usage: npm run example:check-in
// Runs one command three times: it learns, replays on the next day, and then finds nothing to do.
import { startCheckIn } from './lib/check-in.mjs';

const TASK = ['--step', 'click Rewards', '--step', 'click Check in'];
const job = await startCheckIn();

async function show(occasion) {
  const { args, stdout, stderr, status } = await job.run(TASK);
  const command = args.map((arg) => (arg.includes(' ') ? `'${arg}'` : arg)).join(' ');
  console.log(`# ${occasion}\n$ jev-cdp-mcp ${command}\n${stdout}${stderr}`);
  if (status !== 0) process.exitCode = 1;
}

try {
  await show('The first day: there is no macro yet, so the path is learned');
  job.nextDay();
  await show('The next day: the labels have another date and count, and the macro is replayed');
  await show('Later that day: the page already shows it');
} finally {
  await job.close();
}
