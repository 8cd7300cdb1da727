import { quote } from '../../core/text.js';
import { Grade, gradeLabel, hasWords } from '../../observer/matcher.js';
import type { Match, Observation, PageElement, Role } from '../../observer/model.js';
import { bare, indexOfWords } from '../../observer/wording.js';
import { parseUrl } from '../../safety/hosts.js';
import { act } from '../act.js';
import { isPasswordField, wallBehind } from '../blockers.js';
import { failed, Halted } from '../interrupts.js';
import { fingerprintOf, isAbout, isErrorPage, isLoading } from '../page-state.js';
import { elementsOf, explain, filled, find, matchAmong, matchReadings, wordingOf } from '../resolve-target.js';
import type { Halt } from '../result.js';
import type { PickStep } from '../step.js';
import type { Turn } from '../step-context.js';
import { PATIENCE_MS } from '../step-context.js';
import { distinct, lookForNth } from './results.js';

const LEADS_SOMEWHERE: readonly Role[] = [
  'link',
  'button',
  'clickable',
  'tab',
  'menuitem',
  'option',
  'treeitem',
  'gridcell',
];

function labelsOf(turn: Turn, step: PickStep): string[] {
  return step.target.readings
    .filter(({ within, label }) => label && !within)
    .map((reading) => filled(turn, reading).label);
}

/** Whether the page's title or its first heading is that very name. */
function isNamed(page: Observation, labels: string[]): boolean {
  const names = [page.title, page.headings[0] ?? ''].flatMap((name) => [name, name.replace(/^(?:your|my)\s+/i, '')]);
  return labels.some((label) => names.some((name) => gradeLabel(label, name) >= Grade.lead));
}

/** "apron" names "Linen apron" and "Linen apron, €24", but not "Linen apron strings", which is another thing. */
function endsName(label: string, name: string): boolean {
  return name.split(/\s[-–—|·•]\s|[,:(]/).some((part) => {
    const [words, text] = [bare(label), bare(part)];
    const at = indexOfWords(text, words);
    return at >= 0 && !/^\s*\p{L}/u.test(text.slice(at + words.length));
  });
}

async function lookForWay(turn: Turn, step: PickStep): Promise<Match> {
  const labels = labelsOf(turn, step);
  if (!labels.length) return lookForNth(turn, step.target.readings[0]?.nth ?? 1);
  const readings = step.target.readings.map((reading) => ({
    roles: LEADS_SOMEWHERE,
    prefer: ['link'] as const,
    ...reading,
  }));
  const { match } = await matchReadings(turn, readings);
  if (match.kind !== 'none') return matchAmong(distinct(elementsOf(match)));
  const links = step.kind === 'open_result' ? await turn.controls(['link'], labels.at(-1)) : [];
  const having = distinct(links.filter(({ name }) => labels.some((label) => hasWords(name, label))));
  const isClear = labels.some((label) => endsName(label, having[0]?.name ?? ''));
  if (isClear || having.length > 1) return matchAmong(having);
  return { kind: 'none', candidates: match.candidates.filter(({ role }) => LEADS_SOMEWHERE.includes(role)) };
}

/** Opens a result or a page, and is done only once the page shows it. */
export async function doOpen(turn: Turn, step: PickStep): Promise<void> {
  const labels = labelsOf(turn, step);
  const before = await turn.glance();
  const isThere = isNamed(before, labels) && !isLoading(before) && !isErrorPage(before);
  // A list of results is often titled with the words that were searched for.
  if (isThere && (step.kind === 'open_page' || (await lookForWay(turn, step)).kind === 'none')) {
    return turn.alreadyDone('the page shows it');
  }
  const look = (): Promise<Match> => lookForWay(turn, step);
  const found = await find(turn, {
    op: 'click',
    wanted: wordingOf(turn, step.target.readings),
    roles: LEADS_SOMEWHERE,
    look,
  });
  if (!found) return;
  const { element } = found;
  if (
    step.kind === 'open_page' &&
    element.href === before.url &&
    /^[^#]*(?:#.+)?$/.test(before.url) &&
    !isErrorPage(before)
  ) {
    return turn.alreadyDone(`${quote(element.name)} leads to this very page`);
  }
  await act(turn, { ...found, op: { op: 'click' } });
  const halt = await turn.attempt(() => checkArrival(turn, step, before, element));
  if (halt) throw new Halted(halt);
}

async function checkArrival(
  turn: Turn,
  step: PickStep,
  before: Observation,
  pressed: PageElement,
): Promise<Halt | undefined> {
  const names = [...labelsOf(turn, step), pressed.name].filter(Boolean);
  const { decider } = turn;
  let page = before;
  const hasMoved = (): boolean => fingerprintOf(page) !== fingerprintOf(before);
  const look = async (): Promise<true | undefined> => {
    page = await turn.glance();
    return (hasMoved() && !isErrorPage(page) && shows(page, before, names, pressed, step)) || undefined;
  };
  if ((await look()) ?? (await turn.lookAgain(0, look))) return undefined;
  const wall = wallBehind(page, turn.run.ledger.history, step.text);
  if (wall) return wall;
  if (decider && hasMoved() && !isErrorPage(page)) {
    const condition = `This is the page that the step asks for: ${step.text}`;
    if ((await turn.consult(await turn.survey(), (situation) => decider.judge(situation, condition))).holds)
      return undefined;
  }
  if (!isErrorPage(page) && (await turn.lookAgain(PATIENCE_MS, look))) return undefined;
  const wanted = wordingOf(turn, step.target.readings);
  if (isLoading(page) || isErrorPage(page)) return explain(page, wanted, 'wrong_page');
  const outcome = hasMoved() ? `the page that came, ${quote(page.title)}, does not show ${wanted}` : 'nothing changed';
  const next = 'If this is the right page after all, resume with the steps after this one';
  return failed('wrong_page', `${quote(pressed.name)} was pressed, and ${outcome}`, next);
}

function shows(page: Observation, before: Observation, names: string[], pressed: PageElement, step: PickStep): boolean {
  const isElsewhere = page.url !== before.url || page.tabId !== before.tabId;
  // A sign-in page that stands in the way often mentions the page behind it.
  if (isElsewhere && page.url !== pressed.href && page.elements.some(isPasswordField)) {
    return names.some((name) => isAbout(page, name));
  }
  const wordsOn = ({ title, overlay = '', headings, text }: Observation): string[] => [
    title,
    overlay,
    ...headings,
    ...text,
  ];
  // An app may change its address before its content, so what was there before proves nothing.
  const known = new Set(isElsewhere && page.title !== before.title ? [] : wordsOn(before));
  const isShown = [
    ...wordsOn(page).filter((words) => !known.has(words)),
    ...(page.headings[0] === before.headings[0] ? [] : page.headings.slice(0, 1)),
  ].some((words) => names.some((name) => hasWords(words, name)));
  if (isShown || step.kind === 'open_result') return isShown;
  const url = isElsewhere ? parseUrl(page.url) : undefined;
  const path = url ? `${url.pathname} ${url.hash}`.replace(/[/#._-]/g, ' ') : '';
  const isCurrent = page.elements.some(({ ref, checked }) => ref === pressed.ref && checked);
  const isHome = names.some((name) => /^home\b/i.test(name)) && page.url === pressed.href;
  return isCurrent || isHome || names.some((name) => hasWords(path, name));
}
