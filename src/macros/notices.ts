import type { ElementFacts } from '../observer/model.js';
import { bare, fold } from '../observer/wording.js';
import { sectionsOf } from './judge.js';

// Banners and offers that a site shows once. The press that answered one while recording has nothing to do tomorrow.

const COOKIES = /cookie|куки|クッキー|쿠키/;
const ANSWER = new RegExp(
  String.raw`\b(?:accept|agree|allow|reject|decline|deny|refuse|necessary|essential|understand|understood|got it|ok|okay|close|dismiss` +
    String.raw`|akzeptieren|ablehnen|zustimmen|einverstanden|accepter|refuser|aceptar|rechazar|accetta|rifiuta|aceitar|accepteren|weigeren)\b` +
    '|принять|接受|同意|拒绝|知道了',
);
const BRUSH_OFF = /^(?:no thanks|no thank you|not now|maybe later|remind me later|got it|以后再说|我知道了)$/;
const CLOSE = /^(?:close|dismiss|skip|[x×✕✖]|关闭)$/;

/** `isUnasked` says that no earlier step can have opened what the control is in. */
export function answersNotice(element: ElementFacts, isUnasked: boolean): boolean {
  if (element.inRow || element.checked !== undefined) return false;
  const name = bare(element.name) || fold(element.name);
  const around = [element.name, ...(element.row ?? []), ...sectionsOf(element)].map(fold);
  if (ANSWER.test(name) && around.some((text) => COOKIES.test(text))) return true;
  return BRUSH_OFF.test(name) || (isUnasked && element.inDialog === true && CLOSE.test(name));
}
