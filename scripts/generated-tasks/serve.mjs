// Serves one stage of a task, and keeps the record of what its app got.

const HEADERS = { 'content-type': 'text/html; charset=utf-8', 'cache-control': 'no-store' };

/**
 * Each task has a folder of its own on the site, so tasks that run side by side keep their records apart. An answer is
 * `{ status, body, location, effect }`, where the request's form data is recorded after `effect`, or `{ drop: true }`.
 * Gives the page's `url` and the `record`, which fills as the page is used.
 */
export function serveStage(site, seed, { html, answers = {} }) {
  const folder = `/task-${seed}/`;
  const record = { effects: [], state: undefined };
  const listen = (name, keep) =>
    site.route(folder + name, (_, response, { body }) => {
      keep(body);
      response.writeHead(204).end();
    });
  listen('effect', (effect) => record.effects.push(effect));
  listen('state', (state) => {
    record.state = state;
  });

  for (const [name, answer] of Object.entries({ '': { body: html }, ...answers })) {
    const { status = 200, body = '', location, effect, drop } = answer;
    site.route(folder + name, (_, response, request) => {
      if (drop) return response.destroy();
      if (effect) record.effects.push(`${effect} ${[...new URLSearchParams(request.body).values()].join(', ')}`);
      response.writeHead(status, { ...HEADERS, ...(location && { location }) });
      response.end(body.replaceAll('%OTHER%', site.other + folder));
    });
  }
  return { url: site.url + folder, record };
}
