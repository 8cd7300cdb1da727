import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { argumentHint, callHint } from '../../core/hints.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Grade, Within } from '../../observer/grades.js';
import { elementGrader, gradeLabel, gradeWithin, hasWords, matchElement } from '../../observer/matcher.js';
import {
  type Description,
  type LookUpOptions,
  type Match,
  type PageElement,
  ROLES,
  type Role,
  roleNamed,
} from '../../observer/model.js';
import { bestMatch, elementsOf } from '../../observer/naming/best-match.js';
import { Phrase } from '../../observer/naming/phrase.js';
import { queriesOf } from '../../observer/naming/queries.js';
import { isRef, selectorIn } from '../../observer/naming/selectors.js';
import { descriptionOf } from '../../observer/naming/wordings.js';
import { isSureWithin } from '../../observer/sure.js';
import { isAtRest } from '../rest.js';
import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import { elementByRef } from './by-ref.js';
import { pollTab, shortlist } from './search.js';

/** This many candidates are enough to choose from, since the page sends the best first. */
const SHORTLIST = 24;
/** Counting to a position needs all the equal matches. */
const LONG_LIST = 300;
/** The name of a checkbox that only selects its row. */
const SELECTS_ROW = /^$|^(?:de|un)?select\b(?! all)|\b(?:row|item) selection\b/i;

const BARE_SELECTOR = /^[#.][a-z_][\w-]*(?:$|[.:[]|\s*>)|^[a-z]*\[[\w-]+[~*^$]?=/i;

/** A refusal that comes with what could have been meant. */
export class MatchFailure extends Failure {
  constructor(
    code: 'ambiguous' | 'no_match',
    cause: string,
    next: string,
    readonly nearest: { candidates?: PageElement[]; options?: string[] },
  ) {
    super(code, cause, next);
  }
}

/** `others` are further words that the caller takes, for the error to list. */
export function parseRole(word: string | undefined, others: readonly string[] = []): Role[] | undefined {
  if (!word?.trim()) return undefined;
  const role = roleNamed(word);
  if (role) return [role];
  throw new Failure(
    'invalid_request',
    `there is no role ${quote(word)}`,
    `Use one of: ${[...ROLES, ...others].join(', ')}`,
  );
}

/** A selector as `within` matches no place, which would make anything seem gone. */
export function requireWords(within: string | undefined): void {
  if (!within || !selectorIn(within)) return;
  throw new Failure(
    'invalid_request',
    'within takes the words of a row or section, and no selector',
    'Name the element by one selector, such as css=#cart .remove',
  );
}

/** A label beside a ref may describe the element loosely. A label with nothing in common with it means another element. */
export function requireSameName(element: PageElement, label: string | undefined): void {
  const { ref, name, context = '' } = element;
  if (!label?.trim() || !name || label.trim() === ref) return;
  if (elementGrader(label)(element) > Grade.none || gradeLabel(label, context) > Grade.none) return;
  throw new Failure(
    'invalid_request',
    `${ref} is ${quote(name)}, not ${quote(label)}`,
    'Give only the ref, or only the label',
  );
}

interface MatchOptions extends Pick<LookUpOptions, 'beside'> {
  among?: 'text';
  /** Only the elements that pass can match. */
  admits?(element: PageElement): boolean;
}

async function matchOnce(
  session: Session,
  description: Description,
  deadline: Deadline,
  { among, beside, admits }: MatchOptions = {},
): Promise<Match> {
  const { label, within, nth, inDialog } = description;
  const most = nth || inDialog ? LONG_LIST : SHORTLIST;
  const { elements, count, foundAt } = await shortlist(session, description, { most, among, beside }, deadline);
  // The page's words arrive redacted, so the caller's are compared in that form too.
  const { secrets } = session.requireTab().options;
  const wanted: Description = {
    ...description,
    label: selectorIn(label) ? '' : secrets.redact(label),
    within: within && secrets.redact(within),
    roles: among ? undefined : description.roles,
    // The last of a list that was cut short is not the last of the page.
    nth: nth === -1 && count > elements.length ? undefined : nth,
  };
  const match = matchElement(wanted, admits ? elements.filter(admits) : elements);
  if (match.kind === 'one') return { ...match, foundAt };
  return match.kind === 'ambiguous' && match.count >= most && !within
    ? { ...match, count: Math.max(count, match.count) }
    : match;
}

/** Finds what can be ticked: a control with the label, or else the checkbox that selects the row of that name. */
async function matchCheckable(session: Session, description: Description, deadline: Deadline): Promise<Match> {
  const { label, within, roles } = description;
  const hasState = ({ checked, role }: PageElement): boolean => checked !== undefined || role === 'option';
  const labelled = await matchOnce(session, description, deadline, { admits: hasState });
  if (labelled.kind !== 'none') return labelled;
  const selectsRow = (box: PageElement): boolean => {
    const { name, row, phrases } = box;
    const isOfRow = gradeWithin(label, { row, phrases: { row: phrases?.row } }) >= Within.rowPhrase;
    const hasOtherCaption = !box.inRow && box.aliases?.some((words) => !hasWords(words, label));
    return isOfRow && SELECTS_ROW.test(name) && !hasOtherCaption && (!within || isSureWithin(gradeWithin(within, box)));
  };
  const inRow = {
    label: '',
    roles: ['checkbox', 'switch'],
    within: label,
    nth: description.nth,
    checkable: true,
  } as const;
  const box = await matchOnce(session, inRow, deadline, { admits: selectsRow });
  if (box.kind !== 'none' && (roles?.includes('checkbox') ?? true))
    return { ...box, evidence: { ...box.evidence, grade: Grade.alias } };
  // A control with no state still answers, so that the op can say why it cannot be ticked.
  const other = await matchOnce(session, description, deadline);
  return other.kind === 'none' ? other : { ...other, evidence: { ...other.evidence, grade: Grade.part } };
}

/** A page may have "e4" as a label, as a chess board does, so a ref counts only where nothing has those words. */
async function matchRef(
  session: Session,
  { label, roles }: Description,
  near: Match,
  deadline: Deadline,
): Promise<Match> {
  if (near.kind !== 'none' || near.candidates.some(({ name }) => hasWords(name, label))) return near;
  const element = await elementByRef(session, label, deadline);
  const fits = element && (roles?.includes(element.role) ?? true);
  return fits ? { kind: 'one', element, evidence: { grade: Grade.same } } : near;
}

function isMoreThanLabel({ label, kind, within, nth, isIcon }: Description): boolean {
  return Boolean(kind ?? within ?? nth ?? isIcon ?? selectorIn(label));
}

/**
 * Whether the match is a nameless checkbox that goes by its row's words. A click on those words, as on the title of a
 * to-do, is not meant for the checkbox.
 */
function isBesideWords(match: Match, { roles, prefer }: Description): boolean {
  if (match.kind !== 'one' || roles || prefer) return false;
  const { name, role, inRow } = match.element;
  return !name && role === 'checkbox' && inRow === true;
}

function usualMs(session: Session): number {
  const tab = session.requireTab();
  return tab.activity.pending().length ? tab.options.settleMs : TIMEOUTS.opTarget;
}

export async function lookUp(
  session: Session,
  description: Description,
  deadline: Deadline,
  options: LookUpOptions = {},
): Promise<Match> {
  let text: Match | undefined;
  const look = async (): Promise<Match> => {
    const match = description.checkable
      ? await matchCheckable(session, description, deadline)
      : await matchOnce(session, description, deadline, { beside: options.beside });
    if (description.kind || selectorIn(description.label)) return match;
    // If some control resembles the label, plain text with that exact label is more likely a heading than the target.
    const isRivalled =
      match.kind === 'none'
        ? match.candidates.some(
            ({ role, name }) => role !== 'clickable' && gradeLabel(description.label, name) >= Grade.part,
          )
        : !isBesideWords(match, description);
    text =
      options.plainText && !isRivalled ? await matchOnce(session, description, deadline, { among: 'text' }) : undefined;
    return isRef(description.label) && !description.within
      ? matchRef(session, description, text?.kind === 'one' ? text : match, deadline)
      : match;
  };
  const isFinal = ({ kind }: Match): boolean => kind !== 'none' || (text !== undefined && text.kind !== 'none');
  const control = await pollTab(session, look, {
    deadline,
    timeoutMs: options.waitMs ?? usualMs(session),
    until: isFinal,
    isAtRest: () => isAtRest(session, deadline),
  });
  const match = text && text.kind !== 'none' ? text : control;
  const isDescribed = match.kind === 'one' && isMoreThanLabel(description);
  return isDescribed ? { ...match, element: { ...match.element, foundBy: description } } : match;
}

/** As `lookUp`, for an op's `target`: a label, or any wording that a step could use, such as "the last Edit". */
export function lookUpWording(
  session: Session,
  description: Description,
  deadline: Deadline,
  options: LookUpOptions = {},
): Promise<Match> {
  const { roles, prefer, within } = description;
  const readings = queriesOf(Phrase.of(description.label)).flatMap((query): Description[] => {
    const shared = query.roles && roles ? query.roles.filter((role) => roles.includes(role)) : (query.roles ?? roles);
    const place = [query.within, within].filter(Boolean).join(' in ') || undefined;
    const isLiteral = query.label === description.label && !query.kind;
    return isLiteral
      ? []
      : [{ ...description, ...query, roles: shared, prefer: query.prefer ?? prefer, within: place }];
  });
  if (!readings.length) return lookUp(session, description, deadline, options);
  const lookNow = (query: Description): Promise<Match> => lookUp(session, query, deadline, { ...options, waitMs: 0 });
  const look = async (): Promise<Match> => {
    const literal = await lookNow(description);
    const [first] = elementsOf(literal);
    if (first && !first.plain) return literal;
    return (
      await bestMatch([description, ...readings], async (query) => (query === description ? literal : lookNow(query)))
    ).match;
  };
  const timeoutMs = options.waitMs ?? usualMs(session);
  return pollTab(session, look, {
    deadline,
    timeoutMs,
    until: ({ kind }) => kind !== 'none',
    isAtRest: () => isAtRest(session, deadline),
  });
}

/** For a label that matched nothing: throws if it names a control that shows only on hover or in a closed menu. */
export async function refuseIfHidden(
  tab: Tab,
  { label, within }: Description,
  candidates: PageElement[],
  deadline: Deadline,
): Promise<void> {
  const beside = await tab.withDocument(deadline, (document) => document.call(deadline, 'hiddenBeside', label, within));
  if (beside === undefined) return;
  const cause = `${quote(label)} is on the page${beside && `, by ${quote(beside, 60)},`} but is not shown`;
  throw new MatchFailure('no_match', cause, 'Hover or open what holds it first', { candidates });
}

function exampleFor(label: string, candidates: PageElement[]): string {
  const found = candidates[0] && descriptionOf(candidates[0], candidates);
  return found?.within && gradeLabel(label, found.label) >= Grade.same
    ? `; within ${quote(found.within)} names the first`
    : '';
}

/** The one element, or the refusal that lists the others. */
export function requireOne(match: Match, { label, within, roles }: Description): PageElement {
  if (match.kind === 'one') return match.element;
  const wanted = `${quote(label)}${within ? ` within ${quote(within)}` : ''}`;
  const nearest = { candidates: match.candidates };
  if (match.kind === 'ambiguous') {
    throw new MatchFailure(
      'ambiguous',
      `${plural(match.count, 'control')} match ${wanted}`,
      `Use a ref, or narrow it with within or role${exampleFor(label, match.candidates)}`,
      nearest,
    );
  }
  if (selectorIn(label))
    throw new MatchFailure(
      'no_match',
      `nothing that shows matches ${wanted}`,
      'Correct the selector, or open what holds the element',
      nearest,
    );
  const next = BARE_SELECTOR.test(label)
    ? `If it is a selector, write ${quote(`css=${label}`)}`
    : match.candidates.length
      ? 'Use the ref of a near miss if it is the one'
      : `Look for it with ${callHint('observe')} ${argumentHint('find')}`;
  throw new MatchFailure(
    'no_match',
    `no ${roles?.length === 1 ? roles[0] : 'control'} is clearly labelled ${wanted}`,
    next,
    nearest,
  );
}
