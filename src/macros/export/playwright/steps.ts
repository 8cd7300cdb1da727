// The lines of Playwright code for a macro's steps: its ops with their recorded effects, its loops and its sentences.

import { quote } from '../../../core/text.js';
import { roleNamed } from '../../../observer/model.js';
import type { OpOf } from '../../../ops/schema.js';
import { parseStep } from '../../../runner/grammar/parse.js';
import type { Condition, Step } from '../../../runner/step.js';
import type { Effect, SavedAction, SavedStep } from '../../file/macro.js';
import { wordsOfStep } from '../../wording.js';
import { at } from '../refusal.js';
import { actionLines, finding } from './actions.js';
import { block, CONTROL, Code, call, literal, notInPlaywright, PAGE, text, valueNamed } from './code.js';
import { type Locating, locateQueries, locateTarget } from './locators.js';

/** A step of the macro, or one that a sentence of it parses into. */
export type Item = { saved: SavedStep; place: string } | { parsed: Step; place?: string };

const RUN_PAGE = new Code('run.page');
const COOKIE_BUTTONS = {
  accept: '/^(?:accept|allow|(?:i )?agree|ok|got it)(?: all)?(?: cookies)?$/i',
  reject: '/^(?:(?:reject|decline|refuse|deny)(?: all)?|(?:only )?(?:necessary|essential))(?: cookies)?(?: only)?$/i',
  close: '/^(?:close|dismiss|×)$/i',
};
const WHOLE_PAGE = /^(?:whole )?(?:page|article|table|list|results|document)$/i;

export function step(title: string, lines: readonly string[]): string[] {
  return block(`await run.step(${literal(title)}, async (page) => {`, lines, '});');
}

function isThere({ locate }: Locating): string {
  return `(await ${call('count', RUN_PAGE, locate)}) > 0`;
}

function holds({ words, gone }: Partial<Condition>): string {
  return `${gone ? '!' : ''}saying(${text(words ?? '')}).test(await textOf(run.page))`;
}

function when(condition: string, lines: readonly string[]): string[] {
  return ['await run.rest();', ...block(`if (${condition}) {`, lines, '}')];
}

function loop(end: Partial<Condition> | undefined, lead: Locating | undefined, body: string[]): string[] {
  if (!end && !lead) notInPlaywright('the loop has no words and no control to end by');
  const isOver = end ? holds(end) : `await ${call('isUsedUp', RUN_PAGE, lead?.locate)}`;
  return block(`await repeat(run, async () => ${isOver}, async () => {`, body, '});');
}

function targetOf(parsed: Step | undefined, inLoop: boolean): Locating | undefined {
  const queries =
    parsed?.kind === 'set'
      ? parsed.queries
      : parsed && 'target' in parsed && parsed.kind !== 'recorded'
        ? parsed.target?.queries
        : undefined;
  const found = queries && locateQueries(queries, parsed?.kind === 'set');
  return found && { ...found, nth: found.nth ?? (inLoop ? 1 : undefined) };
}

function setLines(parsed: Extract<Step, { kind: 'set' }>, inLoop: boolean): string[] {
  const { queries, verb, appends } = parsed;
  const [{ value = '', label = '' } = {}] = queries;
  if (!label && queries.length === 1 && !queries[0]?.within) return [`await ${call('page.keyboard.type', value)};`];
  const values = [...new Set(queries.map((query) => query.value))];
  const set = (each: string): string[] => [
    `const control = ${finding(targetOf({ ...parsed, queries: queries.filter((query) => query.value === each) }, inLoop) as Locating)};`,
    `await ${verb === 'type' ? call('enter', CONTROL, each, { append: appends }) : call('setValue', CONTROL, each)};`,
  ];
  // The page's labels decide where the sentence is cut into a field and a value.
  return values.reduceRight<string[]>((others, each) => {
    if (!others.length) return set(each);
    const field = locateQueries(
      queries.filter((query) => query.value === each),
      true,
    );
    return [...block(`if (${isThere(field)}) {`, set(each), '} else {'), ...others.map((line) => `  ${line}`), '}'];
  }, []);
}

/** The lines inside the step, for a sentence that has no steps of its own. */
function sentenceLines(parsed: Step, inLoop: boolean): string[] {
  const target = targetOf(parsed, inLoop);
  switch (parsed.kind) {
    case 'op': {
      const to = parsed.dropOn && locateQueries(parsed.dropOn.queries);
      const { op } = parsed;
      const role = op.op === 'wait_for_ref' ? roleNamed(op.role ?? '') : undefined;
      // A wait keeps the words for its control in its op.
      const awaited =
        op.op === 'wait_for_ref'
          ? locateQueries([{ label: op.target ?? '', roles: role && [role], within: op.within }])
          : undefined;
      return actionLines({ op, target: awaited ?? target, to });
    }
    case 'set':
      return setLines(parsed, inLoop);
    case 'choose':
    case 'open_page':
      return actionLines({ op: { op: 'click' }, target });
    case 'path':
      return parsed.path.map(({ queries }) => `await (${finding(locateQueries(queries))}).click();`);
    case 'expand':
      return [`await flip(${finding(target as Locating)}, '${parsed.opens ? 'open' : 'closed'}');`];
    case 'submit':
      return ['await submit(page);'];
    case 'search':
      return [`await ${call('search', PAGE, parsed.words)};`];
    case 'cookies':
      return ['await run.rest();', `await answerCookies(page, ${COOKIE_BUTTONS[parsed.answer]});`];
    case 'keep':
      return ['await run.rest();', `${valueNamed(parsed.name)} = await ${call('readValue', PAGE, parsed.words)};`];
    case 'read': {
      const read = WHOLE_PAGE.test(parsed.words) ? 'textOf(page)' : call('readValue', PAGE, parsed.words);
      return [`await ${call('attach', parsed.words, new Code(`await ${read}`))};`];
    }
    case 'goal':
      return notInPlaywright('it is worked out on each run');
    case 'collect':
    case 'each_row':
      return notInPlaywright('Playwright cannot follow a list through its pages');
    default:
      return notInPlaywright('which controls it uses is worked out from the page on each run');
  }
}

function withEffects(lines: string[], { new_tab, download, path }: Effect): string[] {
  return [
    ...(new_tab ? ["const opened = page.context().waitForEvent('page', PATIENCE);"] : []),
    ...(download ? ['const earlier = run.downloads.length;'] : []),
    ...lines,
    ...(new_tab === 'followed' ? ['run.page = await opened;', 'await run.page.waitForLoadState();'] : []),
    ...(new_tab === 'left' ? ['await opened;'] : []),
    ...(download ? ["await expectDownload(run, '*', earlier);"] : []),
    ...(path ? [`await expect(page).toHaveURL(endingIn(${text(path)}), PATIENCE);`] : []),
  ];
}

function savedLines(saved: SavedAction): string[] {
  const { op, target, to, caused = {} } = saved;
  const awaited = op.op === 'wait_for_ref' && target;
  const located = awaited
    ? locateQueries([{ label: awaited.name, roles: awaited.role && [awaited.role], within: awaited.within }])
    : target && locateTarget(target, saved.for);
  if (op.op === 'click' && caused.state && located) return [`await flip(${finding(located)}, '${caused.state}');`];
  return withEffects(actionLines({ ...saved, target: located, to: to && locateTarget(to) }), caused);
}

function dialogOf(item: Item | undefined): OpOf<'dialog'> | undefined {
  const source = item && ('saved' in item ? item.saved : item.parsed);
  return source && 'op' in source && source.op.op === 'dialog' ? source.op : undefined;
}

function effectOf(item: Item | undefined): Effect {
  return (item && 'saved' in item && item.saved.kind === 'action' && item.saved.caused) || {};
}

/** Playwright answers a dialog from a listener, which has to be there before the step that opens it. */
function answering(lines: string[], [opener, ...dialogs]: readonly Item[]): string[] {
  const answers = dialogs.map((item, index) => {
    const { accept = true, text: words, username } = dialogOf(item) as OpOf<'dialog'>;
    if (username !== undefined)
      notInPlaywright('Playwright takes the sign-in that follows it as httpCredentials, in its settings');
    return { accept, text: words, message: effectOf(index ? dialogs[index - 1] : opener).message };
  });
  if (!answers.length) return lines;
  return [`const answered = ${call('answer', PAGE, answers)};`, ...lines, 'await answered();'];
}

function itemLines(group: readonly Item[], inLoop: boolean): string[] {
  const item = group[0] as Item;
  if ('parsed' in item) {
    const { parsed } = item;
    if (parsed.kind !== 'if' && parsed.kind !== 'loop')
      return step(parsed.text, answering(sentenceLines(parsed, inLoop), group));
    const isLoop = inLoop || parsed.kind === 'loop';
    const body = stepLines([...parsed.body.map((each) => ({ parsed: each })), ...group.slice(1)], isLoop);
    const lead = (): Locating | undefined => targetOf(parsed.body[0], isLoop);
    if (parsed.kind === 'loop') return loop(parsed.until, parsed.until ? undefined : lead(), body);
    if (parsed.condition) return when(holds(parsed.condition), body);
    return when(isThere(lead() ?? notInPlaywright('it names no control to tell by')), body);
  }
  const { saved, place } = item;
  if (saved.kind === 'action') {
    const lines = step(wordsOfStep(saved), answering(savedLines(saved), group));
    return saved.optional && saved.target ? when(isThere(locateTarget(saved.target)), lines) : lines;
  }
  if (saved.kind !== 'repeat') return [];
  if (saved.judged) notInPlaywright('a model or a person judges when this loop ends');
  const [first] = saved.steps;
  const lead = first?.kind === 'action' && first.target ? locateTarget(first.target) : undefined;
  const end = saved.until ? { words: saved.until, gone: saved.gone } : undefined;
  return loop(end, lead, stepLines(itemsOf(saved.steps, `${place}.`), true));
}

export function itemsOf(steps: readonly SavedStep[], prefix: string = 'step '): Item[] {
  return steps.flatMap((saved, index): Item[] => {
    const place = `${prefix}${index + 1}`;
    return saved.kind === 'step' ? parseStep(saved.text).map((parsed) => ({ parsed, place })) : [{ saved, place }];
  });
}

export function stepLines(items: readonly Item[], inLoop: boolean = false): string[] {
  const groups: Item[][] = [];
  for (const item of items) {
    const last = groups.at(-1);
    const [opener] = last ?? [];
    const isAfterLoop = opener && 'saved' in opener && opener.saved.kind === 'repeat';
    if (last && dialogOf(item) && !isAfterLoop) last.push(item);
    else groups.push([item]);
  }
  return groups.flatMap((group) => {
    const item = group[0] as Item;
    const words = 'saved' in item ? wordsOfStep(item.saved) : item.parsed.text;
    const write = (): string[] => itemLines(group, inLoop);
    return item.place ? at(`${item.place} (${quote(words, 200)})`, write) : write();
  });
}
