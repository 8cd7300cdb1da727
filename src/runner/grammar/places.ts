import type { Phrase } from '../../observer/naming/phrase.js';
import { ARTICLE, ordinalOf, queriesOf } from '../../observer/naming/queries.js';
import { type Parsed, plain } from './builders.js';

// Steps that lead somewhere: to an address, a page or a result.

const ADDRESS =
  /^(?:(?:https?|file|about|data|chrome|javascript|view-source):\S|(?:\{\{[^{}]+\}\}[/?#]|\.{0,2}\/|\[[\da-f:]+\]|localhost\b)\S*$|(?:[\p{L}\p{N}-]+\.)+[\p{L}\p{N}-]{2,}(?:[:/?#]\S*)?$|[\d.]{7,}(?:[:/?#]\S*)?$|[\w-]+:\d+(?:\/\S*)?$)/iu;
/** After "open", a name such as "notes.md" is more likely a file in a list than a site. */
export const FILE_NAME =
  /^(?!www\.)[^/:]+\.(?!(?:com|org|net|edu|gov|io|dev|app|ai|co|uk|de|fr|test|localhost)$)[a-z]\w*$/i;
const PAGINATION = /^(?:the\s+)?(?:(next|previous|last)\s+page|page\s+(\d+))(?:\s+of\s+(?:the\s+)?results)?$/i;
const SEARCH_BOX = /\s(?:in|into|using|with|on)\s+(?:the\s+)?(?:search(?:\s+(?:box|bar|field))?|(?:this\s+)?site)$/i;

/** "go to the next page" is a plain click and not `open_page`, because the page that opens is not titled "next". */
function pagination(phrase: Phrase): Parsed {
  const [, way, number] = PAGINATION.exec(phrase.outline) ?? [];
  const labels = way
    ? [`${way} page`, way, `go to ${way} page`]
    : number
      ? [`page ${number}`, `go to page ${number}`, number]
      : [];
  const queries = labels.map((label) => ({ label, roles: ['link', 'button', 'clickable'] as const }));
  return queries.length ? { kind: 'op', op: { op: 'click' }, target: { queries } } : undefined;
}

export function parsePlace(phrase: Phrase): Parsed {
  const address = phrase.trim(/^(?:the\s+)?(?:url|address|site|website|page)\s+/i);
  if (ADDRESS.test(address.text) || address.has(/^\ue001+$/)) return plain({ op: 'nav', url: address.text });
  const named = phrase.without(/\s(?:page|screen)$/i);
  const queries = named && [...queriesOf(named), ...queriesOf(phrase)];
  return pagination(phrase) ?? (queries && { kind: 'open_page', target: { queries } });
}

export function parseResult(phrase: Phrase): Parsed {
  const words =
    phrase.without(/\s(?:search\s+)?result$/i) ??
    phrase.without(/^(?:the\s+)?(?:search\s+)?result\s+(?:(?:for|named|called|titled)\s+)?/i);
  if (!words) return undefined;
  const ordinal = ordinalOf(words.trim(ARTICLE));
  const queries = ordinal && !ordinal.rest ? [{ label: '', nth: ordinal.nth }] : queriesOf(words);
  return { kind: 'open_result', target: { queries } };
}

/**
 * `the docs for "cats"` and `"cats" on Example` search for the quotation. Without quotes, a leading "the" is dropped,
 * but "The" is kept, as in "The Hobbit".
 */
export function parseSearch(phrase: Phrase): Parsed {
  const words = phrase.trim(SEARCH_BOX);
  const quotation = words
    .trim(/^(?:[^\ue000]{1,40}\sfor\s+)?(?:the\s+(?:\w+\s+)?)?(?=\ue000)/i)
    .trim(/(?<=\ue000)\s+(?:on|in)\s[^\ue000]+$/i);
  return { kind: 'search', words: (quotation.isQuoted ? quotation : words.trim(/^the\s+/)).text };
}
