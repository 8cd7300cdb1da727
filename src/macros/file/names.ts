import { Failure } from '../../core/failure.js';
import { LIMITS } from '../../core/limits.js';
import { byteLength, oneLine, quote } from '../../core/text.js';

const EXTENSION = '.json';
/**
 * The characters to escape in a file name: any that an operating system forbids or reads as a path, a leading dot
 * (which hides a file), the first letter of a Windows device name such as "con", and `%` itself.
 */
const UNSAFE = /[\\/:*?"<>|%]|^\.|^(?=(?:con|prn|aux|nul|com\d|lpt\d) *(?:\.|$))./gi;

function escapeCharacter(character: string): string {
  return `%${character.charCodeAt(0).toString(16).toUpperCase()}`;
}

/** The name of a macro's file. Letters of every alphabet are kept, and no macro name can lead out of the folder. */
export function fileNameOf(name: string): string {
  return name.replace(UNSAFE, escapeCharacter) + EXTENSION;
}

/** The name of the macro that a file holds, or undefined if the file is hidden or is not a `.json` file. */
export function nameOfFile(file: string): string | undefined {
  if (file.startsWith('.') || !file.toLowerCase().endsWith(EXTENSION)) return undefined;
  const stem = file.slice(0, -EXTENSION.length).normalize('NFC');
  return stem.replace(/%([2-7][\dA-F])/g, (_, hex: string) => String.fromCharCode(Number.parseInt(hex, 16)));
}

/** Normalizes a macro name that a user typed. Throws `invalid_request` if the name is empty or too long. */
export function parseName(given: string | undefined): string {
  const name = oneLine(given ?? '')
    .toWellFormed()
    .normalize('NFC');
  if (!name) throw new Failure('invalid_request', 'the macro has no name', 'Give one, such as "daily-check-in"');
  if (byteLength(fileNameOf(name)) - EXTENSION.length > LIMITS.macroNameBytes) {
    const cause = `the macro name ${quote(name, 40)} is longer than ${LIMITS.macroNameBytes} bytes`;
    throw new Failure('invalid_request', cause, 'Give a shorter one');
  }
  return name;
}

/** Case is ignored on every system, as the disks of macOS and Windows ignore it. */
export function isSameName(one: string, other: string): boolean {
  return one.normalize('NFC').toLowerCase() === other.normalize('NFC').toLowerCase();
}
