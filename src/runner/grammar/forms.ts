// The forms of a step: each phrase or verb that the grammar knows, with the function that parses the words after it.

import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import { Phrase } from '../../observer/naming/phrase.js';
import { ARTICLE, queriesOf } from '../../observer/naming/queries.js';
import { type Op, parseOp } from '../../ops/schema.js';
import type { Step } from '../step.js';
import { loosely, type Parsed, plain, targeted } from './builders.js';
import { parseCollect } from './collecting.js';
import { choose, parseToggle, parseUpload, setting, typing, valueThenField, writing } from './fields.js';
import { parseKeep } from './found.js';
import { FILE_NAME, parsePlace, parseResult, parseSearch } from './places.js';
import { parseAtPoint, parseDrag, parseHold, parsePath } from './presses.js';
import { parseBlock, parseEmulate, parseMock } from './set-up.js';
import { CLEAR_STORAGE, LOAD_STORAGE, parseStorage, SAVE_STORAGE } from './storage.js';
import { expectation, parseScroll, parseWait } from './waits.js';

const KEY =
  /^(?:(?:ctrl|control|alt|option|shift|meta|cmd|command|super|mod)\s*[+-]\s*)*(?:enter|return|tab|esc(?:ape)?|space(?: ?bar)?|backspace|delete|del|insert|home|end|page ?(?:up|down)|(?:arrow ?)?(?:up|down|left|right)(?: arrow)?|f\d{1,2}|\S)$/iu;
const CHECKABLE = { roles: CHECKABLE_ROLES };
const THE_DIALOG = '(?:the\\s+)?(?:(?:confirm|confirmation|alert|prompt)(?:\\s+(?:dialog|box))?|dialog|modal|pop-?up)';
const THE_FORM = '(?:(?:the|this)\\s+(?:[\\w-]+\\s+){0,2})?form';
const THE_NOTICE = '(?:cookies?|(?:cookie\\s+)?consent)\\s+(?:banner|notice|bar|dialog|pop-?up|prompt)';
const THE_COOKIES = `(?:all\\s+)?(?:the\\s+)?(?:(?:optional|non-?essential)\\s+)?(?:cookies|${THE_NOTICE})`;
/** A search of the web is not for the site's own box. */
const THE_WEB = /^(?:(?:on\s+)?the\s+(?:web|internet)|online)\s+for\s|\son\s+the\s+(?:web|internet)$/i;
const BEST_MATCHING = /^(?:the\s+)?(?:best|closest)[ -]match(?:ing)?\s+/i;
const INTO_VIEW = /\sinto\s+view$/i;
const INSPECTED = /^(?:page(?:['’]s)?\s+)?(console|network|requests|accessibility|performance|lighthouse)(?:\s+\w+)?$/i;

function press(phrase: Phrase): Parsed {
  const [[before, field] = []] = phrase.splits('in|on');
  const key = (before ?? phrase).trim(ARTICLE).trim(/\skey$/i).text;
  if (!KEY.test(key)) return targeted({ op: 'click' }, phrase);
  const name = key
    .replace(/\s+(?=\S)/g, '')
    .replace(/(up|down|left|right)arrow$/i, '$1')
    .replace(/spacebar$/i, 'Space');
  return field ? targeted({ op: 'keys', key: name }, field) : plain({ op: 'keys', key: name });
}

/** Unquoted text for the focus. Words such as "a short poem" only describe a text. */
function typingIntoFocus(phrase: Phrase): Parsed {
  if (phrase.has(/^(?:an?|the|my|your|some\w*|any\w*|in|into)\s/i)) return undefined;
  return { kind: 'set', verb: 'type', queries: [{ label: '', value: phrase.text }] };
}

function appending(phrase: Phrase, joint: string): Parsed {
  const parsed = setting('type', valueThenField(phrase, joint));
  return parsed?.kind === 'set' ? { ...parsed, appends: true } : undefined;
}

function expanding(opens: boolean): (rest: Phrase) => Parsed {
  return (rest) => ({ kind: 'expand', opens, target: { queries: queriesOf(rest) }, loose: true });
}

function modifiedClick(modifier: string): (rest: Phrase) => Parsed {
  return (rest) => targeted({ op: 'click', modifiers: [modifier] }, rest.trim(/^on\s+/));
}

function inspect(phrase: Phrase): Parsed {
  const subject = phrase.trim(ARTICLE);
  const styled = subject.without(/^(?:css|styles?)\s+(?:of|for|on)\s+/i);
  if (styled) return targeted({ op: 'inspect', what: 'css' }, styled);
  const request = subject.without(/^request\s+(?:(?:to|for)\s+)?#?/i)?.text;
  if (request) return plain({ op: 'inspect', what: 'request', [/^\d+$/.test(request) ? 'id' : 'filter']: request });
  if (subject.has(/^(?:page|errors?|problems?|failed\s+requests?)$/i)) return plain({ op: 'inspect' });
  const [[named = subject, filter] = []] = subject.splits('for');
  const [, what] = INSPECTED.exec(named.outline) ?? [];
  if (!what) return undefined;
  return plain(parseOp({ op: 'inspect', what: what.replace(/requests/i, 'network'), filter: filter?.text }));
}

function screenshot(phrase: Phrase): Parsed {
  const full = phrase.has(/\b(?:full|whole|entire)\b/i);
  return plain({ op: 'screenshot', ...(full && { full }) });
}

/** A name of several words is left to be a sentence: "take a screenshot as soon as it loads". */
function namedScreenshot({ text }: Phrase, full?: true): Parsed {
  if (/\s/.test(text)) return undefined;
  return plain({
    op: 'screenshot',
    path: /\.(?:png|jpe?g|pdf)$/i.test(text) ? text : `${text}.png`,
    ...(full && { full }),
  });
}

/** Steps that are a fixed phrase. */
const PHRASES: [string, (phrase: Phrase) => Parsed][] = [
  ['(?:go|navigate)\\s+back(?:\\s+(?:a\\s+page|to\\s+the\\s+(?:previous|last)\\s+page))?', () => plain({ op: 'back' })],
  ['(?:go|navigate)\\s+forward', () => plain({ op: 'forward' })],
  ['(?:reload|refresh)(?:\\s+(?:the\\s+)?page)?', () => plain({ op: 'reload' })],
  [`(?:accept|confirm)\\s+${THE_DIALOG}`, () => plain({ op: 'dialog', accept: true })],
  [`(?:dismiss|cancel|decline|close)\\s+${THE_DIALOG}`, () => plain({ op: 'dialog', accept: false })],
  ['(?:take\\s+)?(?:a\\s+)?(?:full(?:[ -]page)?\\s+)?screenshot(?:\\s+of\\s+the\\s+(?:\\w+\\s+)?page)?', screenshot],
  [
    `fill\\s+(?:(?:in|out)\\s+)?${THE_FORM}(?:\\s+(?:in|out|with\\s+(?:(?:the|my|these)\\s+)?(?:(?:given|provided)\\s+)?values))?`,
    () => ({ kind: 'fill' }),
  ],
  [`submit(?:\\s+(?:it|${THE_FORM}))?`, () => ({ kind: 'submit' })],
  [`(?:accept|allow|agree\\s+to)\\s+${THE_COOKIES}`, () => ({ kind: 'cookies', answer: 'accept' })],
  [`(?:reject|decline|refuse|deny)\\s+${THE_COOKIES}`, () => ({ kind: 'cookies', answer: 'reject' })],
  [`(?:close|dismiss)\\s+${THE_COOKIES}`, () => ({ kind: 'cookies', answer: 'close' })],
  [CLEAR_STORAGE, () => plain({ op: 'storage', action: 'clear' })],
  ['stop\\s+mocking', () => plain({ op: 'mock', reset: true })],
  ['close\\s+(?:the|this)\\s+tab', () => plain({ op: 'tab', action: 'close' })],
];

/** Steps that are a verb and what follows it. The first form that makes sense of the rest wins. */
const VERBS: [string, (rest: Phrase) => Parsed][] = [
  ['open|click(?:\\s+on)?(?=\\s+the\\s)', (rest) => parseResult(rest.trim(BEST_MATCHING))],
  ['(?:click|tap)(?:\\s+on)?|open|(?:go|navigate)\\s+to', parsePath],
  ['select|choose', (rest) => (rest.has(/\s(?:in|from|as|for)\s/i) ? undefined : parsePath(rest))],
  ['(?:go|navigate|browse)(?:\\s+back)?\\s+to|visit', parsePlace],
  ['open', (rest) => (FILE_NAME.test(rest.text) ? undefined : parsePlace(rest))],
  [
    '(?:go|navigate|browse)(?:\\s+back)?\\s+to|visit',
    (rest) => ({ kind: 'open_page', target: { queries: queriesOf(rest) }, loose: true }),
  ],
  ['open', (rest) => loosely(targeted({ op: 'click' }, rest))],
  [
    'follow|switch\\s+to',
    (rest) => (rest.has(/\s(?:link|tab)$/i) ? loosely(targeted({ op: 'click' }, rest)) : undefined),
  ],
  ['hold(?:\\s+down)?|(?:press|click|tap|touch)\\s+and\\s+hold|long[ -](?:press|click)', parseHold],
  ['(?:click|tap)(?:\\s+on)?', parseAtPoint({ op: 'click' })],
  ['double[ -]?click(?:\\s+on)?', parseAtPoint({ op: 'click', count: 2 })],
  ['right[ -]?click(?:\\s+on)?', parseAtPoint({ op: 'click', button: 'right' })],
  ['hover(?:\\s+over)?', parseAtPoint({ op: 'hover' })],
  ['double[ -]?click', (rest) => targeted({ op: 'click', count: 2 }, rest.trim(/^on\s+/))],
  ['right[ -]?click', (rest) => targeted({ op: 'click', button: 'right' }, rest.trim(/^on\s+/))],
  ['middle[ -]?click', (rest) => targeted({ op: 'click', button: 'middle' }, rest.trim(/^on\s+/))],
  ['shift[ +-]click', modifiedClick('Shift')],
  ['(?:ctrl|control)[ +-]click', modifiedClick('Control')],
  ['(?:cmd|command|meta)[ +-]click', modifiedClick('Meta')],
  ['click|tap', (rest) => withOptional(/^on\s+/i, { op: 'click' }, rest)],
  [
    'hover|mouse\\s?over|move\\s+the\\s+(?:mouse|pointer|cursor)\\s+(?:to|over|onto)',
    (rest) => withOptional(/^(?:over|on)\s+/i, { op: 'hover' }, rest),
  ],
  ['type(?:\\s+in(?=\\s+\\ue000))?|enter|input', typing],
  ['type|enter', (rest) => loosely(setting('type', valueThenField(rest, 'as|for')))],
  ['type', typingIntoFocus],
  ['append|add', (rest) => appending(rest, '(?:to|at)\\s+the\\s+end\\s+of')],
  ['append', (rest) => appending(rest, 'to')],
  ['expand', expanding(true)],
  ['collapse', expanding(false)],
  [
    'sort(?:\\s+(?:the\\s+)?(?:results|list|table|rows|items|products))?\\s+by',
    (rest) => ({ kind: 'sort', words: rest.text, loose: true }),
  ],
  ['put|write|paste', writing],
  ['fill(?:\\s+(?:in|out))?(?!\\s+(?:(?:in|out)\\s+)?the\\s+form\\b)', (rest) => setting('type', rest.splits('with'))],
  ['set(?!\\s+up\\s)', (rest) => setting('set', rest.splits('to'))],
  ['change|update', (rest) => loosely(setting('set', rest.splits('to')))],
  ['select|choose|pick', choose],
  ['(?:verify|check|confirm|assert|ensure|make\\s+sure)(?:\\s+that)?', expectation],
  ['tick|(?:turn|switch)\\s+on', parseToggle(true)],
  ['untick|uncheck|deselect|unselect|(?:turn|switch)\\s+off', parseToggle(false)],
  ['check(?!\\s+(?:in|out|that|if|whether|for)\\b)', (rest) => loosely(parseToggle(true, CHECKABLE)(rest))],
  ['enable', (rest) => loosely(parseToggle(true, CHECKABLE)(rest))],
  ['disable', (rest) => loosely(parseToggle(false, CHECKABLE)(rest))],
  ['toggle', parseToggle(undefined)],
  ['press|hit', press],
  ['upload|attach', parseUpload],
  ['drag(?:\\s+(?:and|&)\\s+drop)?', parseDrag],
  ['wait', parseWait],
  ['sleep|pause(?=\\s+(?:for\\s+)?\\d)', parseWait],
  ['scroll', (rest) => parseScroll(rest.has(INTO_VIEW) ? Phrase.of(`to ${rest.trim(INTO_VIEW).raw}`) : rest)],
  [`(?:accept|answer)\\s+${THE_DIALOG}\\s+with`, (rest) => plain({ op: 'dialog', accept: true, text: rest.text })],
  ['inspect', inspect],
  ['collect', parseCollect],
  ['mock', parseMock],
  ['block', parseBlock],
  ['emulate', parseEmulate],
  [SAVE_STORAGE, parseStorage('save')],
  [LOAD_STORAGE, parseStorage('load')],
  ['take\\s+(?:a\\s+)?screenshot\\s+(?:as|named|called)', (rest) => namedScreenshot(rest)],
  ['take\\s+(?:a\\s+)?full(?:[ -]page)?\\s+screenshot\\s+(?:as|named|called)', (rest) => namedScreenshot(rest, true)],
  [
    'take\\s+(?:an\\s+)?annotated',
    (rest) => (rest.has(/^screenshot$/i) ? plain({ op: 'screenshot', annotate: true }) : undefined),
  ],
  [
    'compare\\s+(?:the|a)\\s+screenshot\\s+(?:with|to)',
    ({ text }) => (/\s/.test(text) ? undefined : plain({ op: 'screenshot', compare: text })),
  ],
  ['(?:take\\s+)?(?:a\\s+)?screenshot\\s+of', (rest) => targeted({ op: 'screenshot' }, rest)],
  [
    'search(?:\\s+(?:the\\s+(?:site|shop|store|page|catalog(?:ue)?)\\s+)?for)?',
    (rest) => (rest.has(THE_WEB) ? undefined : parseSearch(rest)),
  ],
  [
    'clear(?:\\s+out)?|empty|(?:remove|delete)\\s+(?:everything|(?:all|every)(?:\\s+(?:of\\s+)?the)?\\s+(?:items?|rows?|products?|entr(?:y|ies)))\\s+(?:from|in)',
    (rest) => ({ kind: 'clear', words: rest.trim(ARTICLE).text }),
  ],
  ['read', parseKeep],
  [
    'read(?:\\s+(?:out|me))?|(?:tell\\s+me|extract)(?=\\s+the\\s)',
    (rest) => ({ kind: 'read', words: rest.trim(ARTICLE).text }),
  ],
];

/**
 * A step whose verb may be followed by a preposition. In "click On sale", "On" may be part of the label, so both are
 * tried.
 */
function withOptional(word: RegExp, op: Op, rest: Phrase): Parsed {
  const shorter = rest.without(word);
  const queries = shorter ? [{ label: rest.text }, ...queriesOf(shorter)] : queriesOf(rest);
  return { kind: 'op', op, target: { queries } };
}

const PHRASE_FORMS = PHRASES.map(([source, build]) => ({ pattern: new RegExp(`^(?:${source})$`, 'i'), build }));
const VERB_FORMS = VERBS.map(([source, build]) => ({ pattern: new RegExp(`^(?:${source}):?\\s+`, 'i'), build }));

/** Whether the words start as a step does, whatever follows. */
export function startsAsStep(phrase: Phrase): boolean {
  const [firstClause = ''] = phrase.outline.slice(0, 80).split(/[,;.\n]|\s(?:and|then|until)\s/i);
  return (
    VERB_FORMS.some(({ pattern }) => phrase.has(pattern)) ||
    PHRASE_FORMS.some(({ pattern }) => pattern.test(firstClause.trim()))
  );
}

/** The single step that the words make, if they fit a form. Loops are parsed in `parse.ts`. */
export function parseForm(phrase: Phrase): Step | undefined {
  const text = phrase.raw;
  const fixed = PHRASE_FORMS.find(({ pattern }) => phrase.has(pattern))?.build(phrase);
  if (fixed) return { ...fixed, text };
  for (const { pattern, build } of VERB_FORMS) {
    const rest = phrase.without(pattern);
    const parsed = rest && build(rest);
    if (parsed) return { ...parsed, text };
  }
  const path = phrase.has(/[,;\n]|\.\s/) ? undefined : parsePath(phrase);
  return path && { ...path, text, loose: true };
}
