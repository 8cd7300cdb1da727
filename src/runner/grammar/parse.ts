// Parses a goal or a step into steps without a model: cuts the text into clauses, and reads loops and repeats.

import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { quote } from '../../core/text.js';
import { Phrase } from '../../observer/naming/phrase.js';
import type { LoopStep, Step } from '../step.js';
import { namesColumns } from './collecting.js';
import { cutCondition, IF_CLAUSE, IF_IT_IS_THERE } from './conditions.js';
import { parseForm, startsAsStep } from './forms.js';
import { cutEachRow, EACH_ROW } from './found.js';
import { parseOpStep } from './op-step.js';
import { hasPlainBody, isCutInBody } from './set-up.js';
import { awaitedWords, speaksOfPage } from './waits.js';

const OPENING =
  /^(?:(?:step\s+\d{1,3}[.):]|\d{1,3}[.)]|[-*•])\s+)?(?:(?:please|first|then|next|now|finally|and|after\s+that),?\s+)*/i;
const CLOSING = /(?:(?<!\.)\.|[。,;])$/;
/**
 * A possible break between clauses. A firm break always ends a clause, but a comma or an "and" may be part of a label
 * or a text.
 */
const BREAK =
  /(?:[,;\n]|(?<![.\d])\.(?=\s)|(?<=\S\d|\s\d)(?<!\n\d|\n\d\d)\.(?=\s)|\s(?=(?:and|then)\s))(?:[\s,]|(?:and|then)(?=\s))*/gi;
const FIRM_BREAK = /[.;\n]|then/i;
/** Verbs that start a new task. After "and", such a verb shows that the next words are not part of a text to type. */
const TASK_VERB =
  /^(?:accept|add|apply|book|buy|cancel|change|check|choose|close|compare|complete|confirm|continue|copy|create|delete|download|edit|ensure|enter|fill|filter|find|finish|follow|get|give|go|leave|list|log|look|make|mark|move|note|order|pay|place|post|proceed|publish|put|remove|rename|reply|report|return|save|search|see|send|set|share|show|sign|sort|start|stop|submit|summari[sz]e|switch|take|tell|try|turn|type|update|use|verify|view|write)\s*(?:$|\s)/;
const NEVER_IN_LABEL = /^(?:click|tap|hover|press|type|tick|untick|wait)\s/i;
const ABBREVIATION = /\s(?:Dr|Mrs?|Ms|Prof|St|Mt|Inc|Ltd|Co|Jr|Sr|vs|\p{Lu})$/u;
const LOOP = /^(?:repeat(?:edly)?|keep\s+(?:on\s+)?(?:clicking|pressing|scrolling)):?\s/i;
const GERUNDS: Record<string, string> = { clicking: 'click', pressing: 'press', scrolling: 'scroll' };
const NONE_LEFT =
  /^(?:(?:there\s+(?:is|are)\s+)?(?:none|nothing|no\s+more(?:\s+\w+)?)(?:\s+(?:is|are))?(?:\s+(?:left|remains?))?|(?:it|they|the\s+(?:button|link)s?)(?:\s+(?:is|are)|'s|'re)?\s+(?:(?:all\s+)?gone|disappears?|disabled)|(?:it\s+is\s+|it's\s+)?empty)$/i;
const TIMES = /\s(?:(twice)|(\d{1,6}|two|three|four|five|six|seven|eight|nine|ten)\s+times)$/i;
const NUMBERS = ['two', 'three', 'four', 'five', 'six', 'seven', 'eight', 'nine', 'ten'];
/** A clause with one of these words may take back or restrict another, so none is run without it. */
const HEDGE =
  /\b(?:if|unless|only|but|not|never|before|after|first|without|except|until|when|while|instead|otherwise|else|each|every|or)\b|n['’]t\b/i;
const TYPING_VERB =
  /(?:^|[,;.\n]\s*|\s(?:and|then)\s+)(?:type|enter|input|put|write|paste|drag|drop|upload|attach|scroll)\s/i;
const OPEN_CONDITION = /^if\s[^,]*$/i;
/** The comma of a point, as in "at 120,40", joins no list. */
const LIST_JOINT = /(?<!\d),|,(?!\s*-?\d)|\sand\s(?!hold\s|drop\s)/i;
const SENTENCE = /^\p{Lu}\S*\s(?:.*\s)?\p{Ll}/su;
const MOST_BREAKS = 400;

type Source = 'goal' | 'step';
/** What else than a step a clause may be: a `sentence`, or also the `label_end` that follows a label's "and". */
type Leniency = 'sentence' | 'label_end';

function tidy(phrase: Phrase): Phrase {
  return phrase.trim(OPENING).trim(CLOSING);
}

/** A whole step may come in quotes. */
function unquoted(phrase: Phrase): Phrase {
  return phrase.isQuoted ? Phrase.of(phrase.text) : phrase;
}

function parseLoop(phrase: Phrase): Step[] | undefined {
  const [[rounds = phrase, condition] = []] = phrase.splits('until');
  const wording = rounds.trim(CLOSING).raw.replace(/^repeat(?:edly)?:?\s+|^keep\s+(?:on\s+)?/i, '');
  const ordered = Phrase.of(wording.replace(/^\w+/, (word) => GERUNDS[word.toLowerCase()] ?? word));
  const count = timesOf(ordered);
  if (phrase.has(/^repeat/i) && !condition && !count) return undefined;
  const once = unquoted(ordered.trim(TIMES));
  const body = parseClauses(once, 'goal') ?? [{ kind: 'goal', text: once.raw }];
  if (count) return repeated(body, count, phrase);
  const loop: LoopStep = { kind: 'loop', text: phrase.raw, body };
  if (condition?.has(/\bdisabled$/i)) loop.endsOnDisabled = true;
  if (!condition || condition.has(NONE_LEFT)) return [loop];
  const { words, gone } = awaitedWords(condition);
  return [{ ...loop, until: { words: words.text, exact: words.isQuoted, ...(gone && { gone }) } }];
}

function timesOf(phrase: Phrase): number | undefined {
  const [, twice, count] = TIMES.exec(phrase.outline.toLowerCase()) ?? [];
  return twice ? 2 : count ? Number(count) || NUMBERS.indexOf(count) + 2 : undefined;
}

function repeated(steps: Step[], count: number, phrase: Phrase): Step[] {
  if (count > LIMITS.rounds || count * steps.length > LIMITS.stepsPerGoal) {
    const cause = `${quote(phrase.raw)} repeats more than ${LIMITS.rounds} times, or makes over ${LIMITS.stepsPerGoal} steps`;
    throw new Failure('invalid_request', cause, 'Split it over several calls');
  }
  return Array.from({ length: count }, () => steps.map((step) => ({ ...step }))).flat();
}

function parseConditional(phrase: Phrase): Step[] | undefined {
  const cut = cutCondition(phrase);
  if (!cut || cutCondition(cut.body)) return undefined;
  const { condition } = cut;
  const body = parseClauses(cut.body, 'goal') ?? [{ kind: 'goal', text: cut.body.raw }];
  if (!phrase.has(IF_CLAUSE) && endsInFreeText(body, cut.body) && !phrase.has(IF_IT_IS_THERE)) return undefined;
  const whole = condition ? undefined : parseForm(phrase);
  const literal = whole && 'target' in whole && whole.target ? whole : undefined;
  return [{ kind: 'if', text: phrase.raw, body, condition, literal }];
}

function parseEachRow(phrase: Phrase): Step[] | undefined {
  const cut = cutEachRow(phrase);
  if (!cut || cut.body.has(/\bfor\s+(?:each|every)\s+row\b/i)) return undefined;
  // A clause that is no step, such as a bare label, must not take the others with it.
  const body =
    parseClauses(cut.body, 'step') ??
    cut.body
      .pieces(/,?\s+(?:and\s+)?then\s+/gi)
      .flatMap((piece) => parseClauses(piece, 'step') ?? { kind: 'goal', text: tidy(piece).raw });
  return [{ kind: 'each_row', text: phrase.raw, ...cut, body }];
}

/** The step that one clause makes, repeated if the clause says how often, as in "click Next twice". */
function parseClause(clause: Phrase): Step[] | undefined {
  const phrase = tidy(clause);
  if (phrase.has(EACH_ROW)) return parseEachRow(phrase);
  if (phrase.has(LOOP)) return phrase.trim(LOOP).has(LOOP) ? undefined : parseLoop(phrase);
  const conditional = parseConditional(phrase);
  if (conditional) return conditional;
  // In "click Snooze until tomorrow", "until tomorrow" is part of the label and starts no loop.
  const [[, condition] = []] = phrase.has(/^(?:click|press|tap)\s/i) ? phrase.splits('until') : [];
  if (condition && (condition.has(NONE_LEFT) || speaksOfPage(condition))) return parseLoop(phrase);
  const count = phrase.has(/^(?:click|press|tap|scroll|go\s+back)\s/i) ? timesOf(phrase) : undefined;
  const step = parseForm(count ? phrase.trim(TIMES) : phrase);
  if (!step) return undefined;
  // "tick Milk and Eggs" may name one control or two, and picking one of two would be wrong.
  if (step.kind === 'op' && step.target && phrase.has(LIST_JOINT) && step.op.op !== 'upload') step.loose = true;
  return count ? repeated([step], count, phrase) : [step];
}

/** Whether the clause ends in unquoted text to type or to search for, which could itself hold a comma or an "and". */
function endsInFreeText(steps: Step[], clause: Phrase): boolean {
  const last = steps.at(-1);
  if (!last || tidy(clause).has(/[\ue000\ue001]$/)) return false;
  if (last.kind === 'set') return last.verb === 'set' || tidy(clause).has(/^fill/i);
  return last.kind === 'search' || (last.kind === 'op' && ('text' in last.op || hasPlainBody(last.op)));
}

/**
 * Whether a clause that is a whole step may yet run on. In "type Hi, then rest into Note" a field follows the text, and
 * in `if "Sale" shows, tick Gift and click Save` the condition covers both steps.
 */
function runsOn([step]: Step[], clause: Phrase, joint: string, rest: Phrase, source: Source): boolean {
  if (isCutInBody(step, joint, rest, source === 'step' && !startsAsStep(rest))) return true;
  if (step?.kind === 'if')
    return tidy(clause).has(IF_CLAUSE) && !(source === 'step' ? /[.;\n]/ : FIRM_BREAK).test(joint);
  if (step?.kind === 'collect') return !step.isEveryPage && !FIRM_BREAK.test(joint) && namesColumns(rest);
  if (step?.kind !== 'set' || step.queries[0]?.label || tidy(clause).has(/[\ue000\ue001]$/)) return false;
  const [untilNextTyping = ''] = rest.outline.slice(0, 2000).split(TYPING_VERB);
  return (startsAsStep(rest) ? /\sinto\s/i : /^into\s|\sin(?:to)?\s/i).test(untilNextTyping);
}

/** The verb that "set A to 1 and B to 2" leaves out of its second half. */
function impliedVerb(before: Step[], rest: Phrase): string | undefined {
  const last = before.at(-1);
  if (last?.kind !== 'set') return undefined;
  const [clause = ''] = rest.outline.slice(0, 400).split(/[,;\n]|\s(?:and|then)\s/i);
  const joint = { set: /\sto\s/i, type: /\sinto\s/i, select: /\s(?:in|from)\s/i }[last.verb];
  return joint.test(clause) ? last.verb : undefined;
}

/**
 * Gives the step a longer label to try first: "click Review and submit" is one label if the page has it, else two
 * steps.
 */
function lengthen(step: Step | undefined, words: string): void {
  if (step?.kind !== 'op' || !step.target) return;
  const whole = parseForm(tidy(Phrase.of(words)));
  step.target.longer = whole?.kind === 'op' ? whole.target?.queries.filter(({ within }) => !within) : undefined;
}

/**
 * The steps of a text, or undefined unless every clause is a step. A clause ends only where it is a whole step, so the
 * comma in "type red, green and blue into Colours" ends nothing.
 * In an entry of `steps`, unquoted text at the end of a clause runs on until "then" or a new line.
 */
function parseClauses(whole: Phrase, source: Source, leniency?: Leniency): Step[] | undefined {
  const steps: Step[] = [];
  let start = 0;
  let verb = '';
  /** The clause before, with the comma or the "and" that followed it. */
  let head = '';
  const clauseUpTo = (end?: number): Phrase => {
    const clause = whole.slice(start, end);
    return verb ? Phrase.of(`${verb} ${clause.raw}`) : clause;
  };
  const parse = (clause: Phrase): Step[] | undefined =>
    parseClause(clause) ?? (leniency && [{ kind: 'goal', text: tidy(clause).raw }]);
  const keep = ([first, ...others]: Step[]): void => {
    if (!first) return;
    if (head && !NEVER_IN_LABEL.test(first.text)) lengthen(steps.at(-1), head + first.text);
    steps.push(head ? { ...first, tail: true } : first, ...others);
  };
  for (const { 0: joint, index } of [...whole.outline.matchAll(BREAK)].slice(0, MOST_BREAKS)) {
    const rest = whole.slice(index + joint.length).trim(OPENING);
    const clause = clauseUpTo(index);
    // The steps of a `for each row` run to the end of the entry, or in a goal to the end of the sentence.
    if (tidy(clause).has(EACH_ROW) && !(source === 'step' ? /\n/ : /[.;\n]/).test(joint)) continue;
    const parsed = rest.raw && index > start ? parse(clause) : undefined;
    const isStep = startsAsStep(rest) || rest.has(LOOP) || rest.has(IF_CLAUSE) || rest.has(EACH_ROW);
    const isSequel = isStep && /^,?\s*(?:and\s+)?then|\n/.test(joint);
    if (!parsed || (source === 'step' && !isSequel && endsInFreeText(parsed, clause))) continue;
    if (runsOn(parsed, clause, joint, rest, source) || (leniency && rest.raw && clause.has(OPEN_CONDITION))) continue;
    const isAbbreviated = !isStep && joint.trim() === '.' && (clause.has(ABBREVIATION) || rest.has(/^\d/));
    const isFirm = FIRM_BREAK.test(joint) && !isAbbreviated;
    const implied = isStep ? undefined : impliedVerb(parsed, rest);
    if (!isStep && !implied) {
      const mayBeLabel = !isFirm && parsed[0]?.kind === 'op' && parsed[0].target;
      if (!(isFirm || rest.has(TASK_VERB)) || (mayBeLabel && leniency !== 'label_end')) continue;
      if (!leniency) return undefined;
    }
    keep(parsed);
    [start, verb, head] = [index + joint.length, implied ?? '', isFirm ? '' : `${clause.raw}${joint.trimEnd()} `];
  }
  const last = parse(clauseUpTo());
  if (!last) return undefined;
  keep(last);
  return steps;
}

/** Notes a full stop that ends both the step and a sentence that it enters. The kind of field decides whose it is. */
function withFullStop(step: Step, phrase: Phrase): Step {
  const value = step.kind === 'set' ? (step.queries[0]?.value ?? '') : '';
  return step.kind === 'set' && SENTENCE.test(value) && phrase.raw.endsWith(`${value}.`)
    ? { ...step, hasFullStop: true }
    : step;
}

/** Parses one entry of `steps`. A sentence that fits no form becomes a sub-goal for Jev. */
export function parseStep(text: string): Step[] {
  const op = parseOpStep(text);
  if (op) return [op];
  const phrase = Phrase.of(text);
  const steps = parseClauses(unquoted(phrase), 'step');
  return steps?.map((step) => withFullStop(step, phrase)) ?? [{ kind: 'goal', text: phrase.raw }];
}

/**
 * Divides a sentence into its clauses, for a run that has no model to give it to. A clause that is no step stays a
 * sentence. Undefined if there is only one clause, or if running some without the others could be wrong.
 */
export function clausesOf(text: string): Step[] | undefined {
  const phrase = unquoted(Phrase.of(text));
  const ways = (['sentence', 'label_end'] as const).map((leniency) => parseClauses(phrase, 'goal', leniency) ?? []);
  const clauses = ways.find(({ length }) => length > 1);
  const isHedged = ({ kind, text: words }: Step): boolean => kind === 'goal' && Phrase.of(words).has(HEDGE);
  return clauses?.some((clause) => isHedged(clause) || clause.text === text) ? undefined : clauses;
}

/** Parses a goal into steps if every clause is a step. Otherwise the whole goal goes to Jev. */
export function parseGoal(text: string): Step[] {
  const phrase = Phrase.of(text);
  const steps = parseClauses(unquoted(phrase), 'goal') ?? [];
  return steps.length ? steps : [{ kind: 'goal', text: phrase.raw }];
}
