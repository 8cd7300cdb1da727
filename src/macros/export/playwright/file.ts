// Puts a Playwright Test file together: the test, and below it the helpers that it uses.

import { at } from '../refusal.js';
import type { ExportedTask } from '../task.js';
import { checkName, opOf } from '../task.js';
import { checkLines } from './checks.js';
import { block, keyOf, literal, secretVariable, valueText } from './code.js';
import { itemsOf, step, stepLines } from './steps.js';

const IMPORTED = ['Browser', 'Download', 'Frame', 'Locator', 'Page', 'Request', 'Route'].map((type) => `type ${type}`);
const DECLARED = /^(?:async )?(?:function|const|class|interface|type) (\w+)/m;
const STRING_OR_COMMENT = /'(?:[^'\\\n]|\\.)*'|\/\*\*[\s\S]*?\*\/|^\s*\/\/.*/gm;
const STEP_MS = 5_000;

/** The variable that gives a parameter another value. */
function variablesOf(names: readonly string[]): Map<string, string> {
  const variables = new Map<string, string>();
  for (const name of names) {
    let variable = `VALUE_${name.toUpperCase().replace(/[^A-Z0-9]+/g, '_')}`;
    while ([...variables.values()].includes(variable)) variable += '_';
    variables.set(name, variable);
  }
  return variables;
}

function uses(code: string, name: string): boolean {
  return new RegExp(`(?<![\\w$])(?<!\\w\\.|\\)\\.)${name}(?![\\w$])`).test(code.replace(STRING_OR_COMMENT, ''));
}

/** The declarations of `helpers` that `code` needs, in their order. */
function helpersFor(code: string, helpers: string): string[] {
  const declarations = helpers
    .replaceAll('\r\n', '\n')
    .replace(/^import [^;]*;\n|^export /gm, '')
    .split(/\n\n(?=\S)/)
    .map((source) => ({ source: source.trim(), name: DECLARED.exec(source)?.[1] }));
  const needed = new Set([code]);
  for (const user of needed)
    for (const { source, name } of declarations) if (name && uses(user, name)) needed.add(source);
  return declarations.map(({ source }) => source).filter((source) => needed.has(source));
}

export function testLines({ name, opening, steps, checks, parameters, values, secrets }: ExportedTask): string[] {
  const variables = variablesOf(parameters);
  const fields = [...variables].map(([parameter, variable]) => {
    const value = Object.hasOwn(values, parameter) ? values[parameter] : undefined;
    const source = value === undefined ? `env('${variable}')` : `process.env.${variable} ?? ${valueText(value)}`;
    return `${keyOf(parameter)}: ${source},`;
  });
  const items = itemsOf(steps);
  if (opening) {
    const nav = { kind: 'action', op: { op: 'nav', url: opening.url } } as const;
    items.splice(opening.after, 0, { saved: nav, place: 'the start address' });
  }
  const proof = checks.flatMap((check, index) =>
    at(checkName(check, index), () => step(`check ${check.type}`, checkLines(check))),
  );
  const last = opOf(steps.at(-1));
  const endsInField = last?.op === 'type' && !last.submit;
  const body = [...stepLines(items), ...(endsInField ? ['await run.leaveField();'] : []), ...proof];
  const needsValues = uses(body.join('\n'), 'values');
  return block(
    `test(${literal(name)}, async ({ page }) => {`,
    [
      `test.setTimeout(${30_000 + STEP_MS * (steps.length + checks.length)});`,
      ...secrets.map((secret) => `env(${literal(secretVariable(secret))});`),
      ...(needsValues ? block('const values: Record<string, string> = {', fields, '};') : []),
      'const run = new Run(page);',
      '',
      ...body,
    ],
    '});',
  );
}

/** `helpers` is the text of templates/playwright. */
export function playwrightFile(task: ExportedTask, helpers: string): string {
  const test = ['test.beforeAll(registerPlaces);', '', ...testLines(task)].join('\n');
  const below = helpersFor(test, helpers).join('\n\n');
  const types = IMPORTED.filter((type) => uses(below, type.slice('type '.length)));
  return [
    `import { ${['expect', 'selectors', 'test', ...types].join(', ')} } from '@playwright/test';`,
    test,
    '// The rest are helpers, written by `jev-cdp-mcp macro export`.',
    `${below}\n`,
  ].join('\n\n');
}
