// Names that are no labels: a selector, such as `css=.toolbar > .bold` or `testid=save`, and a ref.

const SELECTOR = /^(css|testid)=(.+)$/is;
export const TEST_ID_ATTRIBUTES = ['data-testid', 'data-test-id', 'data-test', 'data-cy', 'data-qa'];

export function isRef(words: string): boolean {
  return /^e\d+$/.test(words);
}

/** The CSS selector that the words give, if they give one. */
export function selectorIn(words: string): string | undefined {
  const [, engine, given] = SELECTOR.exec(words.trim()) ?? [];
  const text = given?.trim().replace(/^(["'])(.*)\1$/s, '$2');
  if (text === undefined || engine?.toLowerCase() === 'css') return text;
  const quoted = text.replace(/["\\]/g, '\\$&');
  return TEST_ID_ATTRIBUTES.map((name) => `[${name}="${quoted}"]`).join();
}
