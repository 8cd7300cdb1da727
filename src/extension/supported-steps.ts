import { Failure } from '../core/failure.js';
import { quote } from '../core/text.js';
import { allSteps, type Macro, type SavedStep } from '../macros/file/macro.js';
import { secretsOf } from '../macros/file/parameters.js';
import { wordsOfStep } from '../macros/wording.js';
import type { Values } from '../runner/step.js';

function whyUnsupported(step: SavedStep): string | undefined {
  if (step.kind !== 'action') return undefined;
  const { op, caused } = step;
  if (op.op === 'tab' || caused?.new_tab) return 'works with another tab';
  if (op.op === 'mock') return 'answers in the server’s place, which the panel could not show';
  if (op.op === 'upload') return 'reads a file from the disk';
  if (op.op === 'screenshot' || caused?.download) return 'saves a file';
  if (op.op === 'inspect' && (op.what === 'performance' || op.what === 'lighthouse')) return 'needs a spare tab';
  if (op.op === 'emulate' && op.geolocation) return 'changes a permission of the whole site';
  if (op.op === 'permission') return 'changes a permission of the whole site';
  if (op.op === 'clipboard') return 'uses the clipboard';
  if (op.op === 'page_tool') return 'calls a tool of the page';
  if (op.op === 'storage') return 'works with the browser’s cookies';
  return undefined;
}

/**
 * Throws if the macro needs anything outside its tab. This runs before the first step, so no macro is left half done.
 */
export function assertStaysInTab(macro: Macro, values?: Values): void {
  const decline = (cause: string): never => {
    throw new Failure('blocked_by_policy', cause, 'Replay it with the server or the command line');
  };
  for (const step of allSteps(macro.steps)) {
    const reason = whyUnsupported(step);
    if (reason) decline(`the step ${quote(wordsOfStep(step), 120)} ${reason}, and the extension stays inside its tab`);
  }
  if (macro.verify?.some(({ type }) => type === 'downloaded' || type === 'js'))
    decline('its proof needs the downloads folder or a script, and the extension has neither');
  if (macro.verify?.some(({ type }) => type === 'looks_like'))
    decline('its proof needs a saved picture, and the extension has no files');
  const [secret] = secretsOf(macro, values);
  if (secret !== undefined) decline(`it types the secret ${quote(secret)}, and the extension holds no secrets`);
}
