import * as z from 'zod';
import type { Charge } from '../../runner/decider.js';

export type Usage = Pick<Charge, 'tokens' | 'dollars' | 'estimated'>;

const amount = z.number().nonnegative().optional().catch(undefined);

/** Jev's names for the counts, and those of chat completions. A malformed figure counts as unreported. */
const reported = z.object({
  usage: z.object({
    input_tokens: amount,
    output_tokens: amount,
    prompt_tokens: amount,
    completion_tokens: amount,
    cost: amount,
  }),
});

export function addUsage(one: Usage, other: Usage): Usage {
  const isPriced = one.dollars !== undefined || other.dollars !== undefined;
  return {
    tokens: one.tokens + other.tokens,
    dollars: isPriced ? (one.dollars ?? 0) + (other.dollars ?? 0) : undefined,
    estimated: one.estimated || other.estimated,
  };
}

export function usageIn(reply: unknown, dollarsPerInputToken?: number): Usage {
  const usage = reported.safeParse(reply).data?.usage;
  const input = usage?.input_tokens ?? usage?.prompt_tokens ?? 0;
  const tokens = input + (usage?.output_tokens ?? usage?.completion_tokens ?? 0);
  if (usage?.cost !== undefined || dollarsPerInputToken === undefined) {
    return { tokens, dollars: usage?.cost };
  }
  return { tokens, dollars: input * dollarsPerInputToken, estimated: true };
}
