import { readFileSync } from 'node:fs';
import type { Reply } from './reply.js';

export type Cells = Record<string, string>;

/** The rows in the JSON file that a reply names. */
export function rowsIn(reply: Reply): Cells[] {
  const path = reply.field('file');
  return path ? JSON.parse(readFileSync(path, 'utf8')) : [];
}

export const upTo = (count: number, from: number = 1): number[] => Array.from({ length: count }, (_, at) => from + at);
