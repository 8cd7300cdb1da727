import { HookEvent, type HookRequest } from '../../hook/events.js';
import { rememberClosedRoot } from '../dom/dom.js';
import { markChanged } from './mutations.js';
import { signal } from './navigations.js';
import { listenForTools } from './page-tools.js';
import { listenForPrompts } from './prompts.js';

const pressListeners = new WeakSet<Element>();
let probe: EventTarget | null = null;

/** The hook's yes or no; no where there is no hook. */
export function askHook(request: HookRequest, view: Window = window): boolean {
  return !view.dispatchEvent(new CustomEvent(HookEvent.ask, { detail: request, cancelable: true }));
}

let lastRoot: Element | undefined;

/** Has the hook say which elements listen. `document.open` leaves a new root, and no hook. */
export function learnListeners(): void {
  if (!askHook('listeners') && lastRoot !== document.documentElement) signal({ kind: 'no_hook' });
  lastRoot = document.documentElement;
}

export function hasPressListener(element: Element): boolean {
  return pressListeners.has(element);
}

function onListens(event: Event): void {
  const [element] = event.composedPath();
  // From outside a closed root the event seems to come from its host; the root's own listener sees further.
  if (element instanceof Element && !closedHosts.has(element)) adopt(element);
}

const closedHosts = new WeakSet<Element>();

/** Takes note of a closed shadow root, or of an element that listens for presses. */
export function adopt(node: unknown): void {
  if (node instanceof ShadowRoot) {
    rememberClosedRoot(node);
    closedHosts.add(node.host);
    node.addEventListener(HookEvent.listens, onListens, true);
    markChanged(node.host);
  } else if (node instanceof Element && !pressListeners.has(node)) {
    pressListeners.add(node);
    markChanged(node);
  }
}

export function cancelPasskey(): void {
  askHook('cancel_passkey');
}

export function listenToHook(): void {
  listenForPrompts();
  listenForTools();
  window.addEventListener(HookEvent.listens, onListens, true);
  window.addEventListener(HookEvent.probe, (event) => {
    probe = event instanceof FocusEvent ? event.relatedTarget : null;
  });
  window.addEventListener(HookEvent.probeInside, () => {
    if (probe instanceof Node) adopt(probe.getRootNode());
    probe = null;
  });
}
