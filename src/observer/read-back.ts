/** How a field's content compares with the text that was typed. Only `different` is a failure. */
export type ReadBack = 'same' | 'reformatted' | 'different';

const NUMBER = /^[^\p{L}\p{N}-]{0,2}-?\d[\d,]*(?:\.\d+)?[^\p{L}\p{N}]{0,2}$/u;

function lettersAndDigits(text: string): string {
  return text.replace(/[^\p{L}\p{N}\p{M}]/gu, '').toLowerCase();
}

function numberIn(text: string): number {
  return Number(text.replace(/[^\d.-]/g, ''));
}

/**
 * Compares typed text with what the field then holds. An input mask may add or move punctuation, and an editor may tidy
 * white space. Any other loss or change is `different`.
 */
export function compareReadBack(typed: string, held: string): ReadBack {
  if (held === typed.replace(/\r\n?/g, '\n')) return 'same';
  const [wanted, found] = [typed, held].map((text) => text.normalize('NFC').replace(/\s+/g, ' ').trim()) as [
    string,
    string,
  ];
  if (wanted.toLowerCase() === found.toLowerCase()) return 'reformatted';
  // "1000" may become "$1,000.00", but "1.5" may not become "15", nor "1250" "12.50".
  if (NUMBER.test(wanted) && NUMBER.test(found))
    return numberIn(wanted) === numberIn(found) ? 'reformatted' : 'different';
  const [wantedCore, foundCore] = [lettersAndDigits(wanted), lettersAndDigits(found)];
  const gainedDialCode =
    found.startsWith('+') &&
    wantedCore.length >= 7 &&
    /^\d{1,3}$/.test(foundCore.replace(wantedCore, '')) &&
    foundCore.endsWith(wantedCore);
  if (wantedCore !== foundCore && !gainedDialCode) return 'different';
  const separators = /^[\d\W]{6,}$/.test(wanted) ? /[\s()./+-]/ : /[\s()/-]/;
  const signs = [...wanted.replace(/[\p{L}\p{N}\p{M}]/gu, '')].filter((sign) => !separators.test(sign));
  const count = (text: string, sign: string): number => text.split(sign).length;
  return signs.every((sign) => count(found, sign) >= count(wanted, sign)) ? 'reformatted' : 'different';
}
