// Turns seeds into tasks. A task's seed alone decides its family and all else, so any task can be run again alone.
import { labels } from './families/labels.mjs';
import { locales } from './families/locales.mjs';
import { loops } from './families/loops.mjs';
import { macros } from './families/macros.mjs';
import { options } from './families/options.mjs';
import { proofs } from './families/proofs.mjs';
import { rows } from './families/rows.mjs';
import { sections } from './families/sections.mjs';
import { servers } from './families/servers.mjs';
import { widgets } from './families/widgets.mjs';
import { deriveSeed, randomFrom } from './random.mjs';

/**
 * A family maps the name of each of its cases to a function of `random`. That gives a stage, or for a macro a list of
 * them: `html`, the `call` to `browser_goal`, the `truth`, and any `answers` of the page's server.
 */
const FAMILIES = { rows, labels, options, sections, loops, locales, widgets, servers, proofs, macros };

export const FAMILY_NAMES = Object.keys(FAMILIES);

const familyOf = (seed) => FAMILY_NAMES[seed % FAMILY_NAMES.length];

export function generateTask(seed) {
  const random = randomFrom(seed);
  const family = familyOf(seed);
  const [name, build] = random.pickEntry(FAMILIES[family]);
  return { seed, family, name, stages: [build(random)].flat() };
}

/** The different task seeds of a run, all of `family` if one is given. A longer run starts with a shorter one's. */
export function taskSeeds({ seed, count, family }) {
  const seeds = new Set();
  for (let draw = 0; seeds.size < count; draw++) {
    const taskSeed = deriveSeed('task', seed, draw);
    if (!family || familyOf(taskSeed) === family) seeds.add(taskSeed);
  }
  return [...seeds];
}
