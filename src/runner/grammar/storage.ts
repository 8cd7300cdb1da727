// The steps that save, load and clear a sign-in. Each needs words that no page's own "storage" is likely to have.
import type { Phrase } from '../../observer/naming/phrase.js';
import { type Parsed, plain } from './builders.js';

const OF_BROWSER = "(?:browser(?:['’]s)?\\s+storage|storage\\s+state|cookies\\s+and\\s+storage)";
const ONE_NAME = /^\S+$/;

export const CLEAR_STORAGE = `clear\\s+(?:the\\s+)?${OF_BROWSER}`;
export const SAVE_STORAGE = `save\\s+(?:the\\s+)?(?:${OF_BROWSER}\\s+(?:as|to|in)|storage\\s+(?:as|to(?=.*\\.json$)))`;
export const LOAD_STORAGE = `load\\s+(?:the\\s+)?(?:${OF_BROWSER}(?:\\s+from)?|storage\\s+from)`;

export function parseStorage(action: 'save' | 'load'): (rest: Phrase) => Parsed {
  return (rest) => (rest.has(ONE_NAME) ? plain({ op: 'storage', action, path: rest.text }) : undefined);
}
