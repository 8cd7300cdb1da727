// Finds the fields that a run has edited and whose form it has not sent. A model takes such a page for a finished one.
import { CHECKABLE_ROLES } from '../observer/matcher.js';
import { FIELD_ROLES, type PageElement } from '../observer/model.js';
import type { Observation } from '../observer/observation.js';
import { hasWords } from '../observer/wording.js';
import type { PastAction } from './decider.js';
import { isPassive } from './passive-steps.js';
import type { Action, Step } from './step.js';

export interface UnsentEdit {
  field: PageElement;
  /** What would send it. Empty if the run has left the form behind. */
  senders: Action[];
  /** The run has gone on to a later screen of the same form. */
  isCarried?: boolean;
}

interface Edit {
  field: PageElement;
  /** The address of its page, without the query. */
  place: string;
  /** A write or a press followed that may have saved it, or only a draft, a look-up or something else. */
  maybeSent?: 'write' | 'press';
  /** The page dropped some content at once, as a filter does. */
  hasFiltered: boolean;
  /** The controls that the edit brought up, such as a list's bulk actions. */
  offers: string[];
  /** What took the edit on to a later screen, which has to send it: a wizard's Next, or a bulk action. */
  carriedBy?: 'next' | 'offer';
}

const SENDS =
  /^\W*(?:save|submit|send|apply|update|create|add|ok|confirm|publish|post|commit|done|finish|next|continue|search|go|rename|speichern|senden|absenden|übernehmen|weiter|enregistrer|envoyer|valider|guardar|enviar|salvar|salva|invia|opslaan|zapisz|сохранить|отправить)(?![\p{L}])|保存|送信|提交|저장/iu;
/** Buttons that may submit a form without storing it. */
const STORES_NOTHING =
  /^\W*(?:cancel|discard|reset|clear|back|(?:show )?preview|show changes|add (?:another|more|(?:a )?(?:row|line))|abbrechen|vorschau|annuler|cancelar)\b/i;
const GOES_ON = /^\W*(?:next|continue|proceed|review|weiter|suivant|continuer|siguiente|continuar|avanti)\b/i;
const GOES_BACK = /^\W*(?:back|go back|previous|prev|zurück|précédent|retour|atrás|anterior|indietro)(?!\p{L})/iu;
const FINISHES = /^\W*(?:yes|place|pay|book|buy|order|complete|register|sign up)\b/i;
const COUNTS_STEPS = /\bstep \d+ ?(?:of|\/) ?\d/i;
const ADDS = /^\W*(?:add|create)\b/i;
const SAYS_SAVED = /\b(?:saved|updated|applied|gespeichert|enregistré|guardado)/i;
const NOT_SAVED = /\b(?:not|never|draft|last|be|nicht)\b|n['’]t\b/i;
const PICKED_ROLES = ['option', 'gridcell', 'menuitemradio'];

const FILLS = /^(?:please |just |only )*(?:type|fill|tick|untick|uncheck)\b/i;
/** These verbs as often ask for a lasting change, as in "Enter an expense" and "Choose the dark theme". */
const PUTS = /^(?:please |just |only )*(?:enter|put|write|paste|select|choose|pick|check|clear|empty)\b/i;
const NAMES_CONTROL = /\b(?:field|box|checkbox|dropdown|input|text ?area)(?:e?s)?\b/i;
const ASKS_TO_SEND =
  /(?:^|[,;.] *|\b(?:and|then|to) )(?:sav|submit|send|appl|updat|creat|add|confirm|publish|post|search|finish|order|book|register|sign|log|press|click|hit|keep|continu)/i;
const NAMES_SCREEN =
  /\b(?:(?:to|until|reach|at) (?:the )?(?:\w+ )?(?:step|screen|page|review|summary)|(?:click|press|hit) (?:next|continue))\b[^,;]{0,12}$/i;
const FORBIDS_SENDING =
  /\b(?:do not|don['’]t|never|without|but not) (?:\w+ )?(?:sav|submit|send|appl|publish|post)|\b(?:leave|keep) (?:\w+ ){1,2}un(?:saved|sent|submitted)\b/i;

const placeOf = (url: string): string => url.replace(/[?#].*/s, '');
const isSearch = (field: PageElement): boolean =>
  field.inSearch === true || field.role === 'searchbox' || /\b(?:search|filter)/i.test(field.name);
const hasWritten = ({ result }: PastAction): boolean =>
  result.requests?.some(({ isWrite, hasFailed }) => isWrite && !hasFailed) === true;
const saysSaved = ({ delta }: PastAction): boolean =>
  [...(delta?.textAdded ?? []), ...(delta?.textPassed ?? [])].some(
    (text) => SAYS_SAVED.test(text) && !NOT_SAVED.test(text),
  );
const refsShownBy = ({ delta }: PastAction): string[] =>
  [...(delta?.added ?? []), ...(delta?.changed ?? []).map(({ after }) => after)].map(({ ref }) => ref);
const isBeside = (control: PageElement, field: PageElement): boolean =>
  control.role !== 'link' && (control.form === undefined || control.form === field.form);
const finishes = ({ name, submits, inSearch }: PageElement): boolean =>
  !STORES_NOTHING.test(name) &&
  !GOES_BACK.test(name) &&
  !inSearch &&
  (submits === true || FINISHES.test(name) || (SENDS.test(name) && !/^\W*(?:add|search|go)\b/i.test(name)));

/** Whether pressing `control` sends the form of `field`. Many apps have no form element, only a button's words. */
function sends(control: PageElement, field: PageElement): boolean {
  if (STORES_NOTHING.test(control.name) || control.opensMenu) return false;
  if (control.submits) return control.form === field.form;
  const isPressed = control.role === 'button' || control.role === 'clickable' || control.role === 'link';
  const isNear = control.form === undefined || control.form === field.form;
  const isForSearch = control.inSearch === true || /^\W*(?:search|go)\b/i.test(control.name);
  return isPressed && isNear && SENDS.test(control.name) && (!isForSearch || !field.form || isSearch(field));
}

/** The field whose value the action changed. A pick from a drawn list belongs to the field that opened the list. */
function fieldEditedBy({ action, result }: PastAction, previous: PastAction | undefined): PageElement | undefined {
  const { op, element = result.element } = action;
  if (!element || result.unchanged) return undefined;
  if (['type', 'select', 'toggle', 'upload'].includes(op.op)) return element;
  if (op.op !== 'click') return undefined;
  if (CHECKABLE_ROLES.includes(element.role)) return element;
  const opener = previous?.action.element;
  return PICKED_ROLES.includes(element.role) && opener && FIELD_ROLES.includes(opener.role) ? opener : undefined;
}

/** What the action, which came after the edit or is the edit, did to it. `edited` is the field that it changed. */
function fateOf(past: PastAction, { field, place }: Edit, edited?: PageElement): 'sent' | Edit['maybeSent'] {
  const { op, element = past.result.element } = past.action;
  const { url, fromUrl, isNewPage } = past.result;
  if (placeOf(fromUrl) !== place || (op.op === 'click' && STORES_NOTHING.test(element?.name ?? ''))) return undefined;
  const isOwn = element?.ref === field.ref || edited?.ref === field.ref;
  const isSameForm = isOwn || element === undefined || (field.form !== undefined && element.form === field.form);
  const isEnter =
    op.op === 'type' ? op.submit : op.op === 'keys' && /enter$/i.test(op.key ?? '') && !element?.multiline;
  if (isSameForm && (isEnter || (edited && (url !== fromUrl || isNewPage)))) return 'sent';
  if ((isOwn || !edited) && saysSaved(past)) return 'sent';
  if (edited) return isOwn && hasWritten(past) ? 'write' : undefined;
  const isSender = op.op === 'click' && element !== undefined && sends(element, field);
  if (isSender && element.submits) return 'sent';
  if (!hasWritten(past)) return isSender && !(element.role === 'link' && ADDS.test(element.name)) ? 'press' : undefined;
  const isNear = element?.role === 'button' && !element.submits && (isSameForm || element.form === undefined);
  return isSender || isNear || op.op === 'keys' ? 'sent' : 'write';
}

/** The edit after the action, or nothing if the action sent it. */
function follow(edit: Edit, past: PastAction, edited?: PageElement): Edit[] {
  const { op, element = past.result.element } = past.action;
  const pressed = op.op === 'click' && !edited && !STORES_NOTHING.test(element?.name ?? '') ? element : undefined;
  const place = placeOf(past.result.url);
  if (edit.carriedBy === 'next' && op.op === 'click' && GOES_BACK.test(element?.name ?? ''))
    return [{ ...edit, place }];
  if (pressed && placeOf(past.result.fromUrl) === edit.place && !isSearch(edit.field)) {
    const isNext = GOES_ON.test(pressed.name) && (edit.carriedBy || isBeside(pressed, edit.field));
    if (isNext && !saysSaved(past)) return [{ ...edit, place, carriedBy: 'next' }];
    const isOffer = edit.offers.includes(pressed.ref) && place !== edit.place && !hasWritten(past);
    if (isOffer && !pressed.submits && !sends(pressed, edit.field)) return [{ ...edit, place, carriedBy: 'offer' }];
    if (edit.carriedBy && (finishes(pressed) || hasWritten(past))) return [];
  }
  const fate = fateOf(past, edit, edited);
  return fate === 'sent' ? [] : [{ ...edit, maybeSent: fate ?? edit.maybeSent }];
}

function pendingEdits(history: readonly PastAction[]): Edit[] {
  let edits: Edit[] = [];
  for (const [at, past] of history.entries()) {
    if (!past.result.ok) continue;
    const field = fieldEditedBy(past, history[at - 1]);
    if (field) {
      const hasFiltered = Boolean(past.delta?.removed.length || past.delta?.textRemoved.length);
      const offers = CHECKABLE_ROLES.includes(field.role) ? refsShownBy(past) : [];
      const edit = { field, place: placeOf(past.result.fromUrl), hasFiltered, offers };
      // Only the first of several ticks brings the bulk actions up.
      if (CHECKABLE_ROLES.includes(field.role)) offers.push(...(edits.at(-1)?.offers ?? []));
      edits = [...edits.filter((each) => each.field.ref !== field.ref), edit];
    }
    edits = edits.flatMap((edit) => follow(edit, past, field));
  }
  return edits;
}

/** The buttons that would send the field's form, or else Enter where that would. */
function sendersOf(field: PageElement, page: Observation): Action[] {
  const isUsable = (control: PageElement): boolean =>
    control.role !== 'link' && (control.submits === true || control.inDialog === field.inDialog);
  // Away from a form, "Add" or "Next" is as likely to be about something else, such as a list's next page.
  const isPlain = (control: PageElement): boolean =>
    control.form !== undefined || field.inDialog === true || !/^\W*(?:add|create|next|continue)\b/i.test(control.name);
  const buttons = page.elements
    .filter((control) => isUsable(control) && sends(control, field) && isPlain(control))
    .filter(
      (control) =>
        control.submits || !control.inRow || !control.context || !field.context || control.context === field.context,
    )
    .sort((a, b) => Number(SENDS.test(b.name)) - Number(SENDS.test(a.name)));
  if (buttons.length) return buttons.map((element) => ({ op: { op: 'click' }, element }));
  // A browser sends a form that has no button only if the form has a single field of one line.
  const isLine = ({ editable, multiline }: PageElement): boolean => editable === true && !multiline;
  const lines = page.elements.filter((other) => isLine(other) && other.form === field.form);
  const takesEnter = isLine(field) && ((field.form !== undefined && lines.length === 1) || isSearch(field));
  return takesEnter ? [{ op: { op: 'keys', key: 'Enter' }, element: field }] : [];
}

/** The buttons that end a wizard or confirm a bulk action. "Continue" also ends many forms, so a wizard has to show. */
function laterSenders({ carriedBy, place }: Edit, page: Observation): Action[] {
  const buttons = page.elements.filter(({ role, covered }) => role === 'button' && !covered);
  const isWizard =
    buttons.some(({ name }) => /^\W*next\b/i.test(name)) ||
    buttons.some(({ name }) => GOES_BACK.test(name)) ||
    [page.title, ...page.headings, ...page.text].some((text) => COUNTS_STEPS.test(text));
  if (placeOf(page.url) !== place || (carriedBy === 'next' && !isWizard)) return [];
  return buttons
    .filter((control) => finishes(control) || GOES_ON.test(control.name))
    .map((element) => ({ op: { op: 'click' }, element }));
}

/**
 * The edits in `history` that nothing has sent. An app that saves by itself has none: it says "Saved", or it writes and
 * has no submit button, or it has nothing to press at all.
 */
export function unsentEdits(history: readonly PastAction[], page: Observation): UnsentEdit[] {
  if (page.dialog) return [];
  return pendingEdits(history).flatMap((edit): UnsentEdit[] => {
    const { field: edited, maybeSent, hasFiltered, carriedBy } = edit;
    if (carriedBy) {
      const senders = laterSenders(edit, page);
      const isDropped = carriedBy === 'offer' && placeOf(page.url) !== edit.place && !maybeSent;
      return senders.length || isDropped ? [{ field: edited, senders, isCarried: true }] : [];
    }
    const field = page.elements.find(({ ref }) => ref === edited.ref);
    if (hasFiltered && (isSearch(edited) || !field)) return [];
    if (!field) {
      const wasForm = edited.form !== undefined || edited.inDialog === true;
      return wasForm && !maybeSent && !isSearch(edited) ? [{ field: edited, senders: [] }] : [];
    }
    const senders = sendersOf(field, page);
    const isAwaited = ({ op, element }: Action): boolean =>
      !maybeSent || (op.op === 'click' && !element?.disabled && (maybeSent === 'write' || element?.submits === true));
    return senders.some(isAwaited) ? [{ field, senders }] : [];
  });
}

/** Whether a goal may end with its form unsent: it asks only to fill fields, or a later step may send them. */
export function mayLeaveUnsent(goal: string, { field, isCarried }: UnsentEdit, ahead: readonly Step[]): boolean {
  const words = goal.replace(/"[^"]*"|“[^”]*”/g, '""');
  const maySend = (step: Step): boolean => (step.kind === 'goal' ? ASKS_TO_SEND.test(step.text) : !isPassive(step));
  // "Fill in my timesheet" names no field, and asks for more than filling one.
  const namesField = /\bform\b/i.test(words) || (field.name !== '' && hasWords(goal, field.name));
  const fills = NAMES_CONTROL.test(words) ? FILLS.test(words) || PUTS.test(words) : FILLS.test(words) && namesField;
  const onlyFills = fills && !ASKS_TO_SEND.test(words);
  const stopsHalfway = isCarried === true && NAMES_SCREEN.test(words);
  return onlyFills || stopsHalfway || FORBIDS_SENDING.test(words) || ahead.some(maySend);
}

/** `label` is the field's name as its reader may see it. */
export function describeUnsent({ senders }: UnsentEdit, label: string): string {
  const fate = senders.length ? 'its form is not sent yet' : 'its form was left without being sent';
  return `${label} was edited, and ${fate}`;
}
