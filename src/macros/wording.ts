import { quote } from '../core/text.js';
import { ROLE_CODES } from '../observer/model.js';
import type { SavedAction, SavedStep, SavedTarget } from './file/macro.js';
import { placeWordsOf } from './match/target-finder.js';

function targetWords(target: SavedTarget | undefined): string {
  if (!target) return '';
  const place = placeWordsOf(target);
  const name = target.name ? quote(target.name, 160) : `the unnamed ${ROLE_CODES[target.role ?? 'clickable']}`;
  const title = target.list ?? target.near?.[0];
  const words = [name, place && `in ${quote(place, 160)}`, title && title !== place && `under ${quote(title, 80)}`];
  return words.filter(Boolean).join(' ');
}

function actionWords({ op, target, to, tab, stateFrom }: SavedAction): string[] {
  const control = targetWords(target);
  const quoted = (...texts: (string | string[] | undefined)[]): string =>
    texts.flatMap((text) => [text ?? []].flat().map((each) => quote(each, 160))).join(', ');
  switch (op.op) {
    case 'type':
      return ['type', quoted(op.text), control && `into ${control}`, op.submit ? 'and submit' : ''];
    case 'select':
      return ['select', quoted(op.label, op.value, op.values), 'in', control];
    case 'toggle':
      if (stateFrom) return ['set', control, 'to', stateFrom];
      return [op.state === undefined ? 'toggle' : op.state ? 'tick' : 'untick', control];
    case 'drag':
      return ['drag', control, to ? `to ${targetWords(to)}` : `by ${op.dx ?? 0}, ${op.dy ?? 0}`];
    case 'upload':
      return ['upload', quoted(op.path, op.paths), 'to', control];
    case 'keys':
      return ['press', quoted(op.key, op.keys), control && `in ${control}`];
    case 'scroll':
      return ['scroll', op.text ? `to ${quoted(op.text)}` : (op.dir ?? 'down'), control && `in ${control}`];
    case 'nav':
      return ['go to', quoted(op.url)];
    case 'mock':
      if (op.reset && !op.url) return ['stop mocking'];
      return [op.abort ? 'block' : 'mock', op.method ?? '', quoted(op.url), op.status ? `with ${op.status}` : ''];
    case 'emulate':
      return ['emulate', op.device ?? op.viewport ?? op.color_scheme ?? op.network ?? ''];
    case 'wait':
      return ['wait', `${op.ms ?? 500} ms`];
    case 'wait_for_ref':
    case 'wait_for_text':
      return ['wait for', op.op === 'wait_for_text' ? quoted(op.text) : control, op.gone ? 'to go' : ''];
    case 'dialog':
      return [op.accept === false ? 'dismiss' : 'accept', 'the dialog', op.text ? `with ${quoted(op.text)}` : ''];
    case 'tab':
      return [op.action ?? 'list', 'tab', typeof tab === 'number' ? String(tab) : quoted(tab, op.url)];
    case 'permission':
      return ['set the permission', quoted(op.name), 'to', String(op.state ?? 'granted')];
    case 'clipboard':
      return op.text === undefined ? ['read the clipboard'] : ['put', quoted(op.text), 'on the clipboard'];
    case 'page_tool':
      return [
        'call the page’s tool',
        quoted(op.name),
        op.params ? `with ${quote(JSON.stringify(op.params), 160)}` : '',
      ];
    case 'storage':
      return [
        op.action ?? '',
        'the browser storage',
        op.path ? `${op.action === 'save' ? 'as' : 'from'} ${quoted(op.path)}` : '',
      ];
    case 'click':
    case 'hover':
      return [
        op.op === 'click' && op.hold_ms ? 'hold' : op.op,
        control,
        op.x === undefined ? '' : `at ${op.x},${op.y}`,
      ];
    default:
      return [op.op, control];
  }
}

/** A step on one line, for people, traces and Jev. */
export function wordsOfStep(step: SavedStep): string {
  if (step.kind === 'step') return step.text;
  if (step.kind === 'action')
    return [...actionWords(step), step.optional && 'if it is there'].filter(Boolean).join(' ');
  const end = step.until ? `${quote(step.until, 160)}${step.gone ? ' is gone' : ''}` : 'none is left';
  return `repeat ${step.steps.map(wordsOfStep).join(', then ')} until ${end}`;
}
