import type { SessionCallOptions } from '../app/sessions.js';
import { renderCounts, totalOf } from '../report/each.js';

interface Update {
  progress: number;
  total?: number;
  message: string;
}

/** The protocol wants every notification to count higher than the last, also while one row takes long. */
const LEAST_STEP = 2 ** -10;

/** Numbers one call's notifications: by rows once their total is known, and else one by one. */
export function progressOf(send: (update: Update) => void): Pick<SessionCallOptions, 'onProgress' | 'onRows'> {
  let progress = 0;
  let total: number | undefined;
  // Rows that are tried again were counted already, so the count can pass the total.
  const notify = (message: string): void => send({ progress, total: total && Math.max(total, progress), message });
  return {
    onProgress(message) {
      progress += total === undefined ? 1 : LEAST_STEP;
      notify(message.toWellFormed());
    },
    onRows(counts) {
      total = totalOf(counts);
      progress = Math.max(progress + LEAST_STEP, total - counts.left);
      notify(`each: ${renderCounts(counts)}`);
    },
  };
}
