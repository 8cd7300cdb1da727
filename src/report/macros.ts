import { clip, oneLine, plural, quote } from '../core/text.js';
import type { MacroListing, MacroSummary, RecordedMacro } from '../macros/summary.js';
import { bytesOf, fitLines } from './reply.js';

const UNBOUNDED = Number.POSITIVE_INFINITY;

const names = (list: readonly string[]): string => list.map((name) => clip(oneLine(name), 60)).join(', ');

/** Anyone may have written a macro file, so each field is kept to one line and cannot pass for another field. */
function fieldLines(fields: Record<string, string | undefined>): string[] {
  return Object.entries(fields).flatMap(([name, text]) => (text ? [`${name}: ${clip(oneLine(text), 500)}`] : []));
}

/** The head, and as many of the items as fit. `where` tells how to get the others. */
function withItems(head: string[], items: string[], where: string, maxBytes: number): string {
  const rest = (count: number): string => `  … and ${count} more; ${where}`;
  const room = maxBytes - bytesOf(head);
  if (bytesOf(items) <= room) return [...head, ...items].join('\n');
  const shown = fitLines(items, room - bytesOf([rest(items.length)]));
  return [...head, ...shown, rest(items.length - shown.length)].join('\n');
}

function withDetails(head: string[], macro: MacroSummary, maxBytes: number): string {
  const { goal, startUrl, parameters, secrets, verify, steps } = macro;
  const checks = verify.map(
    ({ type, ...fields }) =>
      `${type} ${Object.values(fields)
        .map((each) => quote(String(each)))
        .join(' ')}`,
  );
  const fields = fieldLines({
    goal,
    start_url: startUrl,
    params: names(parameters),
    secrets: names(secrets),
    verify: checks.join('; '),
  });
  const lines = steps.map((step, at) => `  ${at + 1}. ${clip(oneLine(step), 400)}`);
  return withItems([...head, ...fields, `steps: ${steps.length}`], lines, 'they are in the file', maxBytes);
}

export function renderMacro(macro: MacroSummary, maxBytes: number = UNBOUNDED): string {
  const format = macro.version ? `version ${macro.version}` : 'from jev-ultrafast-mcp';
  const head = fieldLines({ macro: macro.name, file: `${macro.path} (${format})`, saved: macro.saved });
  return withDetails(head, macro, maxBytes);
}

export function renderRecorded(macro: RecordedMacro, maxBytes: number): string {
  const head = [
    `saved macro ${quote(macro.name, 200)} (${plural(macro.steps.length, 'step')}) as ${macro.path}`,
    ...(macro.previous ? [`the version before is ${macro.previous}`] : []),
    ...fitLines(
      macro.notes.map((note) => `! ${note}`),
      maxBytes / 4,
    ),
  ];
  return withDetails(head, macro, maxBytes);
}

function listLine({ name, steps, parameters, goal, startUrl, version }: MacroSummary): string {
  const facts = [
    plural(steps.length, 'step'),
    parameters.length ? `params ${names(parameters)}` : '',
    goal && quote(goal),
    clip(oneLine(startUrl ?? ''), 100),
    version ? '' : 'from jev-ultrafast-mcp',
  ];
  return `${clip(oneLine(name), 200)} — ${facts.filter(Boolean).join(' · ')}`;
}

export function renderMacroList({ folder, macros, broken }: MacroListing, maxBytes: number = UNBOUNDED): string {
  const head = macros.length ? `${plural(macros.length, 'macro')}:` : `no macros in ${folder}`;
  const items = [...macros.map(listLine), ...broken.map(({ cause, next }) => `! ${oneLine(cause)}. ${next}.`)];
  return withItems([head], items, '`jev-cdp-mcp macro list` prints them all', maxBytes);
}
