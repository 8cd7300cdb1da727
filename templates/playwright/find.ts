import { expect, type Frame, type Locator, type Page } from '@playwright/test';
import { type Where, whereIn } from './place.js';

/** How long a step waits for its control, and a check for its page. */
export const PATIENCE = { timeout: 10_000 };

export function literally(text: string): string {
  return text
    .trim()
    .replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&')
    .replace(/\s+/g, '\\s*');
}

/** A whole name in any case. A count in brackets may have changed, and a sign or a colon may stand beside it. */
export function named(name: string): RegExp {
  const words = literally(name.replace(/\s*[:*]$/, '')).replace(/\\\(\d{1,3}\\\)$/, '\\(\\d{1,3}\\)');
  return new RegExp(`^[\\s*]*${words}[\\s:*]*$`, 'i');
}

export function namedExactly(name: string): RegExp {
  return new RegExp(`^\\s*${literally(name)}\\s*$`, 'i');
}

/** A name that is these words, and perhaps a price or a phrase that punctuation sets off. */
export function startingWith(words: string): RegExp {
  return new RegExp(`^\\s*${literally(words)}(?:\\s*$|\\s*[$€£¥(]|[,;:]\\s|\\s[-–—·|]\\s|\\s[\\d.,]+\\s?[$€£¥])`, 'i');
}

/** Words and amounts that stand whole: "paid" is not in "unpaid", nor "10" in "10.50". */
export function withWords(words: string, ending = ''): RegExp {
  const word = '[0-9A-Za-z\\u00c0-\\u024f\\u0370-\\u052f]';
  const isWord = (character = '') => new RegExp(word).test(character);
  const start = isWord(words.trim()[0]) ? `(?<!${word}[-.@_+]?|\\d[,:])` : '';
  const end = isWord(words.trim().slice(-1)) ? `${ending}(?![-.@_+]?${word}|[,:]\\d)` : '';
  return new RegExp(start + literally(words) + end, 'i');
}

/** A field by its label, also one that has no role, or that a drawn control hides. */
export function labelled(frame: Frame, label: RegExp): Locator {
  return frame.getByLabel(label).and(frame.locator('input, select, textarea, [contenteditable]'));
}

/** What opens a `details` element is a button that has no role. */
export function summary(frame: Frame, name: RegExp): Locator {
  return frame.locator('summary').filter({ hasText: name });
}

/** A control of any kind, for a step that does not say which. */
export function anyControl(frame: Frame, name: RegExp): Locator {
  const roles = ['link', 'tab', 'menuitem', 'checkbox', 'radio', 'switch', 'option', 'treeitem', 'combobox'] as const;
  const button = frame.getByRole('button', { name }).or(summary(frame, name));
  return roles.reduce((all, role) => all.or(frame.getByRole(role, { name })), button);
}

export function anyField(frame: Frame, name: RegExp): Locator {
  const roles = ['textbox', 'searchbox', 'combobox', 'spinbutton', 'slider', 'checkbox', 'switch', 'radio'] as const;
  return roles.reduce((all, role) => all.or(frame.getByRole(role, { name })), labelled(frame, name));
}

export type Locate = (frame: Frame, where: Where) => Locator;

/** What fits in the page and its frames. A hidden element counts only if no visible one fits. */
export async function findAll(page: Page, locate: Locate): Promise<{ locator: Locator; count: number }[]> {
  const tab = page.isClosed() ? (page.context().pages().pop() as Page) : page;
  const inFrame = async (frame: Frame, isVisible: boolean) => {
    const all = locate(frame, await whereIn(frame));
    const drawn = 'label:visible input, :visible > input';
    const locator = isVisible ? all.filter({ visible: true }) : all.and(frame.locator(drawn));
    const isShown = !frame.parentFrame() || (await (await frame.frameElement()).isVisible());
    return { locator, count: isShown ? await locator.count() : 0 };
  };
  // A frame that has yet to load has no address, and would never answer.
  const frames = tab.frames().filter((frame) => frame.url());
  const among = async (isVisible: boolean) =>
    (await Promise.all(frames.map((frame) => inFrame(frame, isVisible)))).filter(({ count }) => count);
  const visible = await among(true);
  return visible.length ? visible : among(false);
}

export async function count(page: Page, locate: Locate): Promise<number> {
  return (await findAll(page, locate)).reduce((sum, each) => sum + each.count, 0);
}

/** Whether a loop has nothing left to press. */
export async function isUsedUp(page: Page, locate: Locate): Promise<boolean> {
  const [found] = await findAll(page, locate);
  return !found || (found.count === 1 && (await found.locator.isDisabled()));
}

/** Waits for the one control that fits, or the `nth` of several; -1 is the last. */
export async function find(page: Page, locate: Locate, nth?: number): Promise<Locator> {
  let control: Locator | undefined;
  await expect(async () => {
    const found = await findAll(page, locate);
    expect(found.length, 'the frames with a control that fits the step').toBe(1);
    const [{ locator, count: fitting }] = found;
    const addresses = await locator.evaluateAll((all) => all.map((each) => each.getAttribute('href') ?? '#'));
    const leadToOnePlace =
      fitting > 1 && addresses.every((each) => each === addresses[0] && !/^#|^javascript:/.test(each));
    // A section and its heading go by the same words, and are one thing.
    const isNested = (all: Element[]) => all.every((each) => each.contains(all[all.length - 1]));
    const areOne = leadToOnePlace || (fitting > 1 && (await locator.evaluateAll(isNested)));
    if (!nth && !areOne) expect(fitting, 'the controls that fit the step').toBe(1);
    expect(fitting, 'the controls that fit the step').toBeGreaterThanOrEqual(nth ?? 1);
    control = nth
      ? locator.nth(nth < 0 ? -1 : nth - 1)
      : leadToOnePlace
        ? locator.first()
        : areOne
          ? locator.last()
          : locator;
  }).toPass(PATIENCE);
  return control as Locator;
}
