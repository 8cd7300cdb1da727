// A page that shows "5 seconds ago" sets a timer to word it anew, and sets it again for as long as the page is open.
import { apply, wrap } from './natives.js';

const SHORTEST_REFRESH_MS = 1000;

let hasJustWorded = false;

async function noteWording(): Promise<void> {
  hasJustWorded = true;
  await undefined;
  hasJustWorded = false;
}

export function watchRelativeTimes(): void {
  wrap(Intl.RelativeTimeFormat.prototype, 'format', (native, self, args) => {
    if (!hasJustWorded) noteWording();
    return apply(native, self, args);
  });
}

/** Whether a timer that is set now is such a refresh. Only the first timer after the wording can be. */
export function takeRefresh(delay: number): boolean {
  const isRefresh = hasJustWorded && delay >= SHORTEST_REFRESH_MS;
  hasJustWorded = false;
  return isRefresh;
}
