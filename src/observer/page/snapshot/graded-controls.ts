// The controls that a description may mean, by a selector, a kind or a label, each with its grade.
import { Grade } from '../../grades.js';
import { elementGrader, isIconOf } from '../../matcher.js';
import { type Description, FIELD_ROLES, type Kind } from '../../model.js';
import { fitAsKind, isNamesake, rolesOfKind } from '../../naming/kinds.js';
import { selectorIn } from '../../naming/selectors.js';
import { fold, wordsOf } from '../../wording.js';
import { nameOf } from '../dom/accessible-name.js';
import { closest, contains, isRendered, matches } from '../dom/dom.js';
import type { Control, Scan } from '../dom/items.js';
import { iconsOf } from './aliases.js';
import { CHOICE } from './captions.js';
import { addSurroundings, aliasesOf, describe } from './element-state.js';
import { plainControl } from './plain-controls.js';
import { selectAll } from './selected.js';

/** The best fits of a kind must all be on the shortlist, or one would seem to be alone. A place still counts for more. */
const SCORE_PER_FIT = 0.01;
/** A namesake makes every match of its kind unsure, so it comes before them. */
const NAMESAKE_FIT = 9;

/** The elements of a selector that show. A part of a control stands for the control, so that the guards judge that. */
function selectedControls(scan: Scan, selector: string): Control[] {
  const listed = new Map(scan.controls.map((control) => [control.element, control]));
  const isOperated = (at: Element): boolean => /^(?:button|link|menuitem|tab|option)/.test(listed.get(at)?.role ?? '');
  const found = selectAll(selector, 'Correct it, or name the control by its label').flatMap((element) => {
    const holder = closest(
      element,
      (at) => isOperated(at) || (listed.has(at) && at.textContent === element.textContent),
    );
    const control = listed.get(element) ?? listed.get((element as HTMLLabelElement).control ?? holder ?? element);
    const isUsable = isRendered(element) || matches(element, 'input[type=file]');
    return control ?? (isUsable ? plainControl(scan, element) : []);
  });
  return [...new Set(found)];
}

export interface Graded {
  control: Control;
  grade: Grade;
  score: number;
}

function ofKind(scan: Scan, kind: Kind): Graded[] {
  const controls = kind === 'canvas' ? selectedControls(scan, 'canvas') : scan.controls;
  return controls.flatMap((control) => {
    const hasRole = rolesOfKind(kind).includes(control.role) || FIELD_ROLES.includes(control.role);
    if (!hasRole) return [];
    const facts = kind === 'search box' ? addSurroundings(describe(control), scan, control) : describe(control);
    const fit = isNamesake(kind, facts) ? NAMESAKE_FIT : fitAsKind(kind, facts);
    return fit ? [{ control, grade: Grade.lead, score: fit * SCORE_PER_FIT }] : [];
  });
}

/** Whether the control is one of a pair of nameless checkboxes, of which their row's name means neither. */
function isOneOfPair(scan: Scan, control: Control): boolean {
  return [-1, 1].some((side) => {
    const other = scan.items[control.index + side];
    if (other?.kind !== 'control' || !CHOICE.test(other.role) || nameOf(other)) return false;
    const box = closest(control.element, (at) => contains(at, other.element));
    return !box?.querySelector('tr, li, [role=row]') && box?.querySelectorAll('input, [aria-checked]').length === 2;
  });
}

/** A step's words are read in several ways, each with its own search of the same scan. */
function oncePerScan<T>(question: (scan: Scan, control: Control) => T): (scan: Scan, control: Control) => T {
  const answers = new WeakMap<Scan, Map<Control, T>>();
  return (scan, control) => {
    const known = answers.get(scan) ?? new Map<Control, T>();
    answers.set(scan, known);
    if (!known.has(control)) known.set(control, question(scan, control));
    return known.get(control) as T;
  };
}

const aliasesIn = oncePerScan((scan, control) => aliasesOf(scan, control));
const iconsIn = oncePerScan((_, control) => iconsOf(control));

function withLabel(scan: Scan, { label, roles, isIcon, checkable }: Description): Graded[] {
  const gradeOf = elementGrader(label);
  const stems = wordsOf(label).map((word) => word.slice(0, 4));
  return scan.controls.flatMap((control) => {
    const hasRole = roles?.includes(control.role) ?? true;
    if (!label)
      return hasRole && !(checkable && isOneOfPair(scan, control)) ? [{ control, grade: Grade.exact, score: 0 }] : [];
    const name = nameOf(control);
    // Aliases are costly to compute, and a plain link or button has no alias with words that its name lacks.
    const isPlainPress =
      name &&
      /^(?:link|button)$/.test(control.role) &&
      !control.element.matches('[title], [aria-label], [aria-labelledby], [download]');
    const mayHaveAlias = !isPlainPress || stems.every((stem) => fold(name).includes(stem));
    const worded = gradeOf({ name, aliases: mayHaveAlias ? aliasesIn(scan, control) : [] });
    const mayBeIcon = worded < Grade.lead && (isIcon || /^(?:[a-z_]*|\P{L}{1,3})$/u.test(name));
    const grade = mayBeIcon && isIconOf(label, { name, icons: iconsIn(scan, control) }, isIcon) ? Grade.lead : worded;
    return grade > Grade.none ? [{ control, grade, score: grade + (hasRole && grade >= Grade.part ? 10 : 0) }] : [];
  });
}

export function gradeControls(scan: Scan, description: Description): Graded[] {
  const selector = selectorIn(description.label);
  if (selector) return selectedControls(scan, selector).map((control) => ({ control, grade: Grade.exact, score: 0 }));
  return description.kind ? ofKind(scan, description.kind) : withLabel(scan, description);
}
