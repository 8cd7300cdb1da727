// What a page says about a form: its messages, with how each is marked and styled, and the state of its fields.
import { clip } from '../../../core/text.js';
import type { FormFeedback, FormField, FormMessage } from '../../form-feedback.js';
import type { ChildFrame, FrameText } from '../../page-protocol.js';
import { UNSPACED } from '../../wording.js';
import { accessibleName } from '../dom/accessible-name.js';
import { closest, contains, focusedElement, isRendered, isTrue, matches, parentOf, referencedBy } from '../dom/dom.js';
import type { Scan, TextBlock } from '../dom/items.js';
import { elementOf } from '../dom/registry.js';
import { isDialog } from '../dom/roles.js';
import { aliasesOf, groupOf, invalidOf, rawValueOf } from './element-state.js';
import { describeFrame } from './frames.js';
import { currentScan, withCurrentScan } from './scan.js';

const LONGEST_MESSAGE = 400;
const MOST_BLOCKS = 600;
const MOST_SAMPLED = 100;
/** How many elements, from the text outwards, may carry a message's mark or background. */
const WRAPPERS = 4;
const MARKING_ATTRIBUTES = ['class', 'id', 'data-type', 'data-status', 'data-variant', 'data-state', 'variant', 'type'];
const ERROR_MARK =
  /(?<!no[-_]?)(?:error(?![-_]?(?:boundary|free|less))|danger|invalid|negative|critical|fail)|\berr\b/i;
const SUCCESS_MARK = /(?<!un)success|positive/i;
const NOTICE_MARK = /alert|warning|flash|toast|snackbar|notice|notif/i;
const LIVE = '[role=alert], [role=alertdialog], [role=status], [aria-live=assertive], [aria-live=polite], output';
const CLOSES =
  /^(?:|[×✕✖x]|ok(?:ay)?|close(?: \p{L}+)?|dismiss|got it|retry|try again|schließen|fermer|cerrar|aceptar|chiudi|fechar|закрыть|閉じる|关闭|确定|확인|닫기)$/iu;
const FIELD_ROLE = /box$|^(?:radio|switch|spinbutton|slider|file)$/;

/** The text that appeared while the last input settled. */
const sampled = new Map<string, FormMessage>();
let scanBeforeInput: Scan | undefined;
/** The times of the last two inputs, the latest first. */
let inputTimes: number[] = [];
/** The form, or else the dialog, that is being submitted. */
let submitted: Element | undefined;

export function noteScanBeforeInput(scan: Scan | undefined): void {
  scanBeforeInput = scan;
  inputTimes = [performance.timeOrigin + performance.now(), ...inputTimes.slice(0, 1)];
  forgetSampledMessages();
}

/** When this document got its last input and the one before, and the scan from before the last. */
export function lastInput(): { at?: number; previousAt?: number; before?: Scan } {
  return { at: inputTimes[0], previousAt: inputTimes[1], before: scanBeforeInput };
}

export function forgetSampledMessages(): void {
  sampled.clear();
}

/** Keeps a new block with its marks and colours, which cannot be read once it has gone. */
export function sampleMessage(block: TextBlock): void {
  if (isMessage(block) && sampled.size < MOST_SAMPLED) sampled.set(block.text, messageOf(block, [], new Set()));
}

function isMessage({ text, owner, isPicture }: TextBlock): boolean {
  return owner !== 'control' && !isPicture && text.length <= LONGEST_MESSAGE;
}

const redness = new Map<string, boolean>();

/** Whether a CSS colour is a red or a pink. Painting it turns any notation, such as `oklch()`, into RGB. */
function isRed(colour: string): boolean {
  const known = redness.get(colour);
  if (known !== undefined) return known;
  const canvas = new OffscreenCanvas(1, 1).getContext('2d', { willReadFrequently: true });
  if (!canvas) return false;
  canvas.fillStyle = colour;
  canvas.fillRect(0, 0, 1, 1);
  const [red = 0, green = 0, blue = 0, alpha = 0] = canvas.getImageData(0, 0, 1, 1).data;
  const lead = red - Math.max(green, blue);
  const verdict = alpha > 10 && red > 90 && lead >= 12 && Math.abs(green - blue) <= lead * 0.45;
  redness.set(colour, verdict);
  return verdict;
}

/** The text's element and the small boxes around it. A box that holds a whole form or page is not part of a message. */
function wrappersOf(element: Element): Element[] {
  const wrappers = [element];
  for (let at = parentOf(element); at && wrappers.length < WRAPPERS; at = parentOf(at)) {
    if (matches(at, 'form, main, body, table, tbody') || at.childElementCount > 12) break;
    wrappers.push(at);
  }
  return wrappers;
}

function marksOf(elements: Element[]): string {
  return elements.flatMap((at) => [at.localName, ...MARKING_ATTRIBUTES.map((name) => at.getAttribute(name))]).join(' ');
}

/** A list of errors is no row of data, and nor is an article or a layout table that holds the form. */
function isInDataRow(element: Element): boolean {
  const row = closest(element, (at) => matches(at, 'tr, [role=row], li, article'));
  if (!row || row.querySelector('form input:not([type=hidden], [type=submit]), form textarea')) return false;
  return row.localName !== 'li' || !ERROR_MARK.test(marksOf(wrappersOf(row).slice(1)));
}

function isInMessageBox(element: Element): boolean {
  const dialog = closest(element, isDialog);
  if (!dialog) return false;
  const controls = dialog.querySelectorAll('button, [role=button], input:not([type=hidden]), select, textarea');
  return [...controls]
    .filter(isRendered)
    .every((each) => matches(each, 'button, [role=button]') && CLOSES.test(accessibleName(each)));
}

function messageOf({ element, text }: TextBlock, notes: Element[], old: Set<string>): FormMessage {
  const wrappers = wrappersOf(element);
  const marks = marksOf(wrappers);
  const isInside = (selector: string): boolean => closest(element, (at) => matches(at, selector)) !== undefined;
  const isLive = isInside(LIVE);
  const isInForm = submitted?.isConnected ? contains(submitted, element) : isInside('form');
  return {
    text,
    isOld: old.has(text),
    isLive,
    isInMessageBox: isInMessageBox(element) || undefined,
    isInForm,
    isInRow: !isInForm && !isLive && isInDataRow(element),
    isMarkedError: ERROR_MARK.test(marks) || notes.some((note) => contains(note, element)),
    isMarkedSuccess: SUCCESS_MARK.test(marks),
    isRed:
      (!isInside('a[href]') && isRed(getComputedStyle(element).color)) ||
      wrappers.some((at) => isRed(getComputedStyle(at).backgroundColor)),
  };
}

/** Whether the block is marked as an error, or is new and marked as any other message to the user. */
export function isNotice(block: TextBlock, isNew: boolean): boolean {
  const { element, level, text } = block;
  if (!isMessage(block)) return false;
  if (closest(element, (at) => matches(at, isNew ? LIVE : '[role=alert]'))) return true;
  const marks = marksOf(wrappersOf(element));
  if (ERROR_MARK.test(marks)) return isNew || (level === 0 && !isInDataRow(element));
  // One word with such a mark is a badge or a caption.
  const isSentence = text.includes(' ') || UNSPACED.test(text);
  return isNew && isSentence && (NOTICE_MARK.test(marks) || SUCCESS_MARK.test(marks));
}

/** The text that came with the last input and has gone again, with what looked like a message first. */
export function briefMessages({ blocks }: Scan): string[] {
  const merit = ({ isLive, isMarkedError, isRed }: FormMessage): number => Number(isLive || isMarkedError || isRed);
  return [...sampled.values()]
    .filter(({ text }) => !blocks.some((block) => block.text === text))
    .sort((a, b) => merit(b) - merit(a))
    .map(({ text }) => text);
}

/** The words beside or above a field that has no label. */
function captionOf(scan: Scan, element: Element): string | undefined {
  const control = scan.controls.find((each) => each.element === element);
  const value = control && rawValueOf(control);
  return control && aliasesOf(scan, control).find((alias) => !value?.startsWith(alias));
}

function fieldOf(scan: Scan, element: Element): FormField {
  const { value, type, checked, name, form } = element as HTMLInputElement;
  return {
    name: clip(
      (type === 'radio' && groupOf(element)) ||
        accessibleName(element) ||
        captionOf(scan, element) ||
        name ||
        'a field',
      200,
    ),
    invalid: invalidOf(element),
    isUnenforced: form?.noValidate === true && !isTrue(element, 'aria-invalid'),
    isEmpty: type === 'checkbox' || type === 'radio' ? !checked : !(value ?? element.textContent),
  };
}

function fieldsIn({ controls }: Scan): Element[] {
  const drawn = controls.flatMap(({ role, element }) => (FIELD_ROLE.test(role) ? [element] : []));
  const form = submitted?.isConnected ? submitted : undefined;
  if (!form) return drawn.slice(0, MOST_BLOCKS);
  // The browser also refuses a form for a field that is not drawn.
  const refused = Element.prototype.querySelectorAll.call(form, ':is(input, select, textarea):invalid');
  const own = drawn.filter((field) => (field as HTMLInputElement).form === form || contains(form, field));
  return [...new Set([...own, ...refused])].slice(0, MOST_BLOCKS);
}

/** `about` is given before a submit: the id of the control that is about to get it, or `focus`. */
export function formFeedback(about?: number | 'focus'): FormFeedback & { frames: ChildFrame[] } {
  if (about !== undefined) {
    const control = about === 'focus' ? focusedElement() : elementOf(about);
    submitted = (control as HTMLInputElement | undefined)?.form ?? closest(control, isDialog);
  }
  return withCurrentScan((scan) => feedbackIn(scan, about === undefined ? scanBeforeInput : undefined));
}

function feedbackIn(scan: Scan, before: Scan | undefined): FormFeedback & { frames: ChildFrame[] } {
  const fields = fieldsIn(scan);
  const notes = fields.flatMap((field) =>
    invalidOf(field) === undefined ? [] : referencedBy(field, 'aria-errormessage'),
  );
  const old = new Set(before?.blocks.map(({ text }) => text));
  const blocks = scan.blocks.filter(isMessage);
  // On a long page, a message is new, or it stands near the top or the end.
  const isAtAnEnd = (index: number): boolean => Math.min(index, blocks.length - index) < MOST_BLOCKS / 4;
  const chosen = blocks.filter(({ text }, index) => isAtAnEnd(index) || (old.size > 0 && !old.has(text)));
  return {
    messages: chosen.slice(0, MOST_BLOCKS).map((block) => messageOf(block, notes, old)),
    fields: fields.map((field) => fieldOf(scan, field)),
    brief: [...sampled.values()].filter(({ text }) => !blocks.some((block) => block.text === text)),
    frames: scan.frames.flatMap((frame) => describeFrame(frame) ?? []),
  };
}

/** The messages that the last input brought up, whether or not they still show. */
export function messagesSinceInput(): FormMessage[] {
  if (!scanBeforeInput) return [];
  // Most inputs bring no words, and judging the old ones reads many styles.
  const old = new Set(scanBeforeInput.blocks.map(({ text }) => text));
  if (!sampled.size && currentScan().blocks.every((block) => old.has(block.text) || !isMessage(block))) return [];
  const { brief = [], messages } = formFeedback();
  return [...brief, ...messages.filter(({ isOld }) => !isOld)].slice(-MOST_SAMPLED);
}

/** The page's text without what stands in editors, which shows whether or not it has been saved. */
export function textOutsideEditors(): { lines: FrameText['lines'] } {
  const { blocks, frames } = currentScan();
  const isEditor = (at: Element): boolean =>
    (at as HTMLElement).isContentEditable === true || matches(at, '[role=textbox], [role=code]');
  const texts = blocks.flatMap(({ element, text }) => (closest(element, isEditor) ? [] : [text]));
  return { lines: [...texts, ...frames.flatMap((frame) => describeFrame(frame) ?? [])] };
}
