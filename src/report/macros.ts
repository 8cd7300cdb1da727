import { clip, oneLine, plural, quote } from '../core/text.js';
import type { MacroListing, MacroSummary, RecordedMacro } from '../macros/summary.js';

const names = (list: readonly string[]): string => list.map((name) => clip(oneLine(name), 60)).join(', ');

/** A file is someone else's text, so each field is kept to its one line. */
function fieldLines(fields: Record<string, string | undefined>): string[] {
  return Object.entries(fields).flatMap(([name, text]) => (text ? [`${name}: ${clip(oneLine(text), 500)}`] : []));
}

function detailLines(macro: MacroSummary, mostSteps: number): string[] {
  const { goal, startUrl, parameters, secrets, verify, steps } = macro;
  const checks = verify.map(
    ({ type, ...fields }) =>
      `${type} ${Object.values(fields)
        .map((each) => quote(String(each)))
        .join(' ')}`,
  );
  return [
    ...fieldLines({
      goal,
      start_url: startUrl,
      params: names(parameters),
      secrets: names(secrets),
      verify: checks.join('; '),
    }),
    `steps: ${steps.length}`,
    ...steps.slice(0, mostSteps).map((step, at) => `  ${at + 1}. ${clip(oneLine(step), 400)}`),
    ...(steps.length > mostSteps ? [`  … and ${steps.length - mostSteps} more, which are in the file`] : []),
  ];
}

export function renderMacro(macro: MacroSummary, mostSteps: number = Number.POSITIVE_INFINITY): string {
  const format = macro.version ? `version ${macro.version}` : 'from jev-ultrafast-mcp';
  const head = fieldLines({ macro: macro.name, file: `${macro.path} (${format})`, saved: macro.saved });
  return [...head, ...detailLines(macro, mostSteps)].join('\n');
}

export function renderRecorded(macro: RecordedMacro, mostSteps: number): string {
  return [
    `saved macro ${quote(macro.name, 200)} (${plural(macro.steps.length, 'step')}) as ${macro.path}`,
    ...(macro.previous ? [`the version before is ${macro.previous}`] : []),
    ...macro.notes.map((note) => `! ${note}`),
    ...detailLines(macro, mostSteps),
  ].join('\n');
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

export function renderMacroList({ folder, macros, broken }: MacroListing): string {
  return [
    macros.length ? `${plural(macros.length, 'macro')}:` : `no macros in ${folder}`,
    ...macros.map(listLine),
    ...broken.map(({ cause, next }) => `! ${oneLine(cause)}. ${next}.`),
  ].join('\n');
}
