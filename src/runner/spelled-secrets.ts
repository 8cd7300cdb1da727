// Finds a password or the like that a goal spells out, as in "Log in with password Tr0ub4dor3".

import { soundsSensitive } from './sensitive.js';

/** A text in quotes, digits in groups, or a word with a digit or a sign in it. A plain word may be mere prose. */
const CODE_LIKE = /["“]([^"”]+)["”]|(?<!\S)'([^']+)'|\d+(?:[ -]\d+)+|[^\s:=]*(?:[\d#$%&*+@^_]|!(?=\S))\S*/g;
const LINK = /(?:\s+(?:is|to))?[\s:=]*$/i;
const LEAD_CHARACTERS = 80;
const MOST_NAME_WORDS = 3;
/** In 'Create the API key "ci-bot"', a short text is what the key is called. */
const KEY_AND_TITLE = /(?:key|token|secret) .{1,19}$/i;

/** Each such text, with the words right before it that say what it is. */
export function spelledSecrets(sentence: string): { name: string; text: string }[] {
  return [...sentence.matchAll(CODE_LIKE)].flatMap(({ 0: whole, 1: quoted, 2: singleQuoted, index }) => {
    const words = sentence
      .slice(Math.max(0, index - LEAD_CHARACTERS), index)
      .replace(LINK, '')
      .split(/\s+/)
      .slice(-MOST_NAME_WORDS);
    const name = words
      .map((_, at) => words.slice(at))
      .findLast((last) => soundsSensitive(last.join(' ')) && !soundsSensitive(last.slice(0, -1).join(' ')));
    const text = quoted ?? singleQuoted ?? whole.replace(/[.,;]$/, '');
    if (!name || text.includes('{{') || KEY_AND_TITLE.test(`${name.at(-1)} ${text}`)) return [];
    return { name: name.join(' '), text };
  });
}
