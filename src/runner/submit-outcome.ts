// What a page made of a submit that it did not plainly refuse.
import { type FormFeedback, keepsForm, saysSaved, speaksOfRefusal } from '../observer/form-feedback.js';

export interface SubmitOutcome {
  url: string;
  hasWritten: boolean;
  /** The form's fields are there again, filled or not. */
  isFormThere: boolean;
  isFormKept: boolean;
  saysSaved: boolean;
  /** The new words outside the rows of a list, and those of an alert. */
  news: string[];
  /** The new words in the rows of a list. */
  listed: string[];
  /** The task pressed nothing after it, so nothing answered what the page then asked. */
  isLast: boolean;
}

export interface SubmitReadings {
  before?: FormFeedback;
  /** Absent while a dialog stops the page. */
  after?: FormFeedback;
  /** The words of the dialog that the submit raised. */
  dialog?: string;
}

const NO_MARKS = {
  isOld: false,
  isLive: true,
  isInForm: false,
  isInRow: false,
  isMarkedError: false,
  isMarkedSuccess: false,
  isRed: false,
};

export function outcomeOf(
  { before, after, dialog }: SubmitReadings,
  facts: Pick<SubmitOutcome, 'url' | 'hasWritten' | 'isLast'>,
): SubmitOutcome {
  const old = new Set(before?.messages.map(({ text }) => text));
  const fresh = [
    ...(dialog ? [{ ...NO_MARKS, text: dialog }] : []),
    ...(after?.brief ?? []),
    ...(after?.messages.filter(({ text, isOld }) => !isOld && !old.has(text)) ?? []),
  ];
  const news = fresh.filter(({ isInRow }) => !isInRow);
  const names = new Set(after?.fields.map(({ name }) => name));
  const fields = before?.fields ?? [];
  const isFormThere = fields.length > 0 && fields.filter(({ name }) => names.has(name)).length * 2 > fields.length;
  return {
    ...facts,
    isFormThere,
    isFormKept: isFormThere && before !== undefined && after !== undefined && keepsForm(before, after),
    saysSaved: news.filter(({ text, isMarkedSuccess }) => isMarkedSuccess || !speaksOfRefusal(text)).some(saysSaved),
    news: news.map(({ text }) => text),
    listed: fresh.flatMap(({ text, isInRow }) => (isInRow ? text : [])),
  };
}
