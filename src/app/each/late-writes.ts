// A page may say "Saved" and send the row only once its offer to undo has passed. Loading the next form would lose it.
import type { Deadline } from '../../core/deadline.js';
import { orNull } from '../../core/failure.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import { CUT_SHORT } from './batch.js';

export class LateWrites {
  /** Whether this app sends its rows late. One that stores them with no request is waited for only once. */
  #isUsual: boolean | undefined;

  /** For a row that has sent no write. Gives the reason to doubt that it was stored, if there is one. */
  async doubt(driver: Dispatcher, deadline: Deadline): Promise<string | undefined> {
    if (this.#isUsual === false) return undefined;
    const limit = deadline.within(Math.min(TIMEOUTS.write, deadline.remainingMs * 0.8));
    const hasWritten = await orNull(driver.nextWrite(limit), 'cancelled');
    if (hasWritten === null) return CUT_SHORT;
    this.#isUsual ??= hasWritten;
    return this.#isUsual && !hasWritten ? 'the page did not send it, as it did the rows before' : undefined;
  }
}
