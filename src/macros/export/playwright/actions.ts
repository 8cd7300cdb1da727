// The lines of Playwright code for one op.
import { parseChord, parseModifier } from '../../../browser/input/keys.js';
import type { Op, OpOf } from '../../../ops/schema.js';
import { refuseOlderTab } from '../refusal.js';
import { absence } from './checks.js';
import { address, CONTROL, Code, call, data, literal, notInPlaywright, PAGE, text } from './code.js';
import type { Locating } from './locators.js';
import { clipboard, emulate, mock, permission, storage } from './surroundings.js';

/** An op with the locators of its controls, and what a macro saves beside it. */
export interface Action {
  op: Op;
  target?: Locating;
  to?: Locating;
  partial?: boolean;
  stateFrom?: string;
  tab?: number | string;
}

export function finding({ locate, nth }: Locating): string {
  return `await ${call('find', PAGE, locate, nth)}`;
}

/** Our Control+A and Meta+A work on every system. */
function chordOf(given: string): string {
  if (given.includes('{{')) return given;
  const [{ modifiers, key }, onMac] = [parseChord(given, false), parseChord(given, true)];
  const isEditing = /^Key[ACVXYZ]$/.test(key.code);
  const held = modifiers.map((modifier, index) =>
    modifier !== onMac.modifiers[index] || (isEditing && /Control|Meta/.test(modifier)) ? 'ControlOrMeta' : modifier,
  );
  return [...held, key.key === ' ' ? 'Space' : key.key].join('+');
}

function click({ button, count, modifiers, x, y = 0, hold_ms }: OpOf<'click'>, hasTarget: boolean): string[] {
  const held = modifiers?.map((word) => parseModifier(word, false));
  const options = { button, clickCount: count, delay: hold_ms };
  if (hasTarget) {
    const keys = held?.map((key, index) =>
      key === parseModifier(modifiers?.[index] ?? '', true) ? key : 'ControlOrMeta',
    );
    const position = x === undefined ? undefined : { x, y };
    return [`await ${call('control.click', { ...options, modifiers: keys, position })};`];
  }
  const keys = (way: string): string[] => (held ?? []).map((key) => `await ${call(`page.keyboard.${way}`, key)};`);
  return [...keys('down'), `await ${call('page.mouse.click', x, y, options)};`, ...keys('up')];
}

function type({ text: words = '', clear, slow, submit }: OpOf<'type'>, hasTarget: boolean): string[] {
  const typing = hasTarget
    ? call('enter', CONTROL, words, { append: clear === false || undefined, slow })
    : call('page.keyboard.type', words);
  return [`await ${typing};`, ...(submit ? ["await page.keyboard.press('Enter');"] : [])];
}

function drag({ x, y = 0, dx = 0, dy = 0, hold_ms }: OpOf<'drag'>, { target, to }: Action): string[] {
  const offset = x === undefined ? undefined : { x, y };
  const end = to ? `await pointOf(${finding(to)})` : `{ x: from.x + ${dx}, y: from.y + ${dy} }`;
  return [
    `const from = ${target ? `await ${call('pointOf', CONTROL, offset)}` : data(offset)};`,
    `await ${call('drag', PAGE, new Code('from'), new Code(end), hold_ms)};`,
  ];
}

function tab({ action = 'list', url }: OpOf<'tab'>, number: Action['tab']): string[] {
  if (typeof number === 'string') refuseOlderTab();
  const chosen = number === undefined ? 'page' : `(await run.tab(${number}))`;
  if (action === 'close') return [`await ${chosen}.close();`];
  if (action === 'switch') return [`run.page = ${chosen};`, 'await run.page.bringToFront();'];
  if (action === 'list') return [];
  return ['run.page = await page.context().newPage();', ...(url ? [`await visit(run.page, ${address(url)});`] : [])];
}

function screenshot({ path, full, format, compare }: OpOf<'screenshot'>, hasTarget: boolean): string[] {
  if (compare) notInPlaywright('Playwright has no shots of ours to compare with');
  const name = path || `shot.${format === 'pdf' ? 'pdf' : 'png'}`;
  const file = new Code(call('test.info().outputPath', name));
  if (format === 'pdf' || /\.pdf$/i.test(name)) return [`await ${call('page.pdf', { path: file })};`];
  const options = { path: file, type: format ?? (/\.png$/i.test(name) ? undefined : 'jpeg') };
  return [
    `await ${hasTarget ? call('control.screenshot', options) : call('page.screenshot', { ...options, fullPage: full })};`,
  ];
}

function waitFor(check: string, timeoutMs: number | undefined): string[] {
  return [
    ...(timeoutMs ? [`test.setTimeout(test.info().timeout + ${timeoutMs});`] : []),
    `await ${call('eventually', new Code(`async () => ${check}`), timeoutMs || undefined)};`,
  ];
}

function linesOf(action: Action): string[] {
  const { op, target, stateFrom } = action;
  const hasTarget = target !== undefined;
  switch (op.op) {
    case 'click':
      return click(op, hasTarget);
    case 'type':
      return type(op, hasTarget);
    case 'select':
      return [`await ${call('choose', CONTROL, op.values ?? [op.label ?? op.value], action.partial)};`];
    case 'toggle':
      return [`await ${call('tick', CONTROL, stateFrom ? new Code(call('isOn', stateFrom)) : op.state)};`];
    case 'hover': {
      const position = op.x === undefined ? undefined : { x: op.x, y: op.y ?? 0 };
      const move = hasTarget ? call('control.hover', { position }) : call('page.mouse.move', op.x, op.y ?? 0);
      return [`await ${move};`, ...(op.hold_ms ? [`await page.waitForTimeout(${op.hold_ms});`] : [])];
    }
    case 'drag':
      return drag(op, action);
    case 'upload':
      return [`await ${call('upload', CONTROL, op.paths ?? [op.path])};`];
    case 'keys': {
      const presses = [op.key ?? [], op.keys ?? []]
        .flat()
        .map((key) => `await ${call('page.keyboard.press', chordOf(key))};`);
      return [...(hasTarget ? ['await control.focus();'] : []), ...presses];
    }
    case 'scroll': {
      if (op.text) return [`await ${call('scrollTo', PAGE, op.text, op.dir === 'up' ? -1 : 1)};`];
      const start = hasTarget ? CONTROL : new Code("page.locator('html')");
      return [`await ${call('scroll', start, op.dir ?? 'down', op.amount ?? 600)};`];
    }
    case 'nav':
      return [`await visit(page, ${address(op.url ?? '')});`];
    case 'back':
      return ['await page.goBack();'];
    case 'forward':
      return ['await page.goForward();'];
    case 'reload':
      return ['await page.reload();'];
    case 'wait':
      return [`test.setTimeout(test.info().timeout + ${op.ms ?? 500});`, `await page.waitForTimeout(${op.ms ?? 500});`];
    case 'wait_for_load':
      return ['await page.waitForLoadState();', 'await run.rest();'];
    case 'wait_for_text': {
      const pattern = `${op.whole && !op.gone ? 'saying' : op.whole ? 'withWords' : 'containing'}(${text(op.text ?? '')})`;
      const check = `expect(await textOf(run.page))${op.gone ? '.not' : ''}.toMatch(${pattern})`;
      return op.gone ? absence(waitFor(check, op.timeout_ms)) : waitFor(check, op.timeout_ms);
    }
    case 'wait_for_ref': {
      const locate = (target as Locating).locate;
      if (op.gone) return absence(waitFor(`expect(await ${call('count', PAGE, locate)}).toBe(0)`, op.timeout_ms));
      return waitFor(`expect(await ${call('find', PAGE, locate, 1)}).toBeEnabled()`, op.timeout_ms);
    }
    case 'screenshot':
      return screenshot(op, hasTarget);
    case 'tab':
      return tab(op, action.tab);
    case 'inspect':
      if (op.what && !/^(?:console|network)$/.test(op.what)) notInPlaywright(`Playwright cannot inspect ${op.what}`);
      return [`await attach(${literal(op.what ?? 'errors')}, run.${op.what === 'network' ? 'answered' : 'errors'});`];
    case 'emulate':
      return emulate(op);
    case 'storage':
      return storage(op);
    case 'mock':
      return mock(op);
    case 'permission':
      return permission(op);
    case 'clipboard':
      return clipboard(op);
    case 'dialog':
      return notInPlaywright('Playwright has to know which step opens a dialog, and none comes just before this one');
    default:
      return notInPlaywright(`Playwright has nothing for the op ${op.op}`);
  }
}

export function actionLines(action: Action): string[] {
  const { op, target } = action;
  const finds = target && op.op !== 'wait_for_ref';
  return [...(finds ? [`const control = ${finding(target)};`] : []), ...linesOf(action)];
}
