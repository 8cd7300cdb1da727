// A form that keeps drafts brings back what a failed row entered. The next row must not send that as its own.
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Dispatcher } from '../../driver/dispatcher.js';
import type { PageElement } from '../../observer/model.js';
import type { OpWatcher } from '../../ops/types.js';
import type { TableRow } from './read/table.js';
import { ENTRIES, maySend } from './send-watcher.js';

/** A field as it was before a row set it. On another record's page it may rightly hold anything. */
interface Field extends PageElement {
  url: string | undefined;
}

export class Leftovers {
  /** The fields that rows have set since the last row that was done, as they were before that. */
  readonly #fields = new Map<string, Field>();
  /** The fields that each row has set, which lasts across its pauses. */
  readonly #own = new Map<number, Set<string>>();

  forget(): void {
    this.#fields.clear();
    this.#own.clear();
  }

  /** Stops the row's submit while a field that it leaves alone is not as it was. */
  watcherFor({ number, cells }: TableRow, driver: Dispatcher): OpWatcher {
    const own = this.#own.get(number) ?? new Set();
    this.#own.set(number, own);
    const hasEmptyCell = Object.values(cells).includes('');
    return {
      before: async (op, element, deadline): Promise<void> => {
        const here = driver.tabs().find(({ current }) => current)?.url;
        if (element && ENTRIES.includes(op.op)) {
          const key = `${here} ${element.role} ${element.name}`;
          own.add(key);
          if (!this.#fields.has(key)) this.#fields.set(key, { ...element, url: here });
        }
        if (!hasEmptyCell || !own.size || !maySend(op, element)) return;
        for (const [key, { name, role, value = '', checked, url }] of this.#fields) {
          if (own.has(key) || !name || url !== here) continue;
          const now = await driver.lookUp({ label: name, roles: [role] }, deadline, { waitMs: 0 });
          if (now.kind === 'one' && (now.element.checked !== checked || ![value, ''].includes(now.element.value ?? '')))
            throw new Failure(
              'not_applied',
              `${quote(name)} still holds what an earlier row entered, so this row was not sent`,
              'Correct the earlier row, or set that field by a step of its own, which empties it',
            );
        }
      },
    };
  }
}
