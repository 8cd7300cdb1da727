// Navigations that the browser would not tell the server of in time.
import { clip } from '../../../core/text.js';
import type { PageSignal } from '../../page-protocol.js';
import { actionPhase, isInAction, whenPhaseIsKnown } from './action-phase.js';

const WEB_ADDRESS = /^(?:https?|blob|data|about|file|filesystem|javascript|chrome[\w-]*):/;

let signals: PageSignal[] = [];

/** A signal reaches the server with the next reply, so it costs no round trip. */
export function signal(news: PageSignal): void {
  signals.push(news);
}

export function takeSignals(): PageSignal[] | undefined {
  const taken = signals;
  signals = [];
  return taken.length ? taken : undefined;
}

export function listenForNavigations(): void {
  window.navigation?.addEventListener('navigate', (event) => {
    if (actionPhase() === 'idle') return;
    const { url } = event.destination;
    if (event.downloadRequest !== null) {
      whenPhaseIsKnown(() => isInAction() && signal({ kind: 'download' }));
    } else if (!WEB_ADDRESS.test(url)) {
      // The browser would ask whether to start that program, and drop all input to the tab until someone answered.
      event.preventDefault();
      // A page may go to such an address as it loads. If no action loaded the page, the navigation was only delayed.
      whenPhaseIsKnown(() =>
        isInAction() ? signal({ kind: 'other_program', url: clip(url, 600) }) : location.assign(url),
      );
    }
  });
}
