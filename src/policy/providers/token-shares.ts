// Turns the log probabilities of a reply's tokens into probabilities of the options that it picked among.

export interface ReplyToken {
  text: string;
  /** Where it starts in the reply's text. */
  at: number;
  probability: number;
  /** The likeliest other tokens in its place. */
  others: { text: string; probability: number }[];
}

/** The options that an answer may be, given how it starts. */
function optionsStartedBy(start: string, names: readonly string[]): string[] {
  const [, word = '', after] = /^(\w*)(.*)/s.exec(start.toLowerCase()) ?? [];
  return names.filter((name) => (after ? name.toLowerCase() === word : word && name.toLowerCase().startsWith(word)));
}

/**
 * The probability of each option, with `pick` first, whose name starts at `at`. A name may take several tokens, and the
 * token after it counts too, since `e1` could have gone on to `e12`. Undefined if the tokens show no alternative at
 * all, as when a server reports them after sampling.
 */
export function sharesFromTokens(
  tokens: readonly ReplyToken[],
  at: number,
  pick: string,
  names: readonly string[],
): Map<string, number> | undefined {
  const end = at + pick.length;
  const own = tokens.filter((token) => token.at + token.text.length > at && token.at <= end);
  if (!own.some(({ others }) => others.length)) return undefined;
  const shares = new Map([[pick, 0]]);
  const add = (name: string, share: number): unknown => shares.set(name, (shares.get(name) ?? 0) + share);
  let reached = 1;
  for (const token of own) {
    const written = pick.slice(0, Math.max(0, token.at - at));
    for (const { text, probability } of token.others) {
      const share = reached * probability;
      const meant = optionsStartedBy((written + text).replace(/^\W+/, ''), names);
      // An "or" would have named a runner-up.
      if (/^\s+or\b/.test(text) || (meant.includes(pick) && meant.length > 1 && written + text !== pick)) continue;
      if (meant.includes(pick)) add(pick, share);
      else for (const name of meant) add(name, share / meant.length);
      // One of several options may hold all of this share, so the pick's lead is cut by it.
      if (!meant.includes(pick) && meant.length > 1) add(pick, -share);
    }
    reached *= token.probability;
  }
  add(pick, reached);
  return new Map([...shares].map(([name, share]) => [name, Math.min(1, Math.max(share, Number.EPSILON))]));
}
