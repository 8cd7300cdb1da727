// What a free goal asks for beside acting on the page: the console, the network, a screenshot or emulation.

import { hasWords } from '../observer/wording.js';
import { DEVICE_NAMES } from '../ops/handlers/emulate.js';
import type { Op, OpName } from '../ops/schema.js';
import type { PastAction } from './decider.js';

export const ASKED_OPS: readonly OpName[] = ['inspect', 'screenshot', 'emulate'];

export interface AskedOp {
  name: string;
  summary: string;
  op: Op;
  /** The words leave no doubt, so the goal is not reached without it. */
  isOwed: boolean;
}

const LOOKING = '\\b(?:check|read|inspect|look at|report|list|show me|tell me|any)\\b[^.;]{0,30}';
const NEGATED = /\b(?:not|no|never|without|don['’]t) (?:\w+ ){0,2}(?:screen ?shot|console|network)/i;
const EMULATING =
  /\b(?:emulat|simulat|resiz|viewport|responsive)|\b(?:on|as|for|in) (?:an? )?(?:iphone|ipad|pixel|galaxy|android|mobile|phone|tablet)\b/i;

function readings(goal: string): AskedOp[] {
  const full = /\b(?:full|whole|entire)[ -](?:page|screen)/i.test(goal);
  const all: [mention: RegExp, demand: RegExp, asked: Omit<AskedOp, 'isOwed'>][] = [
    [
      /\bconsole\b|\b(?:javascript|js) errors?\b/i,
      new RegExp(
        `${LOOKING}\\b(?:(?:the|browser) console\\b|(?:console|javascript|js) (?:error|warning|message|log))`,
        'i',
      ),
      { name: 'READ_CONSOLE', summary: 'Read the browser console', op: { op: 'inspect', what: 'console' } },
    ],
    [
      /\bnetwork\b|\b(?:xhr|api calls?|(?:failed|http|api) requests?)\b/i,
      new RegExp(`${LOOKING}\\b(?:network (?:request|call|traffic|log|error)|failed request|api call)`, 'i'),
      { name: 'READ_NETWORK', summary: 'List the network requests', op: { op: 'inspect', what: 'network' } },
    ],
    [
      /\bscreen ?(?:shot|capture)/i,
      /\b(?:take|taking|capture|grab|(?:show|give|get) me) (?:[\w-]+ ){0,3}screen ?shot|(?:^|\band |\bthen |, )screenshot\b/i,
      { name: 'SCREENSHOT', summary: 'Take a screenshot', op: { op: 'screenshot', ...(full && { full }) } },
    ],
  ];
  return all.flatMap(([mention, demand, asked]) =>
    mention.test(goal) ? { ...asked, isOwed: demand.test(goal) && !NEGATED.test(goal) } : [],
  );
}

function emulations(goal: string): AskedOp[] {
  const devices = EMULATING.test(goal) ? DEVICE_NAMES.filter((name) => hasWords(goal, name)) : [];
  // "iPhone 15" also has the words of "iPhone".
  const named = devices.filter((name) => !devices.some((other) => other !== name && hasWords(other, name)));
  const sizes = [...goal.matchAll(/\b(\d{3,4}) ?[x×] ?(\d{3,4})\b/g)].map(([, width, height]) => `${width}x${height}`);
  const schemes = (['dark', 'light'] as const).filter((scheme) =>
    new RegExp(`\\b${scheme} (?:mode|colou?r scheme)`, 'i').test(goal),
  );
  const networks = goal.match(/\b(?:offline|(?:slow |fast )?[34]G)\b/gi) ?? [];
  const settings: [string, Op][] = [
    ...named.map((device): [string, Op] => [`the device ${device}`, { op: 'emulate', device }]),
    ...sizes.map((viewport): [string, Op] => [`a window of ${viewport}`, { op: 'emulate', viewport }]),
    ...schemes.map((scheme): [string, Op] => [`a system in ${scheme} mode`, { op: 'emulate', color_scheme: scheme }]),
    ...networks.map((network): [string, Op] => [`the network as ${network}`, { op: 'emulate', network }]),
  ];
  return settings.map(([what, op], at) => ({
    name: at ? `EMULATE_${at + 1}` : 'EMULATE',
    summary: `Make the browser emulate ${what}`,
    op,
    isOwed: false,
  }));
}

const hasDone = (history: readonly PastAction[], op: Op): boolean =>
  history.some(({ action }) => JSON.stringify(action.op) === JSON.stringify(op));

/** What the goal mentions and is still to do. A log or a screenshot is of use again once the run has acted. */
export function askedOps(goal: string, history: readonly PastAction[]): AskedOp[] {
  const lastChange = history.findLastIndex(({ action: { op } }) => op.op !== 'inspect' && op.op !== 'screenshot');
  return [
    ...readings(goal).filter(({ op }) => !hasDone(history.slice(lastChange + 1), op)),
    ...emulations(goal).filter(({ op }) => !hasDone(history, op)),
  ];
}

/** The ops that the goal plainly asks for, and that `history` lacks. */
export function owedOps(goal: string, history: readonly PastAction[]): Op[] {
  return readings(goal).flatMap(({ op, isOwed }) => (isOwed && !hasDone(history, op) ? op : []));
}
