// The only code in the page's own world. It reports what an isolated world cannot see: the timers and requests that an
// action caused, press listeners and closed shadow roots. A page can fool it, so no guard relies on it.
import { beginAction, endAction, noteTyping, resumeLoad, watchInput } from './causes.js';
import { watchClocks } from './clocks.js';
import { HookEvent, type HookRequest, type IdleTime, PRESS_EVENTS } from './events.js';
import { listensToFrames, noteFrameListener, watchFrameListeners } from './frame-listeners.js';
import { focusReadsKeys, noteKeyListener } from './key-listeners.js';
import type { Lead } from './lead.js';
import { addEventListener, apply, emit, NativeCustomEvent, NativeEvent, wrap, wrapAccessor } from './natives.js';
import { mayBeCalled, stepCount, watchOutsideWork } from './outside-work.js';
import { lead, startAhead } from './page-time.js';
import { cancelPasskey, watchPrompts } from './prompts.js';
import { watchRelativeTimes } from './relative-times.js';
import { watchRequests } from './requests.js';
import {
  adoptTimers,
  hasAnyTimer,
  hasLoop,
  hasTimer,
  idleMs,
  isLoopBehind,
  markTimeOuts,
  skipIdleTime,
  watchTimers,
} from './timers.js';

const [NativeFocusEvent, NativeComment, NativeWeakRef] = [FocusEvent, Comment, WeakRef];

watchInput();
watchTimers();
watchClocks(adoptTimers);
watchRelativeTimes();
watchRequests();
watchPrompts();
watchFrameListeners();
watchOutsideWork(markTimeOuts);

let listening: WeakRef<Element>[] = [];

function noteListener(target: unknown): void {
  const isObviousControl = target instanceof HTMLButtonElement || target instanceof HTMLInputElement;
  if (target instanceof Element && !isObviousControl) listening.push(new NativeWeakRef(target));
}

wrap(EventTarget.prototype, 'addEventListener', (native, self, args) => {
  if (PRESS_EVENTS.includes(args[0] as string)) noteListener(self);
  else noteKeyListener(self, args[0]);
  noteFrameListener(args[0]);
  return apply(native, self, args);
});

for (const type of PRESS_EVENTS) {
  wrapAccessor(HTMLElement.prototype, `on${type}`, 'set', (native, self, args) => {
    if (args[0]) noteListener(self);
    return apply(native, self, args);
  });
}

wrap(Element.prototype, 'attachShadow', (native, self, args) => {
  const root = apply(native, self, args) as ShadowRoot;
  if (root.mode === 'closed') {
    // Nothing can be observing the root yet, so the page never sees the probe.
    const probe = new NativeComment();
    emit(window, new NativeFocusEvent(HookEvent.probe, { relatedTarget: probe }));
    root.append(probe);
    emit(window, new NativeEvent(HookEvent.probeInside));
    probe.remove();
  }
  return root;
});

const modelContext: object | undefined = Reflect.get(window, 'ModelContext')?.prototype;
for (const name of ['registerTool', 'provideContext']) {
  if (!modelContext || !(name in modelContext)) continue;
  wrap(modelContext, name, (native, self, args) => {
    emit(window, new NativeEvent(HookEvent.tool));
    return apply(native, self, args);
  });
}

function reportListeners(): void {
  listening = listening.filter((reference) => {
    const element = reference.deref();
    if (element?.isConnected) emit(element, new NativeEvent(HookEvent.listens, { composed: true }));
    return element?.isConnected === false;
  });
}

function reportIdleTime(): void {
  const [ms, leadMs, steps]: IdleTime = [idleMs(), lead(), stepCount()];
  emit(window, new NativeCustomEvent(HookEvent.idle, { detail: `${ms} ${leadMs} ${steps}` }));
}

function answer(request: HookRequest): boolean {
  if (typeof request === 'number') return hasTimer(request);
  if (request === 'loop') return hasLoop();
  if (request === 'behind') return isLoopBehind();
  if (request === 'frames') return listensToFrames();
  if (request === 'keys') return focusReadsKeys();
  if (request === 'rest') return !hasAnyTimer() && !mayBeCalled();
  if (request === 'listeners') reportListeners();
  else if (request === 'idle') reportIdleTime();
  else if (request === 'typing') noteTyping();
  else if (request === 'begin') beginAction();
  else if (request === 'load') resumeLoad();
  else if (request === 'cancel_passkey') cancelPasskey();
  else endAction();
  return true;
}

apply(addEventListener, window, [
  HookEvent.ask,
  (event: CustomEvent<HookRequest>): void => {
    if (answer(event.detail)) event.preventDefault();
  },
]);
apply(addEventListener, window, [HookEvent.ahead, ({ detail }: CustomEvent<Lead | null>): void => startAhead(detail)]);
apply(addEventListener, window, [HookEvent.skip, ({ detail }: CustomEvent<number>): void => skipIdleTime(detail)]);
