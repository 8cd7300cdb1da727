// Whether the page's own "Are you sure?" is about the very thing that consent has just been given to.
import type { PageBeforePress, Question } from '../observer/question.js';
import type { ConsentRules } from './consent.js';
import { askedIn, effectsAskedAbout, isConfirmation, quotedIn, warningsIn, withoutQuoted } from './questions.js';
import { amountsIn, fold, lazyWords, withoutAmounts } from './wording.js';

/** A press that had consent. */
export interface ConsentedPress extends PageBeforePress {
  effects: readonly string[];
  label: string;
  /** The texts of its row, if it is one of a list's controls. */
  row?: readonly string[];
  sections: readonly string[];
}

const widens = lazyWords(
  [
    'all|every|everything|entire|whole|also|too|as well|others?|remaining|your account',
    'alles?|auch|tou(?:s|t|tes)|aussi|tod[oa]s|también|também|tutt[ioe]|anche|ook|wszystk\\S+|tüm|все|всё|также|全部|所有|すべて|모든',
  ],
  'g',
);
const takesSeveral = lazyWords([
  'selected|selection|checked|all|empty|ausgewählte?n?|alle|sélection\\S*|seleccionad\\S+|selecionad\\S+',
]);
const OBJECT =
  /\b(?:delete|remove|erase|destroy|cancel) (?:(?:the|this|these|that|your|my|a|selected|following|\d+) )*([a-z]{3,})/;
const ANY_THING =
  /^(?:item|entr|record|row|element|object|file|this|these|that|them|selected|permanently|forever|for|from|now|and|anyway|confirm)/;
/** A word with a digit, or with a dot, an underscore or an at sign inside, names one thing. */
const NAME = /[a-z\d]*\d[a-z\d]*|[a-z\d-]+(?:[._@][a-z\d-]+)+/g;

function plain(text: string): string {
  return fold(text).toLowerCase();
}

function hasPhrase(text: string, phrase: string): boolean {
  const spaced = (words: string): string => ` ${(plain(words).match(/[a-z\d]+|[\p{L}\p{N}]/gu) ?? []).join(' ')} `;
  return spaced(text).includes(spaced(phrase));
}

/** The words that say what the question is about. Its warnings often list what goes with that, so they come last. */
function subjectOf(rules: ConsentRules, question: Question, answer: string): string {
  const asked = askedIn(question);
  const isToldByQuestion = asked.some((sentence) => rules.isConsequential(sentence));
  const more = isToldByQuestion ? [] : question.place === 'script' ? question.lines : warningsIn(question);
  const offers = question.place === 'script' ? question.lines.filter((line) => /\balso\b/i.test(line)) : [];
  return [question.place === 'page' && asked.length ? '' : question.title, ...asked, ...more, ...offers, answer].join(
    ' ; ',
  );
}

function namesAnother(press: ConsentedPress, subject: string): boolean {
  const { label, row, sections, text, neighbours } = press;
  const own = [label, ...(row ?? [text]), ...sections].join(' ');
  const words = withoutAmounts(withoutQuoted(subject)).toLowerCase();
  const isCount = (name: string): boolean =>
    new RegExp(`\\b${name} [a-z]`).test(words) && (name === '1' || (!row && takesSeveral().test(plain(label))));
  const names = [
    ...quotedIn(subject),
    ...(words.match(NAME) ?? []).filter((name) => !(/^\d+$/.test(name) && isCount(name))),
  ];
  if (names.some((name) => !hasPhrase(own, name))) return true;
  const isOther = (name: string): boolean => name.length > 1 && !ANY_THING.test(plain(name)) && !hasPhrase(own, name);
  return row !== undefined && neighbours.some((name) => isOther(name) && hasPhrase(subject, name));
}

/** "Delete draft" does not cover "Delete the project?". */
function hasOtherObject({ label, row = [] }: ConsentedPress, subject: string): boolean {
  const [given, asked] = [label, subject].map((words) => OBJECT.exec(plain(withoutQuoted(words)))?.[1]);
  if (!given || !asked || ANY_THING.test(given) || ANY_THING.test(asked)) return false;
  const stem = (word: string): string => word.replace(/(?:ies|e?s|[ey])$/, '');
  return !plain(subject).includes(stem(given)) && !plain([label, ...row].join(' ')).includes(stem(asked));
}

function goesFurther({ label, row = [] }: ConsentedPress, subject: string): boolean {
  const own = [label, ...row].join(' ');
  const isForAll = /\b(?:all|empty|everything)\b/i.test(label);
  return (plain(withoutQuoted(subject)).match(widens()) ?? []).some(
    (words) => !hasPhrase(own, words.replace('your ', '')) && !(isForAll && /^(?:all|every|entire|whole)/.test(words)),
  );
}

function hasOtherAmount({ label, row, text }: ConsentedPress, asked: string): boolean {
  const known = [label, row?.join(' ') ?? '', text].map(amountsIn).find((amounts) => amounts.length) ?? [];
  return amountsIn(asked).some((amount) => !known.includes(amount));
}

/** Whether consent to `press` covers answering `question` with the button labelled `answer`. In doubt it does not. */
export function coversAnswer(rules: ConsentRules, press: ConsentedPress, question: Question, answer: string): boolean {
  const said = [question.title ?? [], question.lines].flat();
  const asked = askedIn(question);
  const isNew = question.place === 'script' || (asked.length ? asked : said).some((line) => !press.text.includes(line));
  if (!isNew || !isConfirmation(rules, question)) return false;
  const effects = [...effectsAskedAbout(rules, question), ...rules.effectsOf(answer)];
  if (effects.some((effect) => !press.effects.includes(effect))) return false;
  // The next page of a checkout may add to the order, so it needs consent of its own.
  if (effects.includes('pay') && question.place === 'page') return false;
  // An amount that the user has not seen may be a fee. A whole page has others, such as those of what goes with a delete.
  if (question.place !== 'page' && hasOtherAmount(press, [...said, answer].join(' '))) return false;
  const subject = subjectOf(rules, question, answer);
  return !goesFurther(press, subject) && !namesAnother(press, subject) && !hasOtherObject(press, subject);
}
