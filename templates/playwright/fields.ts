import { expect, type Frame, type Locator, type Page } from '@playwright/test';
import { anyControl, count, find, type Locate, literally, named, PATIENCE, startingWith } from './find.js';

export function isOn(text: string): boolean {
  if (/^(?:true|yes|on|1|y|x|checked|ticked|enabled)$/i.test(text.trim())) return true;
  if (/^(?:false|no|off|0|n|unchecked|unticked|disabled|)$/i.test(text.trim())) return false;
  throw new Error(`"${text}" is neither on nor off`);
}

/** Clicks a field. Widgets often hide their input, and draw its label or its box in its place. */
export async function pressField(field: Locator): Promise<void> {
  await expect(field).toBeEnabled(PATIENCE);
  const isClear = await field.click({ trial: true, timeout: 1_500 }).then(
    () => true,
    () => false,
  );
  if (isClear) return field.click();
  const drawn = await field.evaluateHandle((input) => {
    let box = (input as HTMLInputElement).labels?.[0] ?? (input.parentElement as HTMLElement);
    if (!input.matches('[type=checkbox], [type=radio]')) box = input.parentElement as HTMLElement;
    while (box.offsetWidth < 8 || box.offsetHeight < 8) box = box.parentElement as HTMLElement;
    return box;
  });
  await drawn.click();
}

export function stateOf(control: Locator): Promise<boolean> {
  return control.evaluate((each) =>
    each.matches(':checked, [aria-checked=true], [aria-pressed=true], [aria-selected=true]'),
  );
}

/** Gives a checkbox, switch or radio button a state, or else flips it. */
export async function tick(control: Locator, state?: boolean): Promise<void> {
  const wanted = state ?? !(await stateOf(control));
  if ((await stateOf(control)) !== wanted) await pressField(control);
  // A ticked item may leave its list.
  await expect.poll(async () => !(await control.count()) || (await stateOf(control)) === wanted, PATIENCE).toBe(true);
}

export async function chooseNative(
  select: Locator,
  labels: string[],
  nameOf: (label: string) => RegExp,
): Promise<void> {
  let indexes: { index: number }[] = [];
  await expect(async () => {
    const options = await select.evaluate((each: HTMLSelectElement) =>
      [...each.options].map((o) => [o.label, o.value]),
    );
    indexes = labels.map((label) => {
      const tests = [named(label), nameOf(label)].map((name) => (option: string[]) => name.test(option[0]));
      const ways = [...tests, (option: string[]) => option[1] === label].map((fits) => options.filter(fits));
      const fitting = ways.find(({ length }) => length) ?? [];
      expect(fitting, `the options called "${label}"`).toHaveLength(1);
      return { index: options.indexOf(fitting[0]) };
    });
  }).toPass(PATIENCE);
  await select.selectOption(indexes, { force: !(await select.isVisible()) });
}

/** Chooses in a select, a dropdown, an autocomplete or a radio group. With `isPartial`, "Zurich" is "Zurich (ZRH)". */
export async function choose(field: Locator, labels: string[], isPartial = false): Promise<void> {
  const [page, nameOf] = [field.page(), isPartial ? startingWith : named];
  if (await field.evaluate((each) => each.matches('select'))) return chooseNative(field, labels, nameOf);
  if (await field.evaluate((each) => each.matches('[type=radio], [role=radio]'))) {
    const group = field.locator('xpath=ancestor::*[count(.//*[@type="radio" or @role="radio"]) > 1][1]');
    return tick(group.getByRole('radio', { name: nameOf(labels[0]) }), true);
  }
  // A field's name often changes with its choice, and an open list may hide the rest of the page from its role.
  const element = await field.elementHandle();
  const box = await element.evaluateHandle((each) => each.parentElement?.parentElement?.parentElement ?? each);
  const isList = await element.evaluate((each) => each.matches('[role=listbox]'));
  for (const [index, label] of labels.entries()) {
    const name = nameOf(label);
    const byRole: Locate = (frame) =>
      (isList ? field : frame).getByRole('option', { name }).and(frame.locator(':not(option)'));
    const byText: Locate = (frame, where) => frame.getByText(name).locator(where({ inPopup: true }));
    const isOffered = async () => (await count(page, byRole)) + (await count(page, byText)) > 0;
    if (!isList && !index) await pressField(field);
    else if (!isList && !(await isOffered())) await element.click();
    const comes = await expect
      .poll(isOffered, { timeout: 1_000 })
      .toBe(true)
      .then(
        () => true,
        () => false,
      );
    if (!comes) await page.keyboard.press('ControlOrMeta+A').then(() => page.keyboard.type(label));
    await expect.poll(isOffered, { ...PATIENCE, message: `the option "${label}"` }).toBe(true);
    const option = await find(page, (await count(page, byRole)) ? byRole : byText);
    const isMultiple = await option.evaluate((each) => each.closest('[aria-multiselectable=true]') !== null);
    if (!isMultiple || !(await stateOf(option))) await option.click();
  }
  const shown = () =>
    box.evaluate((each) => [each.textContent, ...[...each.querySelectorAll('input')].map((i) => i.value)].join());
  await page.waitForTimeout(200);
  if (!isList && (await element.getAttribute('aria-expanded')) === 'true') await page.keyboard.press('Escape');
  if (await box.evaluate((each) => each.isConnected).catch(() => false))
    for (const label of labels) await expect.poll(shown, PATIENCE).toMatch(new RegExp(literally(label), 'i'));
}

export async function slide(slider: Locator, wanted: number): Promise<void> {
  const read = async () => Number(await slider.evaluate((each: HTMLInputElement) => each.ariaValueNow ?? each.value));
  const key = (await read()) < wanted ? 'ArrowRight' : 'ArrowLeft';
  for (
    let [last, now] = [Number.NaN, await read()];
    now !== last && (key === 'ArrowRight' ? now < wanted : now > wanted);
  ) {
    await slider.press(key);
    [last, now] = [now, await read()];
  }
  expect(await read(), 'the slider').toBe(wanted);
}

/** A date or a time as the field wants it typed. One that takes it in another way fails the test. */
export async function asTyped(field: Locator, moment: string): Promise<string> {
  const { isNative, isTyped, marks } = await field.evaluate((each: HTMLInputElement) => ({
    isNative: each.matches('[type^=date], [type=time], [type=month]'),
    isTyped: each.matches(':read-write:not([role=spinbutton], [type=number])'),
    marks: [each.placeholder, each.ariaLabel, each.labels?.[0]?.textContent, each.value].join(' '),
  }));
  if (isNative) return moment.replace(/(?<=-\d\d) /, 'T');
  const [, y, m, d] = /^(\d{4})-(\d\d)-(\d\d)$/.exec(moment) ?? [];
  const [form] = /(?<![\p{L}\d])(?:(?:(\p{L})\1{1,3}|\d{1,4})[./-]){2}(?:(\p{L})\2{1,3}|\d{2,4})/u.exec(marks) ?? [];
  const parts: Record<string, string> = { yyyy: y, mm: m, dd: d };
  const written = form?.toLowerCase().replace(/yyyy|mm|dd/g, (part) => parts[part] ?? part);
  if (isTyped && (!form || /^(?:yyyy-mm-dd|\d{4}-\d\d-\d\d)$/i.test(form))) return moment;
  if (isTyped && written && written !== form && !/\p{L}/u.test(written)) return written;
  throw new Error(`This field does not take "${moment}" as typed text. Write a step of your own for it`);
}

/** Gives a field a text, and checks that it has kept it. */
export async function enter(field: Locator, given: string, { append = false, slow = false } = {}): Promise<void> {
  if (await field.evaluate((each) => each.matches('[type=range], [role=slider]'))) return slide(field, Number(given));
  const isMoment = !append && /^(?:\d{4}-\d\d(?:-\d\d)?|\d\d?:\d\d)(?:[ T](?:to |[\d:-]+|[ap]m| )+)?$/i.test(given);
  const text = isMoment ? await asTyped(field, given) : given;
  const element = await field.elementHandle();
  if (append) await field.press('ControlOrMeta+End');
  else await field.fill(slow ? '' : text);
  if (slow || append) await field.page().keyboard[slow ? 'type' : 'insertText'](text);
  const plain = (words: string) => words.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase();
  // A field may group its digits, or leave the page once it is full.
  const holds = async () => {
    const read = (each: HTMLInputElement) => (each.isConnected ? (each.value ?? each.innerText) : undefined);
    const value = await element.evaluate(read).catch(() => undefined);
    return value === undefined || plain(value).includes(plain(text));
  };
  // A field with a calendar may drop what was typed once the focus leaves.
  if (isMoment) await element.evaluate((each) => each.blur()).then(() => field.page().waitForTimeout(200));
  await expect.poll(holds, { ...PATIENCE, message: 'the field has kept its text' }).toBe(true);
  if (isMoment) await element.evaluate((each) => each.focus());
}

/** Gives a field of any kind a value. */
export async function setValue(field: Locator, text: string): Promise<void> {
  const is = (kind: string) => field.evaluate((each, selector) => each.matches(selector), kind);
  if (await is('[type=checkbox], [type=radio], [role=checkbox], [role=switch]')) return tick(field, isOn(text));
  return (await is('select, [role=combobox], [role=listbox]')) ? choose(field, [text]) : enter(field, text);
}

/** Gives files to a file input, or to the button that opens the chooser. */
export async function upload(control: Locator, paths: string[]): Promise<void> {
  if (await control.evaluate((each) => each.matches('input[type=file]'))) return control.setInputFiles(paths);
  const opened = control
    .page()
    .waitForEvent('filechooser', PATIENCE)
    .catch(() => undefined);
  await control.click();
  const chooser = await opened;
  if (!chooser) throw new Error('No file chooser opened. For a drop zone, write a step of your own');
  await chooser.setFiles(paths);
}

export type Point = { x: number; y: number };

/** A point of a control in the viewport: its middle, unless `offset` is given. */
export async function pointOf(control: Locator, offset?: Point): Promise<Point> {
  await control.scrollIntoViewIfNeeded();
  const box = await control.boundingBox();
  if (!box) throw new Error('the control is not shown');
  return { x: box.x + (offset?.x ?? box.width / 2), y: box.y + (offset?.y ?? box.height / 2) };
}

/** Drags in small moves, which sortable lists need. */
export async function drag(page: Page, from: Point, to: Point, holdMs = 0): Promise<void> {
  await page.mouse.move(from.x, from.y);
  await page.mouse.down();
  await page.waitForTimeout(holdMs);
  for (let move = 1; move <= 12; move++) {
    await page.mouse.move(from.x + ((to.x - from.x) * move) / 12, from.y + ((to.y - from.y) * move) / 12);
    await page.waitForTimeout(30);
  }
  await page.mouse.up();
}

export async function scroll(start: Locator, direction: string, amount: number): Promise<void> {
  const move = (element: Element, [way, by]: [string, number]) => {
    const isSideways = way === 'left' || way === 'right';
    const scrolls = (box: Element) =>
      /auto|scroll/.test(getComputedStyle(box).overflow) &&
      (isSideways ? box.scrollWidth > box.clientWidth : box.scrollHeight > box.clientHeight);
    let box: Element | null = element;
    while (box && !scrolls(box)) box = box.parentElement;
    const distance = (/top|bottom/.test(way) ? 1e8 : by) * (/up|left|top/.test(way) ? -1 : 1);
    (box && box !== document.body ? box : window).scrollBy({
      [isSideways ? 'left' : 'top']: distance,
      behavior: 'instant',
    });
  };
  await start.evaluate(move, [direction, amount] as [string, number]);
}

/** Presses a button that shows its state, unless it is in that state already. */
export async function flip(control: Locator, state: 'on' | 'off' | 'open' | 'closed'): Promise<void> {
  const marks =
    state === 'on' || state === 'off' ? '[aria-pressed=true]' : '[aria-expanded=true], details[open] > summary';
  const isSet = await control.evaluate((each, selector) => each.matches(selector), marks);
  if (isSet !== (state === 'on' || state === 'open')) await control.click();
}

/** Presses the button of the form that has the focus. */
export async function submit(page: Page): Promise<void> {
  const buttons = (form: string) => (frame: Frame) => frame.locator(form).locator('[type=submit], button:not([type])');
  const focused = buttons('form:focus-within');
  await (await find(page, (await count(page, focused)) ? focused : buttons('form'))).click();
}

export async function search(page: Page, words: string): Promise<void> {
  const box = await find(page, (frame) =>
    frame.getByRole('searchbox').or(frame.getByRole('textbox', { name: /search/i })),
  );
  await enter(box, words);
  await page.keyboard.press('Enter');
}

/** Answers a cookie banner, if there is one. */
export async function answerCookies(page: Page, name: RegExp): Promise<void> {
  const around = [{ text: 'cookies', part: { before: '*', after: '*' } }];
  const button: Locate = (frame, where) => anyControl(frame, name).locator(where({ around }));
  if (await count(page, button)) await (await find(page, button)).click();
}
