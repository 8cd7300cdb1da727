import { callHint } from '../core/hints.js';
import { clip, oneLine, quote } from '../core/text.js';
import { describeDevError } from '../observer/dev-error.js';
import type { Notice, Observation, ScriptDialog } from '../observer/observation.js';
import { describeTab } from '../ops/handlers/tabs.js';

export function renderUrl(url: string): string {
  return clip(oneLine(url), 300);
}

export function renderNotice(notice: Notice): string {
  switch (notice.kind) {
    case 'new_tab':
      return `! new tab ${describeTab(notice.tab)}${notice.tab.current ? '' : `: switch to it with ${callHint('tabs')}`}`;
    case 'tab_closed': {
      const { tab, returnedTo } = notice;
      return `! tab closed: #${tab.id.slice(0, 8)} ${renderUrl(tab.url)}${returnedTo ? `; back on the tab that opened it, ${describeTab(returnedTo)}` : ''}`;
    }
    case 'download': {
      const { name, state, path } = notice.download;
      return `! download ${state}: ${quote(name, 200)}${path ? ` at ${oneLine(path)}` : ''}`;
    }
    case 'blocked':
      return `! blocked_by_policy: ${renderUrl(notice.url)} was not loaded: ${oneLine(notice.reason)}`;
    case 'note':
      return `! ${oneLine(notice.text)}`;
  }
}

export function renderDialog({ type, message }: ScriptDialog): string {
  const fields = type === 'auth' ? 'username, password' : type === 'prompt' ? 'accept, text' : 'accept';
  return `! ${type} dialog open: ${quote(message, 400)}. Answer it with the dialog op (${fields})`;
}

/** The warnings about the page as a whole, such as an open dialog or an HTTP error. */
export function renderWarnings({
  dialog,
  overlay,
  httpStatus = 0,
  loadError,
  crash,
  devError,
  loading,
}: Observation): string[] {
  return [
    dialog && renderDialog(dialog),
    overlay !== undefined && `! dialog or overlay open${overlay && `: ${quote(overlay)}`}`,
    httpStatus >= 400 && `! HTTP ${httpStatus}`,
    loadError && httpStatus < 400 && `! the page did not load: ${oneLine(loadError)}`,
    devError && `! ${describeDevError(devError)}`,
    crash && `! the app has crashed: ${quote(crash, 200)}`,
    loading && '! still loading; wait_for_text waits for what you need',
  ].flatMap((line) => line || []);
}
