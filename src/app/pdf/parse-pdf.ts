// Parses PDFs in a worker thread. The server never loads the library, gets the memory back after each PDF, and can
// stop a parse that takes too much time or memory.
import { join } from 'node:path';
import { BROKEN, type PdfSource, type PdfText, unread } from '../../browser/pdf/pdf-text.js';
import { LIMITS } from '../../core/limits.js';

const MOST_MEMORY_MB = 1_000;
const MEMORY_POLL_MS = 200;
const TOO_HEAVY = `needs more than ${MOST_MEMORY_MB} MB of memory to read`;

async function parseInWorker(source: PdfSource): Promise<PdfText> {
  const { Worker } = process.getBuiltinModule('node:worker_threads');
  const worker = new Worker(join(import.meta.dirname, 'pdf-worker.js'), {
    workerData: source,
    execArgv: [],
    env: {},
    // The library prints warnings, and our standard output carries the protocol.
    stdout: true,
    stderr: true,
    resourceLimits: { maxOldGenerationSizeMb: MOST_MEMORY_MB },
  });
  const memoryBefore = process.memoryUsage.rss();
  const timers: NodeJS.Timeout[] = [];
  try {
    return await new Promise<PdfText>((resolve) => {
      // Unpacked streams lie outside the heap that `resourceLimits` bounds.
      const watchMemory = (): void => {
        if (process.memoryUsage.rss() - memoryBefore > MOST_MEMORY_MB * 1e6) resolve(unread(TOO_HEAVY));
      };
      timers.push(
        setInterval(watchMemory, MEMORY_POLL_MS),
        setTimeout(() => resolve(unread(`takes more than ${LIMITS.pdfMs / 1000} seconds to read`)), LIMITS.pdfMs),
      );
      worker.on('message', resolve);
      worker.on('error', ({ code, message }: NodeJS.ErrnoException) =>
        resolve(unread(code === 'ERR_WORKER_OUT_OF_MEMORY' ? TOO_HEAVY : `could not be read: ${message}`)),
      );
      worker.on('exit', () => resolve(unread(BROKEN)));
    });
  } finally {
    for (const timer of timers) clearTimeout(timer);
    await worker.terminate();
  }
}

let lastParse: Promise<unknown> = Promise.resolve();

/** One PDF is parsed at a time, which bounds the memory that many downloads take. */
export function parsePdf(source: PdfSource): Promise<PdfText> {
  const parse = lastParse
    .then(() => parseInWorker(source))
    .catch(({ message }: Error) => unread(`could not be read: ${message}`));
  lastParse = parse;
  return parse;
}
