import { CHECKABLE_ROLES } from '../../observer/matcher.js';
import { OP_NAMES, type Op, parseOp } from '../../ops/schema.js';
import type { OpStep, Reading, SetStep, Step } from '../step.js';
import type { Phrase } from './phrase.js';
import { ARTICLE, ordinalOf, placeOf, readingsOf } from './targets.js';

type Unworded<S> = S extends Step ? Omit<S, 'text'> : never;
type Parsed = Unworded<Step> | undefined;

const ADDRESS =
  /^(?:(?:https?|file|about|data|chrome|javascript|view-source):\S|(?:\{\{[^{}]+\}\}[/?#]|\.{0,2}\/|\[[\da-f:]+\]|localhost\b)\S*$|(?:[\p{L}\p{N}-]+\.)+[\p{L}\p{N}-]{2,}(?:[:/?#]\S*)?$|[\d.]{7,}(?:[:/?#]\S*)?$|[\w-]+:\d+(?:\/\S*)?$)/iu;
/** After "open", "notes.md" is a file in a list sooner than a site. */
const FILE_NAME = /^(?!www\.)[^/:]+\.(?!(?:com|org|net|edu|gov|io|dev|app|ai|co|uk|de|fr|test|localhost)$)[a-z]\w*$/i;
const KEY =
  /^(?:(?:ctrl|control|alt|option|shift|meta|cmd|command|super|mod)\s*[+-]\s*)*(?:enter|return|tab|esc(?:ape)?|space(?: ?bar)?|backspace|delete|del|insert|home|end|page ?(?:up|down)|(?:arrow ?)?(?:up|down|left|right)(?: arrow)?|f\d{1,2}|\S)$/iu;
const THE_DIALOG = '(?:the\\s+)?(?:(?:confirm|confirmation|alert|prompt)(?:\\s+(?:dialog|box))?|dialog)';
const SHOWS =
  /\s(?:to\s+(?:appear|show(?:\s+up)?|be\s+(?:shown|visible))|appears?|shows(?:\s+up)?|(?:is|are)\s+(?:shown|visible|displayed))$/i;
const GOES = /\s(?:to\s+(?:disappear|go(?:\s+away)?|vanish|be\s+gone)|disappears?|goes\s+away|(?:is|are)\s+gone)$/i;
const PAGE_SAYS =
  /^(?:(?:the\s+page|it)\s+(?:shows|says|reads|contains)|(?:you|I)\s+see|(?:the\s+)?(?:text|words)(?=\s+\ue000))\s+/i;

/** Words that a page should show, or cease to show, out of "the page says X", "X appears", "X to disappear". */
export function awaitedWords(phrase: Phrase): { words: Phrase; gone: boolean } {
  const going = phrase.without(GOES);
  const words = (going ?? phrase.trim(SHOWS)).trim(PAGE_SAYS);
  const quotation = words.trim(ARTICLE).trim(/\s(?:text|message|heading|button|link)$/i);
  return { words: quotation.isQuoted ? quotation : words, gone: going !== undefined };
}

function plain(op: Op): Unworded<OpStep> {
  return { kind: 'op', op };
}

function aimed(op: Op, label: Phrase, traits: Partial<Reading> = {}): Unworded<OpStep> {
  return { kind: 'op', op, target: { readings: readingsOf(label).map((reading) => ({ ...traits, ...reading })) } };
}

function toggle(state: boolean | undefined): (label: Phrase) => Unworded<OpStep> {
  const traits: Partial<Reading> = { prefer: CHECKABLE_ROLES };
  return (label) => aimed(state === undefined ? { op: 'toggle' } : { op: 'toggle', state }, label, traits);
}

function setting(verb: SetStep['verb'], pairs: [field: Phrase, value: Phrase][]): Parsed {
  const readings = pairs.flatMap(([field, value]) => {
    const literal = readingsOf(field).map((reading) => ({ ...reading, value: value.text }));
    // "set Quantity to 3 in Linen apron": the place may trail the value. It is certain only after a quotation.
    const trailing = (verb === 'set' ? value.splits('in|for') : []).map(([start, place]) => ({
      isCertain: start.isQuoted,
      readings: readingsOf(field).map((reading) => ({ ...reading, ...placeOf(place), value: start.text })),
    }));
    return (
      trailing.find(({ isCertain }) => isCertain)?.readings ?? [
        ...literal,
        ...trailing.flatMap((each) => each.readings),
      ]
    );
  });
  return readings.length ? { kind: 'set', verb, readings: readings.slice(0, 48) } : undefined;
}

/** "A into B" as field and value. The later the cut, the likelier: labels are short and texts are long. */
function valueThenField(phrase: Phrase, ...wordings: string[]): [Phrase, Phrase][] {
  const cuts = wordings.map((words) => phrase.splits(words)).find((found) => found.length) ?? [];
  const afterQuotation = cuts.filter(([value]) => value.isQuoted);
  return (afterQuotation.length ? afterQuotation : cuts)
    .map(([value, field]): [Phrase, Phrase] => [field, value])
    .reverse();
}

function place(phrase: Phrase): Parsed {
  const address = phrase.trim(/^(?:the\s+)?(?:url|address|site|website|page)\s+/i);
  if (ADDRESS.test(address.text) || address.has(/^\ue001+$/)) return plain({ op: 'nav', url: address.text });
  const named = phrase.without(/\s(?:page|screen)$/i);
  return named && { kind: 'open_page', target: { readings: [...readingsOf(named), ...readingsOf(phrase)] } };
}

function result(phrase: Phrase): Parsed {
  const words =
    phrase.without(/\s(?:search\s+)?result$/i) ??
    phrase.without(/^(?:the\s+)?(?:search\s+)?result\s+(?:(?:for|named|called|titled)\s+)?/i);
  if (!words) return undefined;
  const ordinal = ordinalOf(words.trim(ARTICLE));
  const readings = ordinal && !ordinal.rest ? [{ label: '', nth: ordinal.nth }] : readingsOf(words);
  return { kind: 'open_result', target: { readings } };
}

function press(phrase: Phrase): Parsed {
  const [[before, field] = []] = phrase.splits('in|on');
  const key = (before ?? phrase).trim(ARTICLE).trim(/\skey$/i).text;
  if (!KEY.test(key)) return aimed({ op: 'click' }, phrase);
  const name = key
    .replace(/\s+(?=\S)/g, '')
    .replace(/(up|down|left|right)arrow$/i, '$1')
    .replace(/spacebar$/i, 'Space');
  return field ? aimed({ op: 'keys', key: name }, field) : plain({ op: 'keys', key: name });
}

function wait(phrase: Phrase): Parsed {
  const [, amount, unit = ''] =
    /^(?:for\s+)?(\d+(?:\.\d+)?)\s*(ms|milliseconds?|s|secs?|seconds?)$/i.exec(phrase.outline) ?? [];
  if (amount) return plain(parseOp({ op: 'wait', ms: Number(amount) * (/^m/i.test(unit) ? 1 : 1000) }, phrase.raw));
  const awaited = phrase.without(/^(?:for|until)\s+/i);
  if (!awaited) return undefined;
  if (awaited.has(/^(?:the\s+)?(?:page(?:\s+(?:to\s+load|loads|(?:has|is)\s+loaded))?|load)$/i)) {
    return plain({ op: 'wait_for_load' });
  }
  const { words, gone } = awaitedWords(awaited);
  return plain({ op: 'wait_for_text', text: words.trim(/^the\s+/i).text, ...(gone && { gone }) });
}

function scroll(phrase: Phrase): Parsed {
  const edge = /^(?:(?:(?:down|up)\s+)?to\s+(?:the\s+)?(top|bottom|end)(?:\s+of\s+the\s+page)?|(down|up|left|right))$/i;
  const [, end, direction] = edge.exec(phrase.outline.toLowerCase()) ?? [];
  if (end ?? direction) return plain(parseOp({ op: 'scroll', dir: end === 'end' ? 'bottom' : (end ?? direction) }));
  const text = phrase.without(/^(?:(?:down|up)\s+)?(?:to|until)\s+/i);
  const way = phrase.has(/^up\s/i) && { dir: 'up' as const };
  return text && plain({ op: 'scroll', text: awaitedWords(text).words.trim(/^the\s+/i).text, ...way });
}

function upload(phrase: Phrase): Parsed {
  const [[field, path] = []] = valueThenField(phrase, 'to|into|in');
  const op: Op = { op: 'upload', path: (path ?? phrase).trim(/^(?:the\s+)?file\s+/i).text };
  if (field) return aimed(op, field, { prefer: ['file'] });
  const isPath = phrase.isQuoted || phrase.has(/[./\\\ue001]/);
  return isPath ? { kind: 'op', op, target: { readings: [{ label: '', roles: ['file'] }] } } : undefined;
}

function drag(phrase: Phrase): Parsed {
  const cuts = phrase.splits('to|onto|into');
  if (!cuts.length) return undefined;
  const [target, dropOn] = [cuts.flatMap(([from]) => readingsOf(from)), cuts.flatMap(([, to]) => readingsOf(to))];
  return { kind: 'op', op: { op: 'drag' }, target: { readings: target }, dropOn: { readings: dropOn } };
}

function choose(phrase: Phrase): Parsed {
  const choice = { kind: 'choose', target: { readings: readingsOf(phrase) }, loose: true } as const;
  const certain = setting('select', valueThenField(phrase, 'in|from'));
  const possible = setting('select', valueThenField(phrase, 'as|for'));
  return certain ?? (possible ? { ...possible, loose: true } : choice);
}

function inspect(phrase: Phrase): Parsed {
  const [, what] =
    /^(?:the\s+)?(console|network|accessibility|performance|lighthouse)(?:\s+\w+)?$/i.exec(phrase.outline) ?? [];
  const isOffered = OP_NAMES.some((name: string) => name === 'inspect');
  return what && isOffered ? plain(parseOp({ op: 'inspect', what })) : undefined;
}

function screenshot(phrase: Phrase): Parsed {
  const full = phrase.has(/\b(?:full|whole|entire)\b/i);
  return plain({ op: 'screenshot', ...(full && { full }) });
}

/** Steps that are a fixed phrase. */
const PHRASES: [string, (phrase: Phrase) => Parsed][] = [
  ['(?:go|navigate)\\s+back', () => plain({ op: 'back' })],
  ['(?:go|navigate)\\s+forward', () => plain({ op: 'forward' })],
  ['(?:reload|refresh)(?:\\s+(?:the\\s+)?page)?', () => plain({ op: 'reload' })],
  [`(?:accept|confirm)\\s+${THE_DIALOG}`, () => plain({ op: 'dialog', accept: true })],
  [`(?:dismiss|cancel|decline)\\s+${THE_DIALOG}`, () => plain({ op: 'dialog', accept: false })],
  ['(?:take\\s+)?(?:a\\s+)?(?:full(?:[ -]page)?\\s+)?screenshot(?:\\s+of\\s+the\\s+(?:\\w+\\s+)?page)?', screenshot],
  [
    'fill\\s+(?:(?:in|out)\\s+)?(?:the\\s+)?form(?:\\s+(?:in|out|with\\s+(?:the\\s+)?values))?',
    () => ({ kind: 'fill' }),
  ],
  ['submit(?:\\s+(?:it|(?:the\\s+)?form))?', () => ({ kind: 'submit' })],
  ['close\\s+(?:the|this)\\s+tab', () => plain({ op: 'tab', action: 'close' })],
];

/** Steps that are a verb and what follows it. The first form that makes sense of the rest wins. */
const VERBS: [string, (rest: Phrase) => Parsed][] = [
  ['open|click(?:\\s+on)?(?=\\s+the\\s)', result],
  ['(?:go|navigate|browse)\\s+to|visit', place],
  ['open', (rest) => (FILE_NAME.test(rest.text) ? undefined : place(rest))],
  [
    '(?:go|navigate|browse)\\s+to|visit',
    (rest) => ({ kind: 'open_page', target: { readings: readingsOf(rest) }, loose: true }),
  ],
  ['open', (rest) => ({ ...aimed({ op: 'click' }, rest), loose: true })],
  ['double[ -]?click', (rest) => aimed({ op: 'click', count: 2 }, rest.trim(/^on\s+/))],
  ['right[ -]?click', (rest) => aimed({ op: 'click', button: 'right' }, rest.trim(/^on\s+/))],
  ['click|tap', (rest) => withOptional(/^on\s+/i, { op: 'click' }, rest)],
  ['hover', (rest) => withOptional(/^(?:over|on)\s+/i, { op: 'hover' }, rest)],
  ['type|enter', (rest) => setting('type', valueThenField(rest, 'into', 'in'))],
  ['fill(?:\\s+(?:in|out))?(?!\\s+(?:(?:in|out)\\s+)?the\\s+form\\b)', (rest) => setting('type', rest.splits('with'))],
  ['set(?!\\s+up\\s)', (rest) => setting('set', rest.splits('to'))],
  ['select|choose|pick', choose],
  ['tick|(?:turn|switch)\\s+on', toggle(true)],
  ['untick|uncheck|(?:turn|switch)\\s+off', toggle(false)],
  [
    'check(?!\\s+(?:in|out|that|if|whether|for)\\b)',
    (rest) => ({ ...aimed({ op: 'toggle', state: true }, rest, { roles: CHECKABLE_ROLES }), loose: true }),
  ],
  ['toggle', toggle(undefined)],
  ['press|hit', press],
  ['upload|attach', upload],
  ['drag', drag],
  ['wait', wait],
  ['scroll', scroll],
  [`(?:accept|answer)\\s+${THE_DIALOG}\\s+with`, (rest) => plain({ op: 'dialog', accept: true, text: rest.text })],
  ['inspect', inspect],
  [
    'search(?:\\s+(?:the\\s+(?:site|shop|store|page|catalog(?:ue)?)\\s+)?for)?',
    (rest) => ({ kind: 'search', words: rest.text }),
  ],
  ['clear|empty', (rest) => ({ kind: 'clear', words: rest.trim(ARTICLE).text })],
  ['read', (rest) => ({ kind: 'read', words: rest.trim(ARTICLE).text })],
];

/** In "click On sale" the small word is the label's own. */
function withOptional(word: RegExp, op: Op, rest: Phrase): Parsed {
  const shorter = rest.without(word);
  const readings = shorter ? [{ label: rest.text }, ...readingsOf(shorter)] : readingsOf(rest);
  return { kind: 'op', op, target: { readings } };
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

/** The one step, other than a loop, that the words make. */
export function parseForm(phrase: Phrase): Step | undefined {
  const text = phrase.raw;
  const fixed = PHRASE_FORMS.find(({ pattern }) => phrase.has(pattern))?.build(phrase);
  if (fixed) return { ...fixed, text };
  for (const { pattern, build } of VERB_FORMS) {
    const rest = phrase.without(pattern);
    const parsed = rest && build(rest);
    if (parsed) return { ...parsed, text };
  }
  return undefined;
}
