import { TASKS } from './tasks.mjs';

/**
 * Runs the named tasks, the contenders taking turns within each round and a different one going first each time.
 * Gives `samples[figure][contender]`, and a line for each trial that failed.
 */
export async function runContest({ contenders, taskNames, rounds, browser, site }) {
  const samples = {};
  const failures = [];
  const players = new Map();
  let serial = 0;

  async function play(taskName, contender, fixture) {
    try {
      const player = players.get(contender);
      const figures = await TASKS[taskName].trial({ player, contender, browser, site, fixture, serial: ++serial });
      for (const [figure, values] of Object.entries(figures).filter(([, value]) => value !== undefined)) {
        samples[figure] ??= {};
        samples[figure][contender.name] = (samples[figure][contender.name] ?? []).concat(values);
      }
    } catch (error) {
      failures.push(`${contender.name} failed "${taskName}": ${error.message}`);
    }
  }

  try {
    for (const contender of taskNames.length ? contenders : []) {
      players.set(contender, await contender.start(browser));
      // Launches its browser and warms its code, untimed.
      await TASKS.form.trial({ player: players.get(contender), site, serial: ++serial });
    }
    for (const taskName of taskNames) {
      console.error(`Running ${taskName}`);
      let fixture;
      try {
        fixture = await TASKS[taskName].prepare?.(site);
      } catch (error) {
        failures.push(`the benchmark failed to set up "${taskName}": ${error.message}`);
        continue;
      }
      for (let round = 0; round < (rounds ?? TASKS[taskName].rounds); round++) {
        const first = round % contenders.length;
        for (const contender of [...contenders.slice(first), ...contenders.slice(0, first)]) {
          await play(taskName, contender, fixture);
        }
      }
      await fixture?.close?.();
    }
  } finally {
    await Promise.allSettled([...players.values()].map((player) => player.close()));
  }
  return { samples, failures };
}
