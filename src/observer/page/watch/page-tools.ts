// Notices signs of WebMCP tools, so that the server asks the browser for them only on a page that may have some.
import { HookEvent } from '../../hook/events.js';
import type { PageReply } from '../../page-protocol.js';

let hasRegistered = false;

export function listenForTools(): void {
  window.addEventListener(HookEvent.tool, () => {
    hasRegistered = true;
  });
}

export function signOfTools(): PageReply['toolSign'] {
  if (!('modelContext' in document || 'modelContext' in navigator)) return undefined;
  return hasRegistered || [...document.forms].some((form) => form.hasAttribute('toolname')) ? 'offered' : 'possible';
}
