/** Budgets in estimated tokens. The API accepts 32,000 for the state plus any one question, and 64,000 in all. */
export const TOKEN_BUDGETS = {
  /** The options of a request's main choice. */
  mainChoice: 14_000,
  /** The options of each other choice. */
  sideChoice: 2_500,
  /** The questions of one request, when many are shared out over several. */
  questions: 40_000,
  /** The questions about what to type, which are sent in the same request as a decision. */
  fieldTexts: 8_000,
  /** The spans of the goal that may go with a decision. If there are more, the text gets a request of its own. */
  spans: 300,
} as const;

/** What the parts of a request's `state` may take. */
export interface StateBudget {
  /** The text at the top of the view. */
  leadingText: number;
  /** Text further on that shares words with the goal. */
  relatedText: number;
  fields: number;
  controls: number;
}

export const STATE_BUDGETS = {
  /** For choosing the next action, where the options describe the page too. */
  brief: { leadingText: 130, relatedText: 60, fields: 120, controls: 60 },
  /** For judging or reading the page. */
  full: { leadingText: 500, relatedText: 250, fields: 400, controls: 150 },
} satisfies Record<string, StateBudget>;

/** What one operation's targets may take in a decision's first request. See `shortlist`. */
export interface TargetBudget {
  usual: number;
  most: number;
}

export const TARGET_BUDGETS = {
  click: { usual: 450, most: 800 },
  field: { usual: 150, most: 300 },
  other: { usual: 100, most: 200 },
} satisfies Record<string, TargetBudget>;

/** There is no public tokenizer. This errs high: a digit or a character outside ASCII counts as a whole token. */
export function estimateTokens(text: string): number {
  const cheap = text.replace(/[^ -/:-~]/g, '').length;
  return text.length - cheap + cheap / 3.7;
}

/** The leading items whose texts fit the budget. */
export function takeWithin<Item>(items: Iterable<Item>, budget: number, textOf: (item: Item) => string): Item[] {
  const taken: Item[] = [];
  let left = budget;
  for (const item of items) {
    left -= estimateTokens(textOf(item));
    if (left < 0) break;
    taken.push(item);
  }
  return taken;
}

/** The items in order, cut into groups that each hold at most `most` items and fit the budget. */
export function runsWithin<Item>(
  items: readonly Item[],
  most: number,
  budget: number,
  textOf: (item: Item) => string,
): Item[][] {
  const runs: Item[][] = [];
  for (let at = 0; at < items.length; ) {
    const count = Math.max(1, takeWithin(items.slice(at, at + most), budget, textOf).length);
    runs.push(items.slice(at, at + count));
    at += count;
  }
  return runs;
}
