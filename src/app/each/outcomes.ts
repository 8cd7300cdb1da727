// With no checks, an app may turn a row down in words that no rule knows. That row then ends unlike the others.
import { quote } from '../../core/text.js';
import { speaksOfRefusal, tellsOfFailure } from '../../observer/form-feedback.js';
import { hasWords, wordsOf } from '../../observer/wording.js';
import type { SubmitOutcome } from '../../runner/submit-outcome.js';
import { parseUrl } from '../../safety/hosts.js';
import type { Batch, BatchRow } from './batch.js';

/** A shorter cell, or a number, may stand on the page by chance. */
const TELLING_CELL = /\p{L}.{2}/u;
const QUESTION = /[?？؟](?:\s|$)/;
const OFFERS_MORE = /\b(?:add|create|enter) (?:another|more|one more)\b/i;
/** A count with its noun, which changes from "1 person" to "2 people". */
const COUNT = /\d+ \p{L}+/gu;
/** A part of an address that differs from record to record. */
const RECORD_ID = /\d|[a-z].*[A-Z]|.{20}/;

/** An outcome without what is the row's own. */
interface Ending {
  outcome: SubmitOutcome;
  path: string;
  phrases: string[];
  /** The page has let go of the form, and shows one of the row's cells. */
  showsRow: boolean;
  /** The page tells of a failure, in words that are not the row's own. */
  hasFailure: boolean;
}

function endingOf(outcome: SubmitOutcome, { cells }: BatchRow): Ending {
  const texts = Object.values(cells);
  const own = new Set(texts.flatMap(wordsOf));
  const isOwn = (word: string): boolean => own.has(word) || /\d/.test(word);
  const { pathname = '', hash = '' } = parseUrl(outcome.url) ?? {};
  const parts = `${pathname}${hash.split('?')[0]}`.split('/');
  const shown = [...outcome.news.filter((text) => !speaksOfRefusal(text)), ...outcome.listed];
  const hasFailure = !texts.some(tellsOfFailure) && outcome.news.some(tellsOfFailure);
  return {
    outcome,
    hasFailure,
    path: parts.map((part) => (RECORD_ID.test(part) || wordsOf(part).every(isOwn) ? '*' : part)).join('/'),
    phrases: outcome.news
      .map((text) => String(wordsOf(text.replace(COUNT, '')).filter((word) => !isOwn(word))))
      .filter(Boolean),
    // A duplicate may lead to the record that was there, which shows the same cells.
    showsRow:
      !outcome.isFormKept &&
      !hasFailure &&
      texts.some((cell) => TELLING_CELL.test(cell) && shown.some((text) => hasWords(text, cell))),
  };
}

function hasSign({ outcome, showsRow }: Ending): boolean {
  return outcome.saysSaved || showsRow;
}

function areAlike(a: Ending, b: Ending): boolean {
  const facts = ['hasWritten', 'isFormKept', 'isFormThere'] as const;
  if (a.hasFailure !== b.hasFailure || facts.some((fact) => a.outcome[fact] !== b.outcome[fact])) return false;
  const showRows = a.showsRow && b.showsRow;
  // A record's own page may have any name, such as a slug in another script, and any words.
  if (showRows ? a.path.split('/').length !== b.path.split('/').length : a.path !== b.path) return false;
  if (showRows && !a.outcome.isFormThere) return true;
  if (a.outcome.isFormThere && a.outcome.saysSaved !== b.outcome.saysSaved) return false;
  return a.phrases.some((each) => b.phrases.includes(each)) || (!a.phrases.length && !b.phrases.length);
}

/** The doubt that needs no other row to compare with. */
function plainDoubt({ outcome, showsRow }: Ending): string | undefined {
  const { news, isLast, isFormThere, isFormKept, hasWritten } = outcome;
  if (!isLast) return undefined;
  const question = isFormKept ? news.find((text) => QUESTION.test(text) && !OFFERS_MORE.test(text)) : undefined;
  if (question) return `the page asks ${quote(question, 160)}, and no step answers`;
  const refusal = isFormThere && !showsRow ? news.find(speaksOfRefusal) : undefined;
  if (refusal) return `the page says ${quote(refusal, 160)}`;
  const isIgnored = isFormKept && !hasWritten && !outcome.listed.length;
  return isIgnored ? `the form is still filled in, and sent nothing${saying(outcome)}` : undefined;
}

function saying({ news }: SubmitOutcome): string {
  return news.length ? `; the page says ${quote(news.slice(0, 2).join(' '), 160)}` : '';
}

function unlike({ outcome }: Ending): string {
  return `it ended unlike other rows, with no word that it was saved${saying(outcome)}`;
}

export class Outcomes {
  #usual: Ending | undefined;
  /** The rows that are done although no row that ended as they did had a sign of being stored. */
  #unproven: { id: string; cause: string }[] = [];

  /** The reason to doubt that the row was stored, if there is one. */
  doubt(row: BatchRow, outcome: SubmitOutcome): string | undefined {
    if (outcome.saysSaved) return undefined;
    const [ending, usual] = [endingOf(outcome, row), this.#usual];
    const isUsual = !usual || areAlike(usual, ending) || (ending.showsRow && !hasSign(usual));
    return plainDoubt(ending) ?? (isUsual ? undefined : unlike(ending));
  }

  /** Learns from a row, and makes earlier rows uncertain if it shows that they may be the odd ones. */
  add(batch: Batch, row: BatchRow, outcome: SubmitOutcome): void {
    const [ending, usual] = [endingOf(outcome, row), this.#usual];
    if (!outcome.saysSaved && plainDoubt(ending)) return;
    const isAlike = !usual || areAlike(usual, ending);
    if (!isAlike && (hasSign(ending) || this.#unproven.length === 1))
      for (const { id, cause } of this.#unproven.splice(0)) {
        const earlier = batch.rows.find((each) => each.id === id && each.status === 'done');
        if (earlier) batch.mark(earlier, 'sent', cause);
        this.#usual = undefined;
      }
    if (row.status !== 'done') return;
    if (hasSign(ending)) [this.#usual, this.#unproven] = [ending, []];
    else if (!usual || !hasSign(usual)) {
      this.#usual = ending;
      this.#unproven.push({ id: row.id, cause: unlike(ending) });
    }
  }
}
