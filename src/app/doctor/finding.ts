import { toFailure } from '../../core/failure.js';
import type { Finding } from '../../report/diagnosis.js';

type DiagnosticResult = Omit<Finding, 'topic' | 'level'> & Partial<Pick<Finding, 'level'>>;

/**
 * Runs `check` and returns its finding, `ok` by default. If `check` throws, the finding is a problem, and `blocks`
 * names what the problem prevents.
 */
export async function examine(
  topic: string,
  blocks: string,
  check: () => DiagnosticResult | Promise<DiagnosticResult>,
): Promise<Finding> {
  try {
    return { topic, level: 'ok', ...(await check()) };
  } catch (error) {
    return problem(topic, blocks, error);
  }
}

export function problem(topic: string, blocks: string, error: unknown): Finding {
  const { message, next } = toFailure(error);
  return { topic, level: 'problem', found: message, blocks, fix: next };
}
