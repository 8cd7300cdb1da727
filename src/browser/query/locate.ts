import type { Deadline } from '../../core/deadline.js';
import { Failure } from '../../core/failure.js';
import { plural, quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Grade } from '../../observer/grades.js';
import { elementGrader, gradeLabel, matchElement } from '../../observer/matcher.js';
import {
  type Description,
  type LookUpOptions,
  type Match,
  type PageElement,
  ROLES,
  type Role,
  roleNamed,
} from '../../observer/model.js';
import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import { pollTab, shortlist } from './search.js';

/** This many candidates are enough to choose from, since the page sends the best first. */
const SHORTLIST = 24;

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

async function matchOnce(
  session: Session,
  description: Description,
  deadline: Deadline,
  among?: 'text',
): Promise<Match> {
  const { elements, count, foundAt } = await shortlist(session, description, { most: SHORTLIST, among }, deadline);
  // The page's words arrive redacted, so the caller's are compared in that form too.
  const { secrets } = session.requireTab().options;
  const { label, within } = description;
  const wanted = { ...description, label: secrets.redact(label), within: within && secrets.redact(within) };
  const match = matchElement(among ? { ...wanted, roles: undefined } : wanted, elements);
  if (match.kind === 'one') return { ...match, foundAt };
  return match.kind === 'ambiguous' && match.count >= SHORTLIST && !within
    ? { ...match, count: Math.max(count, match.count) }
    : match;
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

export async function lookUp(
  session: Session,
  description: Description,
  deadline: Deadline,
  options: LookUpOptions = {},
): Promise<Match> {
  const tab = session.requireTab();
  const usualMs = tab.activity.pending().length ? tab.options.settleMs : TIMEOUTS.opTarget;
  let text: Match | undefined;
  const look = async (): Promise<Match> => {
    const match = await matchOnce(session, description, deadline);
    // If some control resembles the label, plain text with that exact label is more likely a heading than the target.
    const isRivalled =
      match.kind === 'none'
        ? match.candidates.some(
            ({ role, name }) => role !== 'clickable' && gradeLabel(description.label, name) >= Grade.part,
          )
        : !isBesideWords(match, description);
    text = options.plainText && !isRivalled ? await matchOnce(session, description, deadline, 'text') : undefined;
    return match;
  };
  const isFinal = ({ kind }: Match): boolean => kind !== 'none' || (text !== undefined && text.kind !== 'none');
  const match = await pollTab(session, look, { deadline, timeoutMs: options.waitMs ?? usualMs, until: isFinal });
  return text && text.kind !== 'none' ? text : match;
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

/** The one element, or the refusal that lists the others. */
export function requireOne(match: Match, { label, within, roles }: Description): PageElement {
  if (match.kind === 'one') return match.element;
  const wanted = `${quote(label)}${within ? ` within ${quote(within)}` : ''}`;
  const nearest = { candidates: match.candidates };
  if (match.kind === 'ambiguous') {
    throw new MatchFailure(
      'ambiguous',
      `${plural(match.count, 'control')} match ${wanted}`,
      'Use a ref, or narrow it with within or role',
      nearest,
    );
  }
  const next = match.candidates.length
    ? 'Use the ref of a near miss if it is the one'
    : 'Look for it with browser_observe find';
  throw new MatchFailure(
    'no_match',
    `no ${roles?.length === 1 ? roles[0] : 'control'} is clearly labelled ${wanted}`,
    next,
    nearest,
  );
}
