import { hasCode } from '../core/failure.js';
import type { OpContext } from './op-context.js';

/**
 * For page data that did not come through the observer: masks the server's secrets, and the values that only
 * the page knows to be sensitive.
 */
export async function redact<T>({ tab, deadline }: Pick<OpContext, 'tab' | 'deadline'>, data: T): Promise<T> {
  let masked = tab.options.secrets.redactDeep(data);
  for (const { document } of tab.activity.isNavigating ? [] : tab.frames.all()) {
    try {
      if (document) masked = (await document.call(deadline, 'masked', masked)) as T;
    } catch (error) {
      // The logs are most wanted when the page has stopped or gone.
      if (!hasCode(error, 'page_changed', 'dialog_open', 'tab_crashed')) throw error;
    }
  }
  return masked;
}
