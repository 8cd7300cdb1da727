// A page often says "Saved" and moves on a moment later. No call can reach it by then, so it speaks up as it leaves.
import { hasMutatedSinceInput } from '../input/settle.js';
import { messagesSinceInput } from '../snapshot/form-feedback.js';
import { actionPhase } from './action-phase.js';
import { signal } from './navigations.js';

export function listenForParting(sendSignals: () => void): void {
  if (window !== top) return;
  window.navigation?.addEventListener('navigate', ({ destination }) => {
    if (destination.sameDocument || actionPhase() !== 'input' || !hasMutatedSinceInput()) return;
    const messages = messagesSinceInput();
    if (!messages.length) return;
    signal({ kind: 'parting', messages });
    sendSignals();
  });
}
