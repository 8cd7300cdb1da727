// What the files in goals/ are written with. Each is named after an app of scripts/apps/suite, and exports `goals`.
export { download, file, sql } from '../apps/task.mjs';
export * from './path.mjs';

/**
 * One free goal that starts at `page`, signed in. `path` is what the double does offline, and `stored(app, reply)` asks
 * the app's own store. `more` may have `values`, and `consent` when the goal may answer a `needs_confirmation`.
 * A step's words pick the shortest option that has them all, so quote a whole name: `click('"Save"')`.
 * An app's goals share one store, so none may depend on another or undo what another needs.
 */
export const goal = (page, words, path, stored, more) => ({ page, goal: words, path, stored, ...more });
