// Steps that set up the tab's surroundings: mock, block and emulate. Their verbs also start labels and goals, such as
// "block the user", so each takes only words that can mean nothing else.
import { isJson } from '../../browser/network/mock-response.js';
import type { Phrase } from '../../observer/naming/phrase.js';
import { isDevice, isNetwork } from '../../ops/handlers/emulate.js';
import { type Op, parseOp } from '../../ops/schema.js';
import type { Step } from '../step.js';
import { type Parsed, plain } from './builders.js';

const METHOD = /^(?:GET|HEAD|POST|PUT|PATCH|DELETE|OPTIONS)(?=\s)/i;
const ANSWER = /^(?:(?:an?|status)\s+)?(\d{3})(?:$|,?\s+and\s+(?:(?:the\s+)?body\s+(?=["'{[\ue000]))?(?=\S))/i;
/** A bare host is left out, since "block spam.example" is a task in many an app. */
const PLAINLY_URL = /^(?:\/|https?:\/\/|localhost[:/]|\{\{[^{}]+\}\}\/)|\*/i;
const SCHEME = /^(dark|light)(?:\s+(?:mode|theme|colou?r\s+scheme))?$/i;
const SIZE = /^\d+\s*[x×]\s*\d+$/i;

function requestsOf(phrase: Phrase, shape: RegExp): { url: string; method?: string } | undefined {
  const method = METHOD.exec(phrase.outline)?.[0].toUpperCase();
  const glob = phrase.trim(METHOD);
  const isAddress = !/\s/.test(glob.text) && shape.test(glob.text) && !/^[^/]*@/.test(glob.text);
  return isAddress ? { url: glob.text, ...(method && { method }) } : undefined;
}

export function parseMock(phrase: Phrase): Parsed {
  const [[glob, answer] = []] = phrase.splits('with|to\\s+return');
  const requests = glob && requestsOf(glob, /[/*.]|^\{\{/);
  const [lead = '', status] = ANSWER.exec(answer?.outline ?? '') ?? [];
  if (!requests || !answer) return undefined;
  if (!status)
    return /^[[{]/.test(answer.text) && isJson(answer.text)
      ? plain({ op: 'mock', ...requests, status: 200, body: answer.text })
      : undefined;
  const body = answer.slice(lead.length).text;
  return plain(parseOp({ op: 'mock', ...requests, status, ...(body && { body }) }, 'the step'));
}

export function parseBlock(phrase: Phrase): Parsed {
  const requests = requestsOf(phrase, PLAINLY_URL);
  return requests && plain({ op: 'mock', ...requests, abort: true });
}

export function parseEmulate(phrase: Phrase): Parsed {
  const { text } = phrase.trim(/^(?:an?|the)\s+/i);
  if (SIZE.test(text)) return plain({ op: 'emulate', viewport: text });
  const scheme = SCHEME.exec(text)?.[1]?.toLowerCase();
  if (scheme === 'dark' || scheme === 'light') return plain({ op: 'emulate', color_scheme: scheme });
  const network = text.replace(/\s+(?:mode|network|connection)$/i, '');
  if (isNetwork(network) || /^online$/i.test(network)) return plain({ op: 'emulate', network });
  return isDevice(text) || /^\{\{[^{}]+\}\}$/.test(text) ? plain({ op: 'emulate', device: text }) : undefined;
}

/** Such a body, unlike JSON, does not show where it ends. */
export function hasPlainBody(op: Op): boolean {
  return op.op === 'mock' && op.body !== undefined && !isJson(op.body);
}

/** Whether a mock's clause was cut inside its JSON body, or before a body that `mayFollow` its "and". */
export function isCutInBody(step: Step | undefined, joint: string, rest: Phrase, mayFollow: boolean): boolean {
  if (step?.kind !== 'op' || step.op.op !== 'mock' || !step.op.status) return false;
  const { body } = step.op;
  if (body === undefined) return mayFollow && joint.trim() === 'and';
  return /^[[{](?!\{)/.test(body) && !isJson(body) && /[\]}]/.test(rest.raw);
}

/** Such a step at the head of a run comes before the run's `url` is loaded, since pages read these as they load. */
export function isSetUp(step: Step): boolean {
  const op = step.kind === 'op' || step.kind === 'recorded' ? step.op : undefined;
  // A run may go offline as its first step, on a page that has loaded.
  return (
    op?.op === 'mock' || (op?.op === 'emulate' && Boolean(op.device ?? op.viewport ?? op.color_scheme) && !op.network)
  );
}
