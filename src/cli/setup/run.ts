import { text } from 'node:stream/consumers';
import { CHAT_KEY, chatEndpoint } from '../../app/settings/provider-endpoints.js';
import { stateDirOf } from '../../app/settings/settings.js';
import { saveVariables } from '../../app/storage/env-file.js';
import { Failure, messageOf } from '../../core/failure.js';
import { Prompt } from '../prompt.js';

export interface SetupOptions {
  provider?: 'typesafe' | 'openrouter' | 'chat';
  baseUrl?: string;
  model?: string;
  context?: string;
  json?: boolean;
}

type Assignments = Parameters<typeof saveVariables>[1];

const KEY_VARIABLES = { typesafe: 'TYPESAFE_API_KEY', openrouter: 'OPENROUTER_API_KEY' } as const;
const LONGEST_KEY = 4_096;
const CHAT_USAGE = 'For a chat model, give --provider chat --base-url URL --model NAME';

function refuse(cause: string, next: string): never {
  throw new Failure('invalid_request', `${cause}; nothing was saved`, next);
}

function askForKey(prompt: string): Promise<string> {
  return process.stdin.isTTY ? askHidden(prompt) : text(process.stdin);
}

async function jevSettings({ provider: named, baseUrl, model, context }: SetupOptions): Promise<Assignments> {
  if (baseUrl ?? model ?? context) refuse('--base-url, --model and --context are not for Jev', CHAT_USAGE);
  const given = await askForKey(`Key for ${named ?? 'TypeSafe or OpenRouter'} (hidden): `);
  const key = readKey(given);
  if (CHAT_KEY.test(key)) refuse('that key is OpenAI’s or Anthropic’s', CHAT_USAGE);
  const isOpenRouter = key.startsWith('sk-or-') || given.includes(KEY_VARIABLES.openrouter);
  if (isOpenRouter && named === 'typesafe') refuse('that key is OpenRouter’s', 'Leave out --provider');
  const provider = isOpenRouter || named === 'openrouter' ? 'openrouter' : 'typesafe';
  return [
    ['JEV_PROVIDER', provider],
    [KEY_VARIABLES[provider], key],
  ];
}

/** What is not given is saved as blank, so that the key of an earlier model never goes to this one's address. */
async function chatSettings({ baseUrl = '', model = '', context = '' }: SetupOptions): Promise<Assignments> {
  if (!baseUrl || !model) refuse(`${baseUrl ? '--model' : '--base-url'} is missing`, CHAT_USAGE);
  if (/['"\s]/.test(baseUrl + context) || /['"\r\n]/.test(model))
    refuse('a flag has a quote or a stray space in it', CHAT_USAGE);
  const given = await askForKey('Key for that address (hidden; Enter for none): ');
  const values: Assignments = [
    ['JEV_PROVIDER', 'chat'],
    ['TEXT_MODEL_BASE_URL', baseUrl],
    ['TEXT_MODEL', model],
    ['TEXT_MODEL_CONTEXT', context],
    ['TEXT_MODEL_API_KEY', given.trim() && readKey(given)],
  ];
  try {
    chatEndpoint(Object.fromEntries(values.filter(([, value]) => value)));
  } catch (error) {
    refuse(messageOf(error), CHAT_USAGE);
  }
  return values;
}

export async function runSetup(options: SetupOptions): Promise<void> {
  const values = await (options.provider === 'chat' ? chatSettings : jevSettings)(options);
  const provider = Object.fromEntries(values).JEV_PROVIDER;
  const file = await saveVariables(stateDirOf(process.env), values);
  const overridden = values.flatMap(([name, value]) => ((process.env[name]?.trim() || value) === value ? [] : name));

  if (options.json) return console.log(JSON.stringify({ provider, file, overridden }, null, 2));
  console.log(`Saved the ${provider} ${provider === 'chat' ? 'model' : 'key'} to ${file}.`);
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
  return refuse(
    key ? 'that is not a key, which is one word of ASCII' : 'no key was given',
    'Paste the key alone at the prompt, or pipe it in',
  );
}

async function askHidden(question: string): Promise<string> {
  const prompt = new Prompt();
  return (await prompt.ask(question, { hidden: true }).finally(() => prompt.close())) ?? '';
}
