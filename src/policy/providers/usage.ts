import { z } from 'zod';

/** What one request cost. */
export interface Usage {
  /** As reported; 0 if the provider gave no count. */
  tokens: number;
  /** In US dollars. Absent where it is neither reported nor on a price list. */
  cost?: number;
  /** The cost was worked out from a price list. */
  estimated: boolean;
  ms: number;
}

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

export function usageIn(reply: unknown, ms: number, dollarsPerInputToken?: number): Usage {
  const usage = reported.safeParse(reply).data?.usage;
  const input = usage?.input_tokens ?? usage?.prompt_tokens ?? 0;
  const tokens = input + (usage?.output_tokens ?? usage?.completion_tokens ?? 0);
  if (usage?.cost !== undefined || dollarsPerInputToken === undefined) {
    return { tokens, cost: usage?.cost, estimated: false, ms };
  }
  return { tokens, cost: input * dollarsPerInputToken, estimated: true, ms };
}
