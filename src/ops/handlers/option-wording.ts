// The ways in which one text names options: several of them, a path to one, or a new one.
import { escapeRegExp } from '../../core/text.js';
import { fold } from '../../observer/wording.js';

function partsOf(text: string, separator: RegExp): string[] {
  const parts = text.split(separator).map((part) => part.trim().replace(/^["“]|["”]$/g, ''));
  return parts.length > 1 && parts.every(Boolean) ? parts : [];
}

/** The parts of "Red, Green and Blue". Empty if the text lists nothing. A comma inside a number parts nothing. */
export function listedIn(text: string): string[] {
  return partsOf(text, /(?:(?<!\d),|,(?!\d))\s*(?:and\s+)?|\s+and\s+/i);
}

/** The levels of "Europe > Spain" or "Europe / Spain". Empty if the text is no path. */
export function pathIn(text: string): string[] {
  const byArrows = partsOf(text, /-?>|[›»→]/);
  return byArrows.length ? byArrows : partsOf(text, /\//);
}

/** Whether an option's label offers to make a new option of `text`, as `Create "Mercury"` does. */
export function offersToCreate(label: string, text: string): boolean {
  const words = escapeRegExp(fold(text));
  const quoted = `(?:create|add|new|use)\\b[^"':]{0,20}(?:["']${words}["'].{0,30}|: ${words})`;
  const unquoted = `(?:create|add)(?: new)? ${words}|${words} \\((?:new|create|add)\\b[^)]{0,20}\\)`;
  return new RegExp(`^(?:\\+ ?)?(?:${quoted}|${unquoted})$`).test(fold(label));
}
