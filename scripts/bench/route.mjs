// A route is a job as a script's author would write it, knowing the page. The peers and bare CDP each follow it in
// their own quickest way. `css` finds a control, and `node` is a pattern for its line in an accessibility snapshot,
// where a step's `nth` picks one of several such lines, and `verbose` says that only a full snapshot has it.

export const PATIENCE_MS = 40_000;

export const open = (url) => ({ action: 'open', url });
export const fill = (css, node, text) => ({ action: 'fill', css, node, text });
export const select = (css, node, text) => ({ action: 'select', css, node, text });
export const click = (css, node) => ({ action: 'click', css, node });
export const doubleClick = (css, node) => ({ action: 'doubleClick', css, node });

/** Presses a control with Space or Enter, which need not wait until it has stopped moving. */
export const key = (css, node, name) => ({ action: 'key', css, node, name });

/** Presses a key wherever the focus is. `menuItem` does the same from the context menu of what was last clicked. */
export const press = (name, menuItem) => ({ action: 'press', name, menuItem });

/** Waits until `css` is drawn. `words` show at that time, and are given where a snapshot has to be taken again. */
export const until = (css, words) => ({ action: 'until', css, words });

/** Waits until the page shows these words. */
export const see = (words) => ({ action: 'until', words });

/** The page now only waits for timers of this length. A contender that can move a page's clock on does so. */
export const skip = (ms) => ({ action: 'skip', ms });

/** Marks a wait that begins in one document and ends in the next. */
export const onNextPage = (wait) => ({ ...wait, navigates: true });

/** A wait's condition, as an expression for the page. */
export const conditionOf = ({ css, words }) =>
  css
    ? `Boolean(document.querySelector(${JSON.stringify(css)})?.checkVisibility())`
    : `Boolean(document.body?.innerText.includes(${JSON.stringify(words)}))`;

/** An expression whose promise resolves as soon as the wait is over, which is sooner than any polling would tell. */
export const promiseOf = (wait) => `new Promise((resolve, reject) => {
  const end = Date.now() + ${PATIENCE_MS};
  let frame;
  const look = () => {
    const holds = ${conditionOf(wait)};
    cancelAnimationFrame(frame);
    if (!holds && Date.now() < end) return void (frame = requestAnimationFrame(look));
    observer.disconnect();
    holds ? resolve(true) : reject(new Error(${JSON.stringify(`Never saw ${wait.css ?? wait.words}`)}));
  };
  const observer = new MutationObserver(look);
  ${wait.navigates ? '' : 'observer.observe(document, { subtree: true, childList: true, attributes: true });'}
  look();
})`;

/** The time that a job takes. It has a `goal` for this product, a `route` for the others, and a `check` of the store. */
export async function timeJob(player, job) {
  const start = performance.now();
  await player.perform(job);
  const ms = performance.now() - start;
  await job.check();
  return ms;
}
