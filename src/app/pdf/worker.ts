// The entry point of dist/pdf-worker.js, which parses one PDF and ends.
import { readFile, stat } from 'node:fs/promises';
import { parentPort, workerData } from 'node:worker_threads';
import { type PdfSource, type PdfText, TOO_LARGE, unread } from '../../browser/pdf/pdf-text.js';
import { LIMITS } from '../../core/limits.js';
import { extractText, noteWarning } from './extract-text.js';

async function textOf(source: PdfSource): Promise<PdfText> {
  if ('base64' in source) return extractText(Buffer.concat(source.base64.map((block) => Buffer.from(block, 'base64'))));
  const file = await stat(source.path).catch(() => undefined);
  if (!file?.isFile()) return unread('is not on this machine where the browser saved it');
  return file.size > LIMITS.pdfBytes ? unread(TOO_LARGE) : extractText(await readFile(source.path));
}

console.warn = noteWarning;
parentPort?.postMessage(await textOf(workerData));
