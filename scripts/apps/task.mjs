// What the files in suite/ write their tasks with. The steps are model-written.
import { readFileSync } from 'node:fs';

/** Every app's first user is `boss`, with this password. */
export const PASSWORD = 'Tr1cky-pass';

/** Files that a task may upload, by name. */
export const UPLOADS = {
  'sheet.txt': 'datasheet\n',
  'dot.gif': Buffer.from('R0lGODlhAQABAIAAAAAAAP///yH5BAEAAAAALAAAAAABAAEAAAIBRAA7', 'base64'),
};

/**
 * One `browser_goal` call that starts at `path`. `proof` is `expect` words or a list of `verify` checks, and
 * `holds(app, reply)` asks the app's own store. `more` may have `values` and `output`; `files`, further uploads by name; `reads`,
 * when `holds` judges the reply; and `consents`, when the task may answer one `needs_confirmation`.
 */
export const task = (name, path, steps, proof, holds, more) => ({ name, path, steps, proof, holds, ...more });

export const signIn = (path, steps, proof, holds) =>
  task('sign in', path, steps, proof, holds, { values: { password: PASSWORD } });

export const sql = (query, answer) => (app) => app.sql(query) === answer;

export const file = (name, pattern) => (app) => pattern.test(app.file(name));

/** The proof of a download. */
export const downloaded = (pattern) => [{ type: 'downloaded', pattern }];

/** Holds when the file that the reply names matches. */
export const download = (pattern) => (_app, reply) =>
  pattern.test(readFileSync(reply.match(/download completed: .* at (.*)/)[1], 'latin1'));

/** Holds when the reply says `complete`, and the file that it names has just the rows of `query`, as `line` joins them. */
export const collected = (query, line) => (app, reply) =>
  /^rows: \d+, complete$/m.test(reply) &&
  JSON.parse(readFileSync(reply.match(/^file: (.*)/m)[1], 'utf8'))
    .map(line)
    .sort()
    .join('\n') === app.sql(query).split('\n').sort().join('\n');

/** Holds when the reply matches `row(n)` for each n from 1 to `count`. */
export const rows = (count, row) => (_app, reply) =>
  Array.from({ length: count }, (_, index) => row(index + 1)).every((pattern) => pattern.test(reply));
