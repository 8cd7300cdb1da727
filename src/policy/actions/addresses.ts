import { FILE_NAME } from '../../runner/grammar/places.js';
import { toUrl } from '../../safety/domains.js';

const REST = '[^\\s"\'”<>]*[^\\s"\'”<>.,;:!?)]';
const HOST = '(?:[\\p{L}\\d-]+\\.)+\\p{L}{2,}|localhost|\\d{1,3}(?:\\.\\d{1,3}){3}';
/** A whole address, or a host with an optional port and path. The parts of an email address are neither. */
const ADDRESS = new RegExp(
  `\\bhttps?://${REST}|(?<![^\\s"'“(])(?:${HOST})(?::\\d{1,5})?(?![\\p{L}\\d@_-]|\\.[\\p{L}\\d])(?:[/?#]${REST})?`,
  'giu',
);

/** The addresses that a goal names, with or without `http://`. "notes.md" is a site only after words such as "go to". */
export function addressesIn(goal: string): string[] {
  const isSite = ({ 0: address, index }: RegExpExecArray): boolean =>
    !FILE_NAME.test(address) ||
    /\b(?:(?:go|navigate|browse) to|visit|on|at) "?$/i.test(goal.slice(Math.max(0, index - 20), index));
  return [...new Set([...goal.matchAll(ADDRESS)].filter(isSite).map(([address]) => address))];
}

export function isAt(address: string, url: string): boolean {
  try {
    return toUrl(address) === url;
  } catch {
    return false;
  }
}
