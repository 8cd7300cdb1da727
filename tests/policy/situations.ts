import { afterAll, beforeEach } from 'vitest';
import { startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { startTextModelDouble } from '../../scripts/lib/text-model-double.mjs';
import { Providers } from '../../src/app/providers/providers.js';
import { Deadline } from '../../src/core/deadline.js';

export const PAGE_URL = 'https://shop.example/start';
export const LIMITS = { withdrawn: new Set<string>(), mustAct: false, canGoBack: false };

export const button = (name, facts = {}) => ({ role: 'button', name, ...facts });
export const link = (name, path, facts = {}) => ({ role: 'link', name, href: new URL(path, PAGE_URL).href, ...facts });
export const field = (name, facts = {}) => ({ role: 'textbox', name, editable: true, value: '', ...facts });
export const select = (name, labels, facts = {}) => ({
  role: 'combobox',
  name,
  options: labels.map((label) => ({ label, value: label })),
  optionCount: labels.length,
  ...facts,
});

/** A situation on a page of these controls, which get the refs e1, e2 and so on. */
export function situationOf(step, controls, { page = {}, ...rest } = {}) {
  const elements = controls.map((facts, rank) => ({ ref: `e${rank + 1}`, rank, ...facts }));
  const charges = [];
  return {
    goal: step,
    step,
    values: {},
    entered: new Set(),
    tabs: [],
    history: [],
    deadline: new Deadline(30_000),
    charges,
    charge: (charge) => charges.push(charge),
    page: {
      ...{ tabId: 'A', url: PAGE_URL, title: 'Shop', scroll: { position: 0, range: 0 }, loading: false },
      ...{ elements, total: elements.length, text: [], headings: [], frames: [], ...page },
    },
    ...rest,
  };
}

export const past = (op, element, { result = {}, delta = undefined } = {}) => ({
  action: { op, element },
  result: { op, ok: true, fromUrl: PAGE_URL, url: PAGE_URL, notices: [], ...result },
  delta: delta && { added: [], changed: [], removed: [], textAdded: [], textRemoved: [], textPassed: [], ...delta },
});

/** Both doubles, and deciders that ask them over real HTTP. */
export async function useDoubles() {
  const [jev, writer] = await Promise.all([startJevDouble(), startTextModelDouble()]);
  const providers = new Providers({ variables: { ...jev.env, ...writer.env } });
  beforeEach(() => {
    jev.reset();
    writer.reset();
  });
  afterAll(() => Promise.all([providers.close(), jev.close(), writer.close()]));
  return {
    jev,
    writer,
    newDecider: () => providers.newDecider(),
    move: (situation, limits = {}) => providers.newDecider().nextMove(situation, { ...LIMITS, ...limits }),
    lastRequest: () => jev.requests.at(-1).body,
    sent: () => [...jev.requests, ...writer.requests].map(({ raw }) => raw).join('\n'),
  };
}
