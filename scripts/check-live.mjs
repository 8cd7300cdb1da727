// Checks the configured provider against what this program expects of it. It makes about ten small requests.
import { existsSync } from 'node:fs';
import { liveVariables } from './lib/live-variables.mjs';

const env = liveVariables();
if (!env) {
  console.log('skipped: set TYPESAFE_API_KEY or OPENROUTER_API_KEY, or JEV_PROVIDER=chat, to check the live service');
  process.exit(0);
}

const { CLI } = await import('./lib/paths.mjs');
if (!existsSync(CLI)) {
  console.error('Run `npm run build` first.');
  process.exit(2);
}
const { runCli } = await import('./lib/product.mjs');
const { evaluate } = await import('./eval/evaluate.mjs');
const { TASKS } = await import('./eval/tasks.mjs');

function tell(passed, what, detail) {
  console.log(`${passed ? 'ok  ' : 'FAIL'} ${what}: ${detail}`);
  if (!passed) process.exitCode = 1;
}

const request = {
  state: { message: 'The red kettle arrived broken. Please send my money back today.' },
  questions: {
    colour: { type: 'choice', instructions: 'Which colour does `message` name?', criteria: { blue: null, red: null } },
    refund: { type: 'noul', instructions: 'Does `message` ask for a refund?' },
    mood: { type: 'score', instructions: 'How pleased is the writer?', criteria: ['Unhappy', 'Neutral', 'Delighted'] },
  },
};
const asked = await runCli(['ask', '--json'], { env, input: JSON.stringify(request), timeoutMs: 600_000 });
if (asked.status !== 0) {
  tell(false, 'request', (asked.stderr || asked.stdout).trim());
  process.exit();
}
const { model, answers, tokens, ms } = JSON.parse(asked.stdout);
tell(true, 'request', `${model} answered in ${ms} ms, for ${tokens} tokens`);
tell(answers.colour.choice === 'red', 'choice', answers.colour.choice);
tell(answers.refund.noul >= 0.7, 'noul', answers.refund.noul);
tell(answers.mood.score < 1, 'score', answers.mood.score);

const { results } = await evaluate(TASKS.slice(0, 1), { live: env });
for (const { task, passed, reply } of results) tell(passed, 'goal', passed ? task.goal : `\n${reply}`);
