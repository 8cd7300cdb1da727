/** Whether all of `text` fits a pattern in which `*` is any run of characters and `?` any one. Case is ignored. */
export function fitsGlob(text: string, pattern: string): boolean {
  const [given, wanted] = [text.toLowerCase(), pattern.toLowerCase()];
  let [at, next] = [0, 0];
  // Going back only to the last star keeps the time polynomial, whatever the pattern.
  let star: { at: number; next: number } | undefined;
  while (at < given.length) {
    if (wanted[next] === '*') star = { at, next: ++next };
    else if (wanted[next] === '?' || wanted[next] === given[at]) [at, next] = [at + 1, next + 1];
    else if (star) [at, next] = [++star.at, star.next];
    else return false;
  }
  return /^\**$/.test(wanted.slice(next));
}
