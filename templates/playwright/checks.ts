import { expect, type Locator, type Page } from '@playwright/test';
import { count, find, type Locate, literally, PATIENCE, withWords } from './find.js';

/** The visible text of the page and its frames. */
export async function textOf(page: Page): Promise<string> {
  const read = () => {
    const textIn = (node: Node): string => {
      if (!(node instanceof Element)) return node instanceof Text ? node.data.replace(/\s+/g, ' ') : '';
      const { display, visibility, opacity } = getComputedStyle(node);
      const isDrawn = (display === 'contents' || node.checkVisibility()) && opacity !== '0';
      if (!isDrawn || node.matches('select, textarea, iframe')) return '';
      const assigned = node instanceof HTMLSlotElement ? node.assignedNodes({ flatten: true }) : [];
      const children = assigned.length ? assigned : [...(node.shadowRoot ?? node).childNodes];
      const hidesText = visibility !== 'visible' || node.matches('details:not([open])');
      const text = children.map((child) => (hidesText && child instanceof Text ? '' : textIn(child))).join('');
      // Unlike innerText, this keeps a button's words apart from those beside it.
      return /^(?:inline|contents)$/.test(display) && !node.matches('br') ? text : `\n${text}\n`;
    };
    return innerWidth > 0 && document.body ? textIn(document.body).replace(/\s*\n\s*/g, '\n') : '';
  };
  const frames = page.frames().filter((frame) => frame.url());
  return (await Promise.all(frames.map((frame) => frame.evaluate(read)))).join('\n');
}

export function containing(text: string): RegExp {
  return new RegExp(literally(text), 'i');
}

/** Whole words that no "not" denies. A plain English ending may follow, as in "successfully". */
export function saying(words: string): RegExp {
  const ending = /[a-z]{4}$/i.test(words) ? '(?:fully|ly|ed|d|ing|s)?' : '';
  return new RegExp(
    `(?<!(?:\\b(?:not|never|no)|n[\\u0027’]t)(?: be| been| yet)? )${withWords(words, ending).source}`,
    'i',
  );
}

/** All of a text fits the pattern, in which `*` is any run of characters and `?` any one. */
export function fitting(glob: string): RegExp {
  return new RegExp(
    `^${literally(glob).replace(/\\(.)/g, (all, sign) => ({ '*': '.*', '?': '.' })[sign as '*'] ?? all)}$`,
    'i',
  );
}

export function titled(pattern: string): RegExp {
  return new RegExp(`${literally(pattern)}|${fitting(pattern).source}`, 'i');
}

/** Retries a check until it holds, also across a navigation. */
export function eventually(check: () => Promise<void> | void, timeout = PATIENCE.timeout): Promise<void> {
  return expect(async () => check()).toPass({ timeout });
}

/** An empty page lacks everything, so it shows nothing about what has gone. */
export async function expectContent(page: Page): Promise<void> {
  expect((await textOf(page)).trim(), 'the text of the page').not.toBe('');
}

export function addressOf(page: Page): string {
  return new URLSearchParams(`url=${page.url().replace(/&/g, '%26')}`).get('url') ?? '';
}

/** The end of a path, where `*` is any one segment. */
export function endingIn(path: string): RegExp {
  const segments = path.split('/').map((each) => (each === '*' ? '[^/?#]+' : literally(each)));
  return new RegExp(`/${segments.join('(?:/?(?:\\?[^#]*)?#!?)?/')}/?(?:[?#]|$)`);
}

export function valuesOf(field: Locator): Promise<string[]> {
  return field.evaluate((each: HTMLInputElement) =>
    each instanceof HTMLSelectElement
      ? [each.value, [...each.selectedOptions].map(({ label }) => label).join(', ')]
      : [each.ariaValueNow ?? each.value ?? each.innerText.trim()],
  );
}

/** The value that the page shows under a label: in a field, after a colon, or in the element that follows the label. */
export async function readValue(page: Page, label: string): Promise<string> {
  const pattern = new RegExp(`^\\s*${literally(label)}\\s*(?::\\s*(.*?))?\\s*$`, 'is');
  const field: Locate = (frame) => frame.getByLabel(pattern);
  if (await count(page, field)) return (await valuesOf(await find(page, field))).pop() as string;
  const holder = await find(page, (frame) => frame.getByText(pattern));
  const [own, next] = await holder.evaluate((each: HTMLElement) => {
    const siblings = [...(each.parentNode?.childNodes ?? [])];
    const after = siblings.slice(siblings.indexOf(each) + 1).find((node) => node.textContent?.trim());
    return [each.innerText, after?.textContent ?? ''];
  });
  const value = pattern.exec(own)?.[1] || next.replace(/^\s*:/, '').trim();
  expect(value, `the value of "${label}"`).not.toBe('');
  return value;
}

export async function scrollTo(page: Page, text: string, direction: 1 | -1): Promise<void> {
  await eventually(async () => {
    const words = page.getByText(text).filter({ visible: true }).first();
    if (!(await words.count())) await page.mouse.wheel(0, direction * 600);
    await words.scrollIntoViewIfNeeded({ timeout: 300 });
  }, 3 * PATIENCE.timeout);
}
