// Tells from what a page shows before and after a submit whether it refused the form.
import { quote } from '../core/text.js';
import { describeNegation, findWholeWords } from './whole-words.js';
import { hasWords, saysLoading, UNSPACED } from './wording.js';

/** A short block of text, and the signs that it is a message. */
export interface FormMessage {
  text: string;
  /** The same document showed it before its last input. */
  isOld: boolean;
  /** It is in an alert, a status or another live region. */
  isLive: boolean;
  /** It is in a message box: a dialog that asks nothing, and can only be closed or tried again. */
  isInMessageBox?: boolean;
  isInForm: boolean;
  /** It is in a row or card outside the form, where red words are usually data, such as "Payment failed". */
  isInRow: boolean;
  isMarkedError: boolean;
  isMarkedSuccess: boolean;
  isRed: boolean;
}

export interface FormField {
  name: string;
  /** The validation message, possibly empty, when the field is invalid. */
  invalid?: string;
  /** Only the browser would call it invalid, and its form has turned the browser's validation off. */
  isUnenforced: boolean;
  isEmpty: boolean;
}

export interface FormFeedback {
  messages: FormMessage[];
  fields: FormField[];
  /** The messages that came and went while the last input settled, oldest first. */
  brief?: FormMessage[];
}

export interface SubmitEvidence {
  /** Absent if the page was not read before the press. */
  before?: FormFeedback;
  after: FormFeedback;
  /** The submit loaded a page. */
  isNewPage: boolean;
  /** The submit sent a write that was answered without an error status. */
  hasWritten: boolean;
  /** The field that the submit itself typed into. */
  typedInto?: string;
}

export type Complaint = { kind: 'message'; text: string } | { kind: 'field'; name: string; text: string };

const REFUSAL =
  /\b(?:errors?|fail(?:ed|ure|s)?|invalid|incorrect|wrong|denied|rejected|refused|declined|exceeded|unavailable|oops|forbidden|expired|unable|cannot|unsuccessful|must|required|missing|already (?:taken|exists?|in use|registered|used|been taken)|is taken|too (?:short|long|many|large|big|small|weak)|try again|please (?:enter|fill|correct|fix|choose|select|provide)|(?:could|can|was|were|is|does|do|did)(?: not|n['’]t)|can['’]t|not (?:be |been )?(?:saved|sent|valid|allowed|accepted|found|available|created))\b|fehler|ungültig|fehlgeschlagen|erforderlich|nicht (?:ge|erlaubt)|erreur|invalide|échec|échoué|obligatoire|inválid|obligatori|no se (?:pudo|ha)|errore|\berro\b|ошибк|не удалось|エラー|失敗|失败|错误|錯誤|오류|실패/i;
/** Words that tell of a failure with no mark or colour to back them. Good news may use "must" or "required". */
const FAILURE =
  /\b(?:errors?|fail(?:ed|ure)|invalid|denied|rejected|refused|declined|forbidden|unauthori[sz]ed|exceeded|expired|unavailable|unable|unsuccessful|went wrong|try again|could(?: not|n['’]t)|(?:not|n['’]t|cannot) (?:be |been )?(?:saved|sent|created|updated|accepted|allowed|permitted|authori[sz]ed|valid)|already (?:taken|exists?|in use|registered|used|been taken)|too (?:short|long|many|large)|(?:no|insufficient|(?:not|n['’]t) have)(?: \w+)? (?:permissions?|rights|privileges|access)|changes (?:were|are|have been) (?:discarded|lost)|(?:nothing|no changes?) (?:was|were|has been|have been) saved|locked by)\b|fehler|fehlgeschlagen|erreur|échec|échoué|no se pudo|errore|\berro\b|ошибк|не удалось|エラー|失敗|失败|错误|錯誤|오류|실패/i;
const NO_REFUSAL =
  /\b(?:no|0|zero|without) (?:errors?|failures?|failed)\b|\b(?:errors?|failed): 0\b|\bno \w+(?: \w+)? (?:is )?required/gi;
const SUCCESS =
  /\b(?:thanks?|success(?:ful(?:ly)?)?|saved|sent|created|added|updated|submitted|received|deleted|removed|cancell?ed|published)\b|danke|vielen dank|gespeichert|erfolgreich|merci|enregistré|gracias|guardad|grazie|obrigad|спасибо|сохранен|ありがとう|しました|成功|감사/i;
/** A count of none, as in "0 rows created" or "Created: 0". */
const NONE_DONE = /(?<![\d.,])\b0 (?:\p{L}+ ){0,2}(?:saved|sent|created|added|updated)\b|\b\p{L}+: 0\b(?![.,]\d)/giu;
const NEGATION = /\b(?:not|no|never|nothing|already|before|until|nicht|kein\w*|pas|non|não)\b|n['’]t\b|не /i;
const LEGEND = /\*|\b(?:all|marked) (?:\w+ )?fields\b|\bfields marked\b/i;
const ASKS_FOR_VALUE = /required|blank|empty|fill|erforderlich|obligatoi?r/i;
const PROGRESS = /^\p{L}{2,}ing\b|(?:…|\.\.\.)$/u;
/** The words of a counter's badge, which is often red. */
const BADGE = /^\d+\+? (?:pending|unread|new) \p{L}+$/iu;
const MOST_NAMED = 3;

/** Whether the words say that something was refused or went wrong. */
export function speaksOfRefusal(text: string): boolean {
  return REFUSAL.test(text.replace(NO_REFUSAL, ''));
}

/** As `speaksOfRefusal`, for words that need no mark or colour to back them. */
export function tellsOfFailure(text: string): boolean {
  return FAILURE.test(text.replace(NO_REFUSAL, ''));
}

/** Whether a script's alert turns a form down. "Saved. The name cannot be changed later." does not. */
export function alertRefuses(text: string): boolean {
  const [first = ''] = text.split(/(?<=[.!])\s/);
  const startsWell = speaksOfSuccess(first) && !NEGATION.test(first) && !speaksOfRefusal(first);
  return tellsOfFailure(text) || (speaksOfRefusal(text) && !startsWell);
}

function speaksOfSuccess(text: string): boolean {
  return SUCCESS.test(text.replace(NONE_DONE, ''));
}

function isSuccess({ text, isMarkedSuccess, isMarkedError }: FormMessage): boolean {
  if (speaksOfRefusal(text)) return isMarkedSuccess && !isMarkedError && speaksOfSuccess(text);
  return (isMarkedSuccess && !isMarkedError) || (speaksOfSuccess(text) && !NEGATION.test(text));
}

/** "Uploading 2 files" promises nothing, while "Booking saved" and "Saving failed" say how it ended. */
function isProgress({ text }: FormMessage): boolean {
  return (
    PROGRESS.test(text) &&
    !speaksOfRefusal(text) &&
    !(speaksOfSuccess(text) && !/\p{L}(?:…|\.\.\.)$/u.test(text)) &&
    !/^\S+ \p{L}+ed\b/u.test(text)
  );
}

/**
 * Whether a message is worth telling of after the run has gone on past it. `isUrgent` says that it is marked as an alert,
 * an error or a warning. A request for a value is not, since later steps answer it.
 */
export function isWarning(text: string, isUrgent: boolean): boolean {
  if (!isPhrase(text) || ASKS_FOR_VALUE.test(text)) return false;
  return speaksOfRefusal(text) || (isUrgent && !saysLoading(text) && !(speaksOfSuccess(text) && !NEGATION.test(text)));
}

/** Whether it has more than a sign, an amount or a one-word badge. */
function isPhrase(text: string): boolean {
  return /\p{L}{2}\S* .*\p{L}{2}/u.test(text) || UNSPACED.test(text);
}

/** A mark or a colour alone also dresses data, such as an overdue bill, so the words or the place have to agree. */
function isError(message: FormMessage, isFormThere: boolean, isAlone: boolean = false): boolean {
  const { text, isLive, isInForm, isInRow, isMarkedError, isRed } = message;
  if (isSuccess(message) || !/\p{L}/u.test(text) || (LEGEND.test(text) && ASKS_FOR_VALUE.test(text))) return false;
  if (isInRow) return isMarkedError && isFormThere && /\S \S+ \S/.test(text) && speaksOfRefusal(text);
  if (message.isInMessageBox && !saysSaved(message) && tellsOfFailure(text)) return true;
  if (speaksOfRefusal(text)) return isMarkedError || isRed || isLive;
  if (!isFormThere) return isMarkedError && isLive;
  return isMarkedError
    ? isInForm || isLive || isPhrase(text)
    : isRed && (isInForm || isLive || isAlone) && isPhrase(text) && !BADGE.test(text);
}

/** What the page holds against a submit. It is empty if the form was accepted, or if nothing says otherwise. */
export function complaintsOf({ before, after, isNewPage, hasWritten, typedInto }: SubmitEvidence): Complaint[] {
  const earlier = new Map(before?.fields.map((field) => [field.name, field]));
  const fields = after.fields.filter(({ name }) => earlier.has(name));
  const isFormThere = before?.fields.length ? fields.length * 2 >= before.fields.length : !isNewPage;
  const oldTexts = new Set(before?.messages.map(({ text }) => text));
  // A hint that turns red is as new as a message that appears.
  const oldErrors = new Set(before?.messages.flatMap((each) => (isError(each, true) ? [each.text] : [])));
  const isOld = ({ text, isOld }: FormMessage): boolean => isOld || oldTexts.has(text);
  const fresh = after.messages.filter((message) => !isOld(message));
  const isThanked = fresh.some((message) => !message.isInRow && isSuccess(message));
  // A form that is emptied for its next use may at once ask for its required fields again.
  const wasFilled = fields.filter(({ name }) => name === typedInto || !earlier.get(name)?.isEmpty);
  const wasEmptied = !isNewPage && wasFilled.length > 0 && wasFilled.some(({ isEmpty }) => isEmpty);
  // A page that takes no notice of a submit, or comes back as it was, stands by the complaints that it had.
  const isUnmoved = !isThanked && isFormThere && !wasEmptied && !fresh.length && (isNewPage || !hasWritten);

  const messages = after.messages.filter((message) => {
    const { text, isMarkedError, isInForm } = message;
    if (!isError(message, isFormThere, !isOld(message) && fresh.length <= 2)) return false;
    const isOfOmission = !isThanked && fields.some((field) => !wasFilled.includes(field) && hasWords(text, field.name));
    if ((wasEmptied || isThanked) && ASKS_FOR_VALUE.test(text) && !isOfOmission) return false;
    if (isThanked) {
      const isPlain = speaksOfRefusal(text)
        ? isMarkedError || message.isRed
        : isMarkedError && (isInForm || message.isLive);
      return !isOld(message) && isPlain;
    }
    if (!isOld(message) || (oldTexts.has(text) && !oldErrors.has(text))) return true;
    return isUnmoved && isMarkedError && (isInForm || message.isLive) && speaksOfRefusal(text);
  });
  const invalid = fields.filter(({ name, invalid, isEmpty, isUnenforced }) => {
    if (isUnenforced && !messages.length && (hasWritten || fresh.length > 0)) return false;
    if (invalid === undefined || isThanked || !isFormThere || (wasEmptied && isEmpty)) return false;
    return earlier.get(name)?.invalid === undefined || isUnmoved || messages.length > 0;
  });
  // An error that has gone still counts, unless the page went on to say that all is well.
  const { brief = [] } = after;
  const passed = (isThanked ? [] : brief.slice(brief.findLastIndex(isSuccess) + 1)).filter(
    (each) => isError(each, isFormThere) && !isProgress(each) && !(wasEmptied && ASKS_FOR_VALUE.test(each.text)),
  );
  messages.push(...passed);
  const named = new Set(invalid.map((field) => field.invalid));
  return [
    ...invalid.map(({ name, invalid: text = '' }): Complaint => ({ kind: 'field', name, text })),
    ...messages.flatMap(({ text }): Complaint[] => (named.has(text) ? [] : [{ kind: 'message', text }])),
  ];
}

export function saysSaved(message: FormMessage): boolean {
  const { text } = message;
  return isSuccess(message) || (speaksOfSuccess(text) && !NEGATION.test(text) && !/\bbe \w+ed\b/.test(text));
}

/** Whether most of a form's values still stand after its submit, with no new word that they were saved. */
export function keepsForm(before: FormFeedback, after: FormFeedback): boolean {
  const filledIn = ({ fields }: FormFeedback): string[] => fields.flatMap(({ name, isEmpty }) => (isEmpty ? [] : name));
  const [earlier, later] = [filledIn(before), filledIn(after)];
  const isNew = ({ text }: FormMessage): boolean => !before.messages.some((each) => each.text === text);
  if (after.messages.some((each) => !each.isInRow && isNew(each) && saysSaved(each))) return false;
  return earlier.filter((name) => later.includes(name)).length * 2 >= earlier.length;
}

/** Whether the page has the same words and fields as before a submit, apart from words such as "Saving…". */
export function showsNothingNew(before: FormFeedback, after: FormFeedback, typedInto?: string): boolean {
  const keyOf = ({ messages, fields }: FormFeedback): string =>
    JSON.stringify([
      messages.flatMap(({ text }) => (saysLoading(text) ? [] : text)),
      fields.map(({ name, isEmpty }) => [name, isEmpty && name !== typedInto]),
    ]);
  return !after.brief?.length && keyOf(before) === keyOf(after);
}

/**
 * The message with `words` that came and went, unless the page has since taken it back or complained. `parting` are
 * the messages of the page before this one.
 */
export function findBriefMessage(
  feedback: FormFeedback,
  words: string,
  parting: FormMessage[] = [],
): string | undefined {
  const { messages } = feedback;
  // A page that is leaving may well say "Loading…", which takes nothing back.
  const brief = [...parting.filter((each) => !isProgress(each)), ...(feedback.brief ?? [])];
  const isNotice = (each: FormMessage): boolean =>
    !each.isInRow && !isProgress(each) && (each.isLive || isSuccess(each));
  const found = brief.findLast((each) => isNotice(each) && findWholeWords([each.text], words));
  if (!found) return undefined;
  const later = [...brief.slice(brief.indexOf(found) + 1), ...messages.filter(({ isOld }) => !isOld)];
  const takesBack = (each: FormMessage): boolean =>
    isError(each, true) ||
    (!each.isInRow && speaksOfRefusal(each.text)) ||
    describeNegation([each.text], words) !== undefined ||
    // A status line that has moved on, from "Connected" to "Offline", is no toast that has gone.
    (each.isLive && !isSuccess(each) && parting.includes(each) === parting.includes(found));
  return later.some(takesBack) ? undefined : found.text;
}

export function describeComplaints(complaints: readonly Complaint[]): string {
  const words = complaints.map((each) =>
    each.kind === 'message'
      ? `the page says ${quote(each.text, 160)}`
      : `${quote(each.name)} is invalid${each.text ? ` (${quote(each.text)})` : ''}`,
  );
  return [...new Set(words)].slice(0, MOST_NAMED).join(', ');
}
