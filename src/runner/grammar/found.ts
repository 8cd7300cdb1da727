// The steps that use what a task finds: `read <thing> as <name>` and `for each row …`.
import type { Phrase } from '../../observer/naming/phrase.js';
import { ARTICLE } from '../../observer/naming/queries.js';
import { placeholdersIn } from '../values.js';
import type { Parsed } from './builders.js';

const NAME = /^[\p{L}_][\p{L}\p{N}\p{M}_.-]*(?: [\p{L}\p{N}\p{M}_.-]+){0,2}$/u;
/** In "read the page as text" and "read it as a guest", "as" leads no name. */
const NO_NAME = /^(?:an?|the|it|well|is|shown)(?: |$)/i;
const FORMAT = /^(?:(?:plain )?text|markdown|html|json|csv)$/i;
const WHOLE = /\b(?:page|article|table|document|pdf)$/i;

export function parseKeep(rest: Phrase): Parsed {
  const [thing, named] = rest.splits('as').at(-1) ?? [];
  if (!thing?.raw || !named) return undefined;
  const braced = /^\{\{[^{}]*\}\}$/.test(named.text) ? placeholdersIn(named.text)[0] : undefined;
  const name = braced ?? named.text;
  const words = thing.trim(ARTICLE).text;
  if (!braced && (!NAME.test(name) || NO_NAME.test(name) || (FORMAT.test(name) && WHOLE.test(words)))) return undefined;
  const isPlain = !braced && !named.isQuoted && !thing.trim(ARTICLE).isQuoted;
  return { kind: 'keep', words, name, literal: isPlain ? rest.trim(ARTICLE).text : undefined };
}

export const EACH_ROW = /^for\s+(?:each|every)\s+row(?=[\s,:])/i;
const HEAD = /^(?:(?:in|of)\s+(.+?)\s*)??(?:\b(?:with|that\s+(?:has|shows)|containing)\s+(.+))?$/di;
const LIST_NOUN = /^(?:table|list|grid)(?:\s+of\s+(?:the\s+)?|$)|\s+(?:table|list|grid)$/i;

/** Cuts `for each row [of <list>] [with <words>], <steps>` into its parts. */
export function cutEachRow(phrase: Phrase): { list?: string; having?: string; body: Phrase } | undefined {
  const [opening] = EACH_ROW.exec(phrase.outline) ?? [];
  if (!opening) return undefined;
  const rest = phrase.slice(opening.length);
  const end = /,(?!\d)/.exec(rest.outline) ?? /:(?=\s)/.exec(rest.outline);
  const head = rest.slice(0, end?.index);
  const places = end ? HEAD.exec(head.outline)?.indices : undefined;
  const body = rest.slice((end?.index ?? 0) + 1);
  if (!places || !body.raw) return undefined;
  const [list, having] = [places[1], places[2]].map((place) => place && head.slice(...place));
  return { list: list?.trim(ARTICLE).text.replace(LIST_NOUN, '') || undefined, having: having?.text, body };
}
