// The lines of Playwright code for a check.
import type { Check } from '../../../assertions/schema.js';
import { roleNamed } from '../../../observer/model.js';
import { selectorIn } from '../../../observer/naming/selectors.js';
import { structureNamed } from '../../../observer/structures.js';
import { Code, call, notInPlaywright, PAGE, text } from './code.js';
import { byCss, byRole, type Locating, locateQueries, locating } from './locators.js';

interface Named {
  role?: string;
  name?: string;
  within?: string;
}

/** What has gone is judged once the page is at rest, and never on a page that is broken. */
export function absence(lines: string[]): string[] {
  return ['await run.rest();', ...lines, 'run.expectNoErrorPage();', 'await expectContent(run.page);'];
}

function holds(expectation: string): string[] {
  return [`await eventually(async () => ${expectation});`];
}

/** As our checks do, this takes any control whose name has the words, or that a selector fits. */
function anyWith({ role = '', name, within }: Named, isLoose: boolean = false): Code {
  const [structure, pattern] = [structureNamed(role), name ? new Code(call('withWords', name)) : undefined];
  if (role && !structure && !roleNamed(role)) notInPlaywright(`there is no role ${role}`);
  const selector = selectorIn(name ?? '');
  if (selector && structure) notInPlaywright(`a selector cannot be narrowed to the role ${structure}`);
  const byName = (kind: string): string => call('frame.getByRole', kind, { name: pattern });
  const byText = (kind: string): string =>
    pattern
      ? `${byName(kind)}.or(${call('frame.getByRole', kind)}.${call('filter', { hasText: pattern })})`
      : byName(kind);
  const named = !structure
    ? role
      ? byRole(roleNamed(role), pattern)
      : `${byRole(undefined, pattern)}.or(${call('anyField', new Code('frame'), pattern)})`
    : `${byText(structure)}${structure === 'dialog' ? `.or(${byText('alertdialog')})` : ''}`;
  const selected = selector && byCss(selector) + (role ? `.and(${byRole(roleNamed(role), undefined)})` : '');
  const own = selected || named;
  // A control in a row that may be the one meant is not surely gone.
  const part = isLoose ? { before: '*', after: '*' } : {};
  const place = within && call('where', { around: [{ text: within, part }] });
  return locating(place ? `${own}.locator(${place})` : own).locate;
}

function theField({ role = '', name = '', within }: Named): string {
  const known = roleNamed(role);
  const { locate }: Locating = locateQueries([{ label: name, roles: known && [known], within }], true);
  return `await ${call('find', PAGE, locate)}`;
}

export function checkLines(check: Check): string[] {
  switch (check.type) {
    case 'url_matches':
      return holds(
        `expect([page.url(), addressOf(page)]).toContainEqual(expect.stringMatching(fitting(${text(check.pattern ?? '')})))`,
      );
    case 'url_contains':
      return holds(`expect(\`\${page.url()} \${addressOf(page)}\`).toMatch(containing(${text(check.text ?? '')}))`);
    case 'title_matches':
      return [`await expect(page).toHaveTitle(titled(${text(check.pattern ?? '')}), PATIENCE);`];
    case 'text_contains':
    case 'text_absent': {
      const words = check.text ?? '';
      const maker = 'whole' in check && check.whole ? 'saying' : 'containing';
      const pattern = check.regex ? `new RegExp(${text(words, 'literally')}, 'im')` : call(maker, words);
      if (check.type === 'text_contains') return holds(`expect(await textOf(run.page)).toMatch(${pattern})`);
      return absence(holds(`expect(await textOf(run.page)).not.toMatch(${pattern})`));
    }
    case 'element_exists':
    case 'count_at_least': {
      const least = ('min' in check && check.min) || 1;
      return holds(`expect(await ${call('count', PAGE, anyWith(check))}).toBeGreaterThanOrEqual(${least})`);
    }
    case 'element_gone':
      return absence(holds(`expect(await ${call('count', PAGE, anyWith(check, true))}).toBe(0)`));
    case 'value_equals':
      return holds(`expect(await valuesOf(${theField(check)})).toContain(${text(check.value ?? '')})`);
    case 'checked':
      return holds(`expect(await stateOf(${theField(check)})).toBe(${check.state})`);
    case 'downloaded':
      return [`await ${call('expectDownload', new Code('run'), check.pattern)};`];
    case 'no_errors':
      return [`await ${call('expectNoErrors', new Code('run'), check.pattern)};`];
    case 'request_sent': {
      const { pattern = '*', method, status } = check;
      return [
        `await ${call('expectRequest', new Code('run'), pattern, { method: method?.trim().toUpperCase(), status })};`,
      ];
    }
    case 'looks_like': {
      const subject = check.target
        ? `await ${call('find', PAGE, locateQueries([{ label: check.target }]).locate)}`
        : 'page';
      const name = `${check.name?.replace(/\.(?:png|jpe?g)$/i, '')}.png`;
      const options = { fullPage: check.full, maxDiffPixelRatio: check.tolerance };
      return [`await expect(${subject}).${call('toHaveScreenshot', name, options)};`];
    }
    default:
      return notInPlaywright(`Playwright has nothing for the check ${check.type}`);
  }
}
