import { text } from 'node:stream/consumers';
import { stateDirOf } from '../../app/settings/settings.js';
import { saveVariables } from '../../app/storage/env-file.js';
import { Failure } from '../../core/failure.js';
import { Prompt } from '../prompt.js';

export interface SetupOptions {
  provider?: 'typesafe' | 'openrouter';
  json?: boolean;
}

const KEY_VARIABLES = { typesafe: 'TYPESAFE_API_KEY', openrouter: 'OPENROUTER_API_KEY' } as const;
const LONGEST_KEY = 4_096;

export async function runSetup(options: SetupOptions): Promise<void> {
  const prompt = `Key for ${options.provider ?? 'TypeSafe or OpenRouter'} (hidden): `;
  const given = process.stdin.isTTY ? await askHidden(prompt) : await text(process.stdin);
  const key = readKey(given);
  const isOpenRouter = key.startsWith('sk-or-') || given.includes(KEY_VARIABLES.openrouter);
  const provider = options.provider ?? (isOpenRouter ? 'openrouter' : 'typesafe');
  if (isOpenRouter && provider !== 'openrouter') {
    throw new Failure('invalid_request', 'that key is OpenRouter’s; nothing was saved', 'Leave out --provider');
  }
  const values: Parameters<typeof saveVariables>[1] = [
    ['JEV_PROVIDER', provider],
    [KEY_VARIABLES[provider], key],
  ];
  const file = await saveVariables(stateDirOf(process.env), values);
  const overridden = values.flatMap(([name, value]) => ((process.env[name]?.trim() || value) === value ? [] : name));

  if (options.json) return console.log(JSON.stringify({ provider, file, overridden }, null, 2));
  console.log(`Saved the ${provider} key to ${file}.`);
  for (const name of overridden) console.log(`${name} is also set in the environment, which outranks that file.`);
  console.log('Restart your MCP client to use it. `jev-cdp-mcp doctor --live` tries it with one question.');
}

/** Takes a key as it is pasted: bare, in quotes, or as a whole line of a shell script. */
function readKey(given: string): string {
  const key = given
    .trim()
    .replace(/^(?:export\s+)?[A-Z]+_API_KEY\s*=\s*/, '')
    .replace(/^(["'])(.*)\1$/, '$2');
  if (/^[!#-&(-~]+$/.test(key) && key.length <= LONGEST_KEY) return key;
  throw new Failure(
    'invalid_request',
    `${key ? 'that is not a key, which is one word of ASCII' : 'no key was given'}; nothing was saved`,
    'Paste the key alone at the prompt, or pipe it in',
  );
}

async function askHidden(question: string): Promise<string> {
  const prompt = new Prompt();
  return (await prompt.ask(question, { hidden: true }).finally(() => prompt.close())) ?? '';
}
