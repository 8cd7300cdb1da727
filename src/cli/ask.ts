import { createReadStream } from 'node:fs';
import { text } from 'node:stream/consumers';
import { type Command, Option } from 'commander';
import { Failure, messageOf } from '../core/failure.js';
import { renderAnswers } from '../report/answers.js';
import { withApp } from './lifetime.js';

const EXAMPLES = `
Examples:
  jev-cdp-mcp ask "Is this about billing?" --state "I was charged twice"
  jev-cdp-mcp ask "Who should answer?" --option accounts --option support < ticket.txt
  jev-cdp-mcp ask --file request.json --json       the file holds {"state": …, "questions": {…}}`;
const SEE_HELP = 'See: jev-cdp-mcp ask --help';

interface AskFlags {
  state?: string;
  questions?: string;
  option?: string[];
  level?: string[];
  file?: string;
  json?: boolean;
}

async function readInput(file: string | undefined, what: string): Promise<string> {
  const input = file || !process.stdin.isTTY ? text(file ? createReadStream(file) : process.stdin) : '';
  try {
    if ((await input).trim()) return await input;
  } catch (error) {
    throw new Failure('invalid_request', `${what} cannot be read: ${messageOf(error)}`, SEE_HELP);
  }
  throw new Failure('invalid_request', `${what} is missing`, SEE_HELP);
}

function parseJson(json: string, what: string): unknown {
  try {
    return JSON.parse(json);
  } catch (error) {
    throw new Failure('invalid_request', `${what} is not JSON: ${messageOf(error)}`, SEE_HELP);
  }
}

async function requestOf(question: string | undefined, flags: AskFlags): Promise<unknown> {
  const { state, questions, option, level, file } = flags;
  if (question === undefined && questions === undefined) {
    if (state ?? option ?? level) throw new Failure('invalid_request', 'the question is missing', SEE_HELP);
    return parseJson(await readInput(file, 'the request'), 'the request');
  }
  if (question !== undefined && questions !== undefined) {
    throw new Failure('invalid_request', 'a question and --questions were both given', 'Give one of them');
  }
  const type = option ? 'choice' : level ? 'score' : 'noul';
  const single = { answer: { type, instructions: question, criteria: option ?? level } };
  return {
    questions: questions === undefined ? single : parseJson(questions, '--questions'),
    state: state ?? (await readInput(file, 'the state')),
  };
}

async function ask(question: string | undefined, flags: AskFlags): Promise<void> {
  const request = await requestOf(question, flags);
  const result = await withApp((app) => app.providers.ask(request));
  console.log(flags.json ? JSON.stringify(result, null, 2) : renderAnswers(result));
}

export function registerAsk(program: Command): void {
  const collect = (value: string, earlier: string[] = []): string[] => [...earlier, value];
  program
    .command('ask')
    .description('put your own questions to Jev')
    .argument('[question]', 'a yes-or-no question, unless it has options or levels')
    .addOption(new Option('--state <text>', 'what to judge, as text or JSON; else standard input').conflicts('file'))
    .option('--option <name>', 'an option to choose from; repeat it', collect)
    .addOption(
      new Option('--level <words>', 'a level to score by, lowest first; repeat it')
        .argParser(collect)
        .conflicts('option'),
    )
    .addOption(new Option('--questions <json>', 'several questions, by id').conflicts(['option', 'level']))
    .option('--file <path>', 'read this file in place of standard input')
    .option('--json', 'print data')
    .addHelpText('after', EXAMPLES)
    .action(ask);
}
