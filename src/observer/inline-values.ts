// Reads the value that a line of text gives after a label, as in "Order: A-17" or "Your order is A-17."
import { escapeRegExp } from '../core/text.js';
import type { FoundText } from './scope.js';

const PHRASE_START = /(?:^|[.!?,;|·•(]\s*|\s[-–—]\s)(?:(?:your|the|my|our|this)\s+)?$/i;
const NEXT_PHRASE = /\s[|·•]\s|[,;.]\s(?=[^,;.:]{1,40}:\s)/;
const SENTENCE_END = /[.!;](?:\s|$)/;
const QUOTATION = /^["“«‘']([^"”»’']+)["”»’'](?=$|[\s.,;!])/;
/** A code or an amount with nothing that could be prose. */
const DATUM = /^(?:\p{Sc} ?|[A-Z]{3} )?\S*\d\S*(?: ?(?:\p{Sc}|%)| [A-Z]{3})?$/u;

function withoutStop(text: string): string {
  const bare = text.replace(/[.,;!]$/, '');
  return /\s/.test(bare) && !DATUM.test(bare) ? text : bare;
}

/** One reading is sure. Several are the fair ways to end the value. */
function readingsOf(rest: string, joint: string, marked: readonly string[]): { texts: string[]; isSure: boolean } {
  const [phrase = ''] = rest.split(NEXT_PHRASE);
  const [sentence = ''] = phrase.split(SENTENCE_END);
  const word = withoutStop(phrase.split(' ')[0] ?? '');
  if (/[:：=]/.test(joint)) {
    const hasOtherLabel = /\s\p{L}+:\s/u.test(phrase);
    const texts = sentence.length < phrase.length - 1 ? [sentence, phrase] : [withoutStop(phrase)];
    return hasOtherLabel ? { texts: [word, ...texts], isSure: false } : { texts, isSure: texts.length === 1 };
  }
  const setOff =
    QUOTATION.exec(rest)?.[1] ??
    marked.find((text) => rest.startsWith(text) && !/^\S*[\p{L}\p{N}]/u.test(rest.slice(text.length)));
  // Without a verb, "Order history" and "Order 3 items" only look like a label and its value.
  const isStated = joint.trim() !== '';
  if (DATUM.test(sentence)) return { texts: [sentence], isSure: true };
  if (setOff) return { texts: [setOff], isSure: isStated || DATUM.test(setOff) };
  if (isStated) return { texts: [word, sentence], isSure: word === sentence };
  return { texts: /\d/.test(word) ? [word, sentence] : [], isSure: false };
}

/** `marked` are the texts that the line's markup sets off, such as its bold words. */
export function inlineValues(line: string, label: string, marked: readonly string[] = []): FoundText[] {
  const words = escapeRegExp(label.trim()).replace(/\s+/g, '\\s+');
  const joints = '\\s*[:：=]\\s*|\\s+(?:is|was|are)(?:\\s+now)?:?\\s+|\\s+(?=\\S)|(?=\\p{Sc})';
  const pattern = new RegExp(`(?<![\\p{L}\\p{N}-])${words}(${joints})`, 'giu');
  return [...line.matchAll(pattern)].flatMap(({ 0: whole, 1: joint = '', index }) => {
    const { texts, isSure } = readingsOf(line.slice(index + whole.length), joint, marked);
    // In "Grand total: 9", "total" is only a part of the label.
    const isUnsure = !(isSure && PHRASE_START.test(line.slice(0, index))) || undefined;
    return [...new Set(texts)].filter(Boolean).map((text) => ({ text, context: line, isUnsure }));
  });
}
