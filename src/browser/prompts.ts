import type { Prompt } from '../observer/hook/events.js';

const PURPOSES: Record<Exclude<Prompt, 'passkey'>, string> = {
  'clipboard-read': 'read the clipboard',
  geolocation: 'know the location',
  notifications: 'show notifications',
  camera: 'use the camera',
  microphone: 'use the microphone',
};

/** What a reply says of a prompt of the browser's own. Without a window, nobody can answer one. */
export function describePrompt(prompt: Prompt, hasWindow: boolean): string {
  if (prompt === 'passkey') {
    return hasWindow
      ? 'the page asked for a passkey; the tab takes no input until a person answers the browser’s prompt'
      : 'the page asked for a passkey, which needs a person, so the request was cancelled; take another way, or show the window';
  }
  const next = prompt === 'geolocation' ? '; the emulate op gives it one' : `; the permission op grants "${prompt}"`;
  return `the page asked for permission to ${PURPOSES[prompt]}, and has not got it${next}`;
}
