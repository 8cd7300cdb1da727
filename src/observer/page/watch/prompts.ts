// Tells the server of the browser's own prompts, since nothing in the page shows them.
import { HookEvent, PROMPTS } from '../../hook/events.js';
import { isInAction } from './action-phase.js';
import { signal } from './navigations.js';

const told = new Set<string>();

export function listenForPrompts(): void {
  window.addEventListener(HookEvent.prompts, async (event) => {
    // The page can send this event too, so only known names are passed on.
    const prompt = PROMPTS.find((name) => name === (event as CustomEvent).detail);
    if (prompt === 'passkey') return signal({ kind: 'prompt', prompt });
    if (!prompt || (told.has(prompt) && !isInAction())) return;
    told.add(prompt);
    const { state } = await navigator.permissions.query({ name: prompt as PermissionName });
    if (state !== 'granted') signal({ kind: 'prompt', prompt });
  });
}
