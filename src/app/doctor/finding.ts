import { toFailure } from '../../core/failure.js';
import type { Finding } from '../../report/diagnosis.js';

type Look = Omit<Finding, 'topic' | 'level'> & Partial<Pick<Finding, 'level'>>;

/** What `look` sees, `ok` unless it says otherwise. If it throws, that is a problem that stops `blocks`. */
export async function examine(topic: string, blocks: string, look: () => Look | Promise<Look>): Promise<Finding> {
  try {
    return { topic, level: 'ok', ...(await look()) };
  } catch (error) {
    return problem(topic, blocks, error);
  }
}

export function problem(topic: string, blocks: string, error: unknown): Finding {
  const { message, next } = toFailure(error);
  return { topic, level: 'problem', found: message, blocks, fix: next };
}
