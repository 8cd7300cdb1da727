// Tells words that report work in progress from ordinary text that starts like them, such as "Working hours".

const VERB = '(?:loading|saving|searching|processing|sending|submitting|working)';
const SURELY_BUSY = new RegExp(`^(?:${VERB}(?:.{0,40}(?:…|\\.\\.\\.|please wait.?)|\\W*)|please wait\\b.{0,40})$`, 'i');
/** "Saving your changes" and "Chargement…", but also "Saving tips" and "Save as…". A text with a price is neither. */
const BUSY_IF_NEW = new RegExp(`^(?:${VERB}\\b\\P{Sc}{0,40}|\\p{L}+(?: \\p{L}+){0,2} ?(?:…|\\.\\.\\.))$`, 'iu');

/** `isNew` says whether the text has appeared since the input. */
export function soundsBusy(text: string, isNew: () => boolean): boolean {
  return SURELY_BUSY.test(text) || (BUSY_IF_NEW.test(text) && isNew());
}
