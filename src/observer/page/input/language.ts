import { decimalMarkOf } from '../../numbers.js';
import type { FieldFormat } from '../../read-back.js';
import { closest, matches } from '../dom/dom.js';

/** The language that the page declares for the element, or "". */
export function languageOf(element: Element): string {
  return closest(element, (at) => matches(at, '[lang]'))?.getAttribute('lang') ?? '';
}

/** How the element's language writes numbers and dates. */
export function localFormatOf(element: Element): FieldFormat {
  const language = languageOf(element);
  const decimalMark = decimalMarkOf(language);
  // Plain "en" does not say whether the day or the month comes first.
  if (!decimalMark || language === 'en') return { decimalMark };
  const parts = new Intl.DateTimeFormat(language)
    .formatToParts()
    .filter(({ type }) => /^(?:day|month|year)$/.test(type));
  return { decimalMark, dateOrder: parts.map(({ type }) => type[0]).join('') };
}
