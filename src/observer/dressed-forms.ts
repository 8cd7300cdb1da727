// Longer or shorter ways in which a field writes the value that it was given. Each must keep all that the text said.

const WEB_ADDRESS = /^[\p{L}\d-]+(?:\.[\p{L}\d-]+)+(?::\d+)?(?:[/?#]\S*)?$/u;
const PHONE = /^\+?[\d\s()./-]+$/;
const DATE = /^(?:(\d\d?) ?[-/.] ?)?(\d\d?) ?[-/.] ?(\d\d|\d{4})$/;
const HIDDEN = /^([^•●∗*]*)([•●∗*]{3,})([^•●∗*]*)$/;
/** From here on, a year of two digits is read as in the 1900s, as POSIX has it. */
const CENTURY_PIVOT = 69;

/** "acme.test" may become "https://acme.test/". A scheme that was typed must stay. */
export function hasGainedScheme(typed: string, held: string): boolean {
  const forms = /[/?#]/.test(typed) ? [typed] : [typed, `${typed}/`];
  const [, rest] = /^https?:\/\/(.*)$/.exec(held) ?? [];
  return rest !== undefined && WEB_ADDRESS.test(typed) && forms.includes(rest);
}

/** "020 7946 0958" may become "+44 20 7946 0958". The countries with the codes 1 and 7 dial no leading zero. */
export function isInternationalForm(typed: string, held: string): boolean {
  if (!PHONE.test(typed) || !PHONE.test(held) || typed.startsWith('+') || !held.startsWith('+')) return false;
  const [, zeros, number] = /^(00?)([1-9]\d{6,})$/.exec(typed.replace(/\D/g, '')) ?? [];
  const found = held.replace(/\D/g, '');
  if (!number || !found.endsWith(number)) return false;
  return (zeros === '00' ? /^$/ : /^[2-689]\d\d?$/).test(found.slice(0, -number.length));
}

/** "3/9/31" may become "03/09/2031", and "04/2031" "04 / 31". The other parts keep their order. */
export function differsInYearLength(typed: string, held: string): boolean {
  const [wanted, found] = [DATE.exec(typed), DATE.exec(held)];
  if (!wanted || !found || wanted[3]?.length === found[3]?.length) return false;
  // With one point, as in 4.31, the text is a number.
  if (!wanted[1] && (typed + held).includes('.')) return false;
  const partsOf = ([, first, second, year = '']: RegExpExecArray): string =>
    String([first, second, year.padStart(4, Number(year) < CENTURY_PIVOT ? '20' : '19')].map(Number));
  return partsOf(wanted) === partsOf(found);
}

/** Whether `held` is the text with a part hidden, as "•••••6789" is. What shows must be the text's own start and end. */
export function isHiddenForm(typed: string, held: string): boolean {
  const [wanted = '', found = ''] = [typed, held].map((text) => text.replace(/[\s()./-]/g, ''));
  const [, head = '', marks, tail = ''] = HIDDEN.exec(found) ?? [];
  if (!marks || head.length + tail.length >= wanted.length) return false;
  // Where the end is hidden too, only the length shows that nothing was cut off.
  return wanted.startsWith(head) && wanted.endsWith(tail) && (tail.length >= 2 || found.length === wanted.length);
}
