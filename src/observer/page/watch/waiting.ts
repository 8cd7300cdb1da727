import { mutated, watch } from './mutations.js';

/** A hidden tab draws no frames, so a frame is waited for no longer than this. */
const LONGEST_FRAME_MS = 120;

let tasks: MessageChannel | undefined;
const awaitingTask: (() => void)[] = [];

/** Resolves true with `work`, or false after `ms`. */
export function atMost(ms: number, work: Promise<unknown>): Promise<boolean> {
  return new Promise((resolve) => {
    const timer = setTimeout(() => resolve(false), ms);
    work.then(() => resolve(true)).finally(() => clearTimeout(timer));
  });
}

/** Lets the tasks that are already queued run, such as a framework's scheduled render. */
export function nextTask(): Promise<unknown> {
  tasks ??= new MessageChannel();
  const { port1, port2 } = tasks;
  return new Promise<void>((resolve) => {
    awaitingTask.push(resolve);
    port1.onmessage = () => awaitingTask.shift()?.();
    port2.postMessage(0);
  });
}

export async function nextFrame(): Promise<void> {
  await atMost(LONGEST_FRAME_MS, new Promise(requestAnimationFrame));
  await nextTask();
}

export async function parsed(): Promise<void> {
  if (document.readyState !== 'loading') return;
  await new Promise((resolve) => document.addEventListener('DOMContentLoaded', resolve, { once: true }));
}

/** Resolves true at the next change to the DOM, or the next of the window's `events`; false after `ms`. */
export async function nextChange(
  ms: number,
  events: string[] = ['transitionend', 'animationend', 'load'],
): Promise<boolean> {
  watch(document);
  const listening = new AbortController();
  const change = new Promise((resolve) => {
    listening.signal.addEventListener(
      'abort',
      mutated.on(() => resolve(true)),
    );
    for (const event of events) window.addEventListener(event, resolve, { capture: true, signal: listening.signal });
  });
  return atMost(ms, change).finally(() => listening.abort());
}
