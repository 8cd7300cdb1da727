import { quote } from '../../core/text.js';
import { TIMEOUTS } from '../../core/timeouts.js';
import { Grade } from '../../observer/grades.js';
import { gradeLabel, hasWords } from '../../observer/matcher.js';
import type { Match, PageElement, Role } from '../../observer/model.js';
import type { Observation } from '../../observer/observation.js';
import { bare, indexOfWords } from '../../observer/wording.js';
import { parseUrl } from '../../safety/hosts.js';
import { act } from '../act.js';
import { detectBlocker, isPasswordField } from '../blockers.js';
import { failed, Halted } from '../interrupts.js';
import { contentKeyOf, isAbout, isErrorPage, isLoading } from '../page-state.js';
import { elementsOf, explain, filled, matchAmong, matchQueries, resolveTarget, wordingOf } from '../resolve-target.js';
import type { Halt } from '../result.js';
import type { PickStep } from '../step.js';
import type { StepContext } from '../step-context.js';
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

function labelsOf(ctx: StepContext, step: PickStep): string[] {
  return step.target.queries.filter(({ within, label }) => label && !within).map((query) => filled(ctx, query).label);
}

/** Whether the page's title or its first heading is one of the labels. */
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

async function lookForOpener(ctx: StepContext, step: PickStep): Promise<Match> {
  const labels = labelsOf(ctx, step);
  if (!labels.length) return lookForNth(ctx, step.target.queries[0]?.nth ?? 1);
  const queries = step.target.queries.map((query) => ({
    roles: LEADS_SOMEWHERE,
    prefer: ['link'] as const,
    ...query,
  }));
  const { match } = await matchQueries(ctx, queries);
  if (match.kind !== 'none') return matchAmong(distinct(elementsOf(match)));
  const links = step.kind === 'open_result' ? await ctx.controls(['link'], labels.at(-1)) : [];
  const having = distinct(links.filter(({ name }) => labels.some((label) => hasWords(name, label))));
  const isClear = labels.some((label) => endsName(label, having[0]?.name ?? ''));
  if (isClear || having.length > 1) return matchAmong(having);
  return { kind: 'none', candidates: match.candidates.filter(({ role }) => LEADS_SOMEWHERE.includes(role)) };
}

/** Opens a result or a page, and is done only once the page shows it. */
export async function doOpen(ctx: StepContext, step: PickStep): Promise<void> {
  const labels = labelsOf(ctx, step);
  const before = await ctx.snapshot();
  const isThere = isNamed(before, labels) && !isLoading(before) && !isErrorPage(before);
  // A list of results is often titled with the words that were searched for.
  if (isThere && (step.kind === 'open_page' || (await lookForOpener(ctx, step)).kind === 'none')) {
    return ctx.alreadyDone('the page shows it');
  }
  const look = (): Promise<Match> => lookForOpener(ctx, step);
  const found = await resolveTarget(ctx, {
    op: 'click',
    wanted: wordingOf(ctx, step.target.queries),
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
    return ctx.alreadyDone(`${quote(element.name)} leads to this very page`);
  }
  await act(ctx, { ...found, op: { op: 'click' } });
  const halt = await ctx.attempt(() => checkArrival(ctx, step, before, element));
  if (halt) throw new Halted(halt);
}

async function checkArrival(
  ctx: StepContext,
  step: PickStep,
  before: Observation,
  pressed: PageElement,
): Promise<Halt | undefined> {
  const names = [...labelsOf(ctx, step), pressed.name].filter(Boolean);
  const { decider } = ctx;
  let page = before;
  const hasMoved = (): boolean => contentKeyOf(page) !== contentKeyOf(before);
  const look = async (): Promise<true | undefined> => {
    page = await ctx.snapshot();
    return (hasMoved() && !isErrorPage(page) && shows(page, before, names, pressed, step)) || undefined;
  };
  if ((await look()) ?? (await ctx.poll(0, look))) return undefined;
  const blocker = detectBlocker(page, ctx.run.log.history, step.text);
  if (blocker) return blocker;
  if (decider && hasMoved() && !isErrorPage(page)) {
    const condition = `This is the page that the step asks for: ${step.text}`;
    if ((await ctx.askModel(await ctx.fullSnapshot(), (situation) => decider.judge(situation, condition))).holds)
      return undefined;
  }
  if (!isErrorPage(page) && (await ctx.poll(TIMEOUTS.idlePage, look))) return undefined;
  const wanted = wordingOf(ctx, step.target.queries);
  if (isLoading(page) || isErrorPage(page)) return explain(page, wanted, 'wrong_page');
  const outcome = hasMoved() ? `the page that came, ${quote(page.title)}, does not show ${wanted}` : 'nothing changed';
  const next = 'If this is the right page after all, resume with the steps after this one';
  return failed('wrong_page', `${quote(pressed.name)} was pressed, and ${outcome}`, next);
}

/** Whether `page` shows that the press led to the page or result called one of `names`. */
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
  // An app may change its address before its content, so words that were already on the page prove nothing.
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
