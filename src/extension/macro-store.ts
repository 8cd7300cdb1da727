import * as z from 'zod';
import { Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { quote } from '../core/text.js';
import { decodeMacro } from '../macros/file/decode.js';
import { parseMacro } from '../macros/file/format.js';
import type { Macro } from '../macros/file/macro.js';
import { nameOfFile, parseName } from '../macros/file/names.js';

const KEY_PREFIX = 'macro:';

/** A file's own text is what is stored, so an export gives back what was imported. */
const storedSchema = z.object({ name: z.string(), source: z.string(), previous: z.string().optional() });

export type ExtensionMacro = z.output<typeof storedSchema>;

/** Names that differ only in case are one macro, as they are on the server. */
function keyOf(name: string): string {
  return KEY_PREFIX + name.toLowerCase();
}

export function macroIn({ name, source }: ExtensionMacro): Macro {
  return parseMacro(source, name, quote(name));
}

export async function listMacros(): Promise<ExtensionMacro[]> {
  return Object.entries(await chrome.storage.local.get(null))
    .filter(([key]) => key.startsWith(KEY_PREFIX))
    .map(([, stored]) => storedSchema.parse(stored))
    .sort((a, b) => a.name.localeCompare(b.name));
}

/** Saves a macro, and keeps the version that it replaces. */
export async function saveMacro(name: string, source: string): Promise<void> {
  const key = keyOf(name);
  const before = storedSchema.optional().parse((await chrome.storage.local.get(key))[key]);
  if (before?.source !== source) await chrome.storage.local.set({ [key]: { name, source, previous: before?.source } });
}

export async function importMacro(file: File): Promise<void> {
  if (file.size > LIMITS.macroBytes) {
    const cause = `${quote(file.name)} is larger than ${LIMITS.macroBytes} bytes`;
    throw new Failure('invalid_request', cause, 'Choose a file from the macros folder');
  }
  const source = decodeMacro(new Uint8Array(await file.arrayBuffer()));
  const { name } = parseMacro(source, parseName(nameOfFile(file.name) ?? file.name), quote(file.name));
  await saveMacro(name, source);
}

/**
 * Calls `listener` when the stored macros change. Other panels share the store, and a replay that heals writes to it.
 */
export function onStoreChange(listener: () => void): void {
  chrome.storage.local.onChanged.addListener((changes) => {
    if (Object.keys(changes).some((key) => key.startsWith(KEY_PREFIX))) listener();
  });
}

export function deleteMacro(name: string): Promise<void> {
  return chrome.storage.local.remove(keyOf(name));
}
