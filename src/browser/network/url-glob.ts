import { fitsGlob } from '../../core/glob.js';
import { parseUrl } from '../../safety/hosts.js';

const MOST_ALTERNATIVES = 64;

/** `*.{png,jpg}` as `*.png` and `*.jpg`. */
function alternativesOf(pattern: string): string[] {
  let patterns = [''];
  for (const [at, piece] of pattern.split(/\{([^{},]*,[^{}]*)\}/).entries()) {
    const endings = at % 2 ? piece.split(',') : [piece];
    if (patterns.length * endings.length > MOST_ALTERNATIVES) return [pattern];
    patterns = patterns.flatMap((start) => endings.map((ending) => start + ending));
  }
  return patterns;
}

function decoded(text: string): string {
  try {
    return decodeURI(text);
  } catch {
    return text;
  }
}

/** Whether a request's address fits a glob, which may leave out the scheme, the origin or the query, or be a host. */
export function fitsUrl(address: string, pattern: string): boolean {
  const url = parseUrl(address);
  if (!url) return false;
  const { protocol, host, hostname, pathname, search } = url;
  const paths = [`${protocol}//${host}${pathname}`, host + pathname, pathname, pathname.slice(1)];
  const forms = [...paths, ...paths.map((path) => path + search), host, hostname];
  if (pathname === '/') forms.push(`${protocol}//${host}`);
  const spellings = [...new Set([...forms, ...forms.map(decoded)])];
  return alternativesOf(pattern.trim()).some((glob) => spellings.some((spelling) => fitsGlob(spelling, glob)));
}
