// The checks that are about controls.

import { toElement } from '../browser/query/frame-walk.js';
import { lookUp, parseRole, requireOne, requireSameName, requireWords } from '../browser/query/locate.js';
import { readGaps, shortlist } from '../browser/query/search.js';
import { Failure, hasCode } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { plural, quote } from '../core/text.js';
import { doubtAbsence } from '../observer/gaps.js';
import { Grade, Within } from '../observer/grades.js';
import { CHECKABLE_ROLES, elementGrader, FIELD_ROLES, gradeWithin } from '../observer/matcher.js';
import type { PageElement, Role } from '../observer/model.js';
import { selectorIn } from '../observer/naming/selectors.js';
import { STRUCTURES, structureNamed } from '../observer/structures.js';
import { isSureWithin } from '../observer/sure.js';
import type { CheckContext, CheckFinding } from './check-context.js';
import type { CheckOf } from './schema.js';

/** Describing a control's row is costly, so more are looked at only for a check that asks for more. */
const USUALLY_COUNTED_BY_ROW = 2_000;

type CheckedElement = Omit<CheckOf<'element_exists'>, 'type'>;

function describe({ ref, role, name }: PageElement, structure?: string): string {
  return `${structure ?? `${ref} ${role}`} ${quote(name)}`;
}

/** The element of a ref, or undefined if it has left the page. A ref that was never given out is an error. */
async function byRef(
  { session, deadline }: CheckContext,
  ref: string,
  name?: string,
): Promise<PageElement | undefined> {
  try {
    const { tab, document, id } = session.refs.entryOf(ref);
    const element = toElement(ref, 0, await document.call(deadline, 'inspect', id), tab);
    requireSameName(element, name);
    return element;
  } catch (error) {
    if (hasCode(error, 'detached', 'hidden', 'page_changed')) return undefined;
    throw error;
  }
}

/** Counts the controls, or the structures such as headings, whose names have the words of `name`. */
async function count(
  ctx: CheckContext,
  { role = '', name = '', within }: CheckedElement,
  isPlaced: (grade: Within) => boolean = isSureWithin,
  most: number = USUALLY_COUNTED_BY_ROW,
): Promise<{ found: number; first?: PageElement; isCut: boolean }> {
  const among = structureNamed(role);
  const isSelector = selectorIn(name) !== undefined;
  if (among && isSelector)
    throw new Failure('invalid_request', `a selector cannot be narrowed to the role ${among}`, 'Leave role out');
  requireWords(within);
  const roles = among ? undefined : parseRole(role, STRUCTURES);
  const description = { label: name, roles, within };
  const request = { most: within ? most : 3, among, seenOnly: true };
  const listed = await shortlist(ctx.session, description, request, ctx.deadline);
  const grade = elementGrader(ctx.host.secrets.redact(name));
  const fitting = listed.elements.filter(
    (element) =>
      (!name || among || isSelector || grade(element) >= Grade.part) &&
      (roles?.includes(element.role) ?? true) &&
      (!within || isPlaced(gradeWithin(within, element))),
  );
  // Controls in the place that is named are listed first, so one from elsewhere shows that none was left out.
  const isCut =
    !!within &&
    listed.count > listed.elements.length &&
    listed.elements.length >= most &&
    listed.elements.every((element) => gradeWithin(within, element) > Within.none);
  return { found: within ? fitting.length : listed.count, first: fitting.sort((a, b) => a.rank - b.rank)[0], isCut };
}

export async function presence(ctx: CheckContext, naming: CheckedElement, isWanted: boolean): Promise<CheckFinding> {
  // A control in a row that may be the one meant is not surely there, and not surely gone either.
  const isPlaced = isWanted ? isSureWithin : (grade: Within): boolean => grade > Within.none;
  const element = naming.ref ? await byRef(ctx, naming.ref, naming.name) : (await count(ctx, naming, isPlaced)).first;
  const wanted = naming.ref ?? [naming.role ?? 'control', naming.name && quote(naming.name)].filter(Boolean).join(' ');
  // A dialog is never a row of a list, and a ref names one element of a frame that was read.
  const isSure = element || isWanted || /dialog$/i.test(naming.role ?? '');
  const gaps = isSure ? [] : await readGaps(ctx.session, ctx.deadline);
  const doubt = doubtAbsence(wanted, naming.ref ? gaps.filter(({ kind }) => kind === 'rows') : gaps);
  if (doubt) return { ok: false, detail: doubt };
  return {
    ok: (element !== undefined) === isWanted,
    detail: element
      ? `${describe(element, structureNamed(naming.role ?? ''))} is there`
      : `no ${wanted} is on the page`,
  };
}

export async function countAtLeast(ctx: CheckContext, check: CheckOf<'count_at_least'>): Promise<CheckFinding> {
  const { min = 1 } = check;
  const most = Math.min(Math.max(min, USUALLY_COUNTED_BY_ROW), LIMITS.countedByRow);
  const { found, isCut } = await count(ctx, check, isSureWithin, most);
  const cut = isCut ? `; counting by row stopped at its limit of ${plural(most, 'control')}` : '';
  return { ok: found >= min, detail: `${plural(found, check.role ?? 'control')} found, at least ${min} wanted${cut}` };
}

async function theOne(
  ctx: CheckContext,
  { ref, role, name = '', within }: CheckedElement,
  prefer: readonly Role[],
): Promise<PageElement> {
  if (!ref) {
    const description = { label: name, roles: parseRole(role), prefer, within };
    return requireOne(await lookUp(ctx.session, description, ctx.deadline, { waitMs: 0 }), description);
  }
  const element = await byRef(ctx, ref, name);
  if (element) return element;
  throw new Failure('detached', `${ref} is no longer on the page`, 'Use a ref from the latest table');
}

export async function valueEquals(ctx: CheckContext, check: CheckOf<'value_equals'>): Promise<CheckFinding> {
  const element = await theOne(ctx, check, FIELD_ROLES);
  if (element.sensitive && check.value) {
    // A pass or a fail would let a caller, or a page that steers the caller, guess the value.
    return { ok: false, detail: `${describe(element)} is sensitive, and its value is never compared` };
  }
  const { document, id } = ctx.session.refs.entryOf(element.ref);
  const ok = await document.call(ctx.deadline, 'holdsValue', id, check.value ?? '');
  return {
    ok,
    detail: `${describe(element)} holds ${element.value === undefined ? 'no value' : quote(element.value, 200)}`,
  };
}

export async function checked(ctx: CheckContext, check: CheckOf<'checked'>): Promise<CheckFinding> {
  const element = await theOne(ctx, check, CHECKABLE_ROLES);
  const state = element.checked ?? (element.role === 'option' ? false : undefined);
  const word = state === undefined ? 'has no checked state' : state ? 'is checked' : 'is not checked';
  return { ok: state === check.state, detail: `${describe(element)} ${word}` };
}
