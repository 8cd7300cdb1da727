import { hasFailed } from '../../browser/devtools/network-log.js';
import type { Tab } from '../../browser/tab.js';
import type { OpContext } from '../op-context.js';
import { redact } from '../redact.js';
import { describeMessage, isError } from './console.js';
import { describeRequest } from './network.js';

const PROBLEMS_TOLD = 3;

/** Starts listening. The function that it returns tells the errors and failed requests since. */
export function watchForProblems(earlier: Tab | undefined): (tab: Tab | undefined) => string[] {
  const since = { messages: earlier?.devtools.console.count ?? 0, requests: earlier?.devtools.network.count ?? 0 };
  return (tab) => {
    if (!tab) return [];
    const { console, network } = tab.devtools;
    const start = tab === earlier ? since : { messages: 0, requests: 0 };
    const errors = console.messages.filter(
      (message) => message.number > start.messages && isError(message) && !message.isNetwork,
    );
    const failures = network.requests.filter((entry) => entry.number > start.requests && hasFailed(entry));
    return [
      ...errors.slice(0, PROBLEMS_TOLD).map((message) => `console ${describeMessage(tab, message)}`),
      ...failures.slice(0, PROBLEMS_TOLD).map((entry) => `failed request ${describeRequest(tab, entry)}`),
    ];
  };
}

/** The op's own result stands even if the page cannot be asked to mask the problems; they are then left out. */
export async function redactProblems(ctx: OpContext, problems: string[]): Promise<string[] | undefined> {
  return problems.length ? redact(ctx, problems).catch(() => undefined) : undefined;
}
