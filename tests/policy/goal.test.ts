import { afterAll, beforeEach, describe, expect, it, vi } from 'vitest';
import { choose, done, drop, fault, neverOffered, pick, startJevDouble } from '../../scripts/lib/jev-double.mjs';
import { startProduct } from '../../scripts/lib/product.mjs';
import { startTextModelDouble } from '../../scripts/lib/text-model-double.mjs';
import { useProduct } from '../support/harness.js';

const [jev, writer] = await Promise.all([startJevDouble(), startTextModelDouble()]);
const secret = { JEVMCP_SECRET_PIN: 'plum-orchard-42', JEVMCP_SECRET_PIN_DOMAINS: '127.0.0.1' };
const { goal, site, urlOf } = await useProduct({ env: { ...jev.env, ...writer.env, ...secret } });
beforeEach(() => {
  jev.reset();
  writer.reset();
});
afterAll(() => Promise.all([jev.close(), writer.close()]));

const FLIGHTS = {
  url: '/flights.html',
  goal: 'Find nonstop flights for three adults',
  expect: 'Results for 3 adults · nonstop',
};
const SAVE = { url: '<button id="b">Save</button><script>pressed(byId("b"), "saved")</script>', goal: 'Keep my work' };
const resumeOf = (reply) => reply.field('resume').split(' ')[0];

it('opens the connection while the page loads, and keeps it for a whole free goal', async () => {
  const url = site.route('/held', async (_, response) => {
    await vi.waitFor(() => expect(jev.connections).toHaveLength(1), 20_000);
    response.writeHead(302, { location: FLIGHTS.url }).end();
  });
  jev.script(pick('3 adults'), pick('Nonstop only'), pick('"Search"'));
  const reply = await goal({ ...FLIGHTS, url });
  expect([reply.status, reply.field('verified')]).toEqual(['done', 'PASS']);
  expect(reply.field('turbo')).toMatch(/^3 decisions · [\d,]+ tokens · ~\$/);
  expect(jev.connections).toHaveLength(1);
});

it('ends a false "done" unconfirmed', async () => {
  jev.always(done());
  const reply = await goal(FLIGHTS);
  expect(reply.status).toMatch(/^unconfirmed/);
  expect(reply.field('verified')).toMatch(/^FAIL/);
});

it('does nothing with a pick that was never offered', async () => {
  jev.always(neverOffered());
  expect((await goal(SAVE)).status).toMatch(/^turbo_unavailable: bad_response/);
  expect(site.reports()).toEqual([]);
});

describe('a provider’s failure is named, keeps the trace and can be resumed', () => {
  const thrice = (status, body) => Array(3).fill(fault(status, body, { 'retry-after-ms': '1' }));
  const detail = (message) => ({ detail: { error_type: 'error', message } });

  it.each([
    ['auth', [fault(401, detail('Cannot authenticate'))], /HTTP 401.*Cannot authenticate/],
    ['no_credits', [fault(402, { error: { code: 402, message: 'Out of credit' } })], /HTTP 402.*Out of credit/],
    ['rate_limit', thrice(429, { detail: 'Slow down' }), /HTTP 429.*Slow down/],
    ['not_found', [fault(400, detail('Unknown model: nope'))], /HTTP 400.*Unknown model/],
    ['provider_outage', thrice(529, detail('Overloaded')), /HTTP 529.*Overloaded/],
    ['unreachable', [drop(), drop(), drop()], /other side closed/],
    ['proxy_interstitial', [fault(403, '<html><title>Attention required</title>')], /HTTP 403.*Attention required/],
    ['proxy_interstitial', [fault(200, '<html><title>Hotel Wi-Fi</title>')], /HTTP 200.*Hotel Wi-Fi/],
    ['bad_response', [fault(200, { result: [] })], /HTTP 200/],
  ])('%s', async (reason, faults, said) => {
    jev.script(pick('3 adults'), ...faults, pick('Nonstop only'), pick('"Search"'));
    const reply = await goal(FLIGHTS);
    expect(reply.status).toMatch(new RegExp(`^turbo_unavailable: ${reason}`));
    expect(reply.text).toMatch(said);
    expect(reply.text).toMatch(/1\. SELECT e\d+ Passengers/);
    expect((await goal({ resume: resumeOf(reply) })).status).toBe('done');
  });

  it('leaves the choice to the caller where there is no key', async () => {
    const keyless = await startProduct();
    const { text } = await keyless.call('browser_goal', { ...SAVE, url: urlOf(SAVE.url) }).finally(keyless.close);
    expect(text).toMatch(/^status: needs_decision/m);
  });
});

it('sends no value, secret, query or fragment, though the page echoes them', async () => {
  jev.script(
    [pick('Email', { op: 'TYPE' }), choose(/^text/, '{{login}}')],
    [pick('Password', { op: 'TYPE' }), choose(/^text/, '{{secret:PIN}}')],
    pick('button "Sign in"'),
    done(),
  );
  const url = '/shop/sign-in.html?token=hushquery#hushpart';
  const reply = await goal({
    url,
    goal: 'Get me in, using {{secret:PIN}}, which is plum-orchard-42',
    values: { login: 'quillon@example.com' },
  });
  expect([reply.status, ...site.reports()]).toEqual([expect.stringMatching(/^done/), 'signed in quillon@example.com']);
  const sent = jev.requests.map(({ raw }) => raw).join();
  expect(sent).toContain('Signed in as {{login}}');
  expect(sent).not.toMatch(/quillon|plum-orchard|hush/i);
});

it('hides a value that went into the first address, where the page echoes it', async () => {
  site.page('<title>Quillon</title><h1>Orders of Quillon</h1><button>Export</button>', { path: '/u/Quillon' });
  jev.script(done());
  await goal({ url: `${site.url}/u/{{who}}`, goal: 'Look at the orders', values: { who: 'Quillon' } });
  expect(jev.requests[0].body.state.page).toMatchObject({ url: `${site.url}/u/{{who}}`, title: '{{who}}' });
  expect(jev.requests[0].raw).not.toContain('Quillon');
});

it('sends nothing that inspect found, and no error that a step caused', async () => {
  const url = `<button onclick="console.error('hushlog'); fetch('/hushpath')">Try</button>`;
  jev.script(done());
  const steps = ['click Try', 'inspect the console', 'inspect the network', 'make sure that all is well'];
  const reply = await goal({ url, steps });
  expect(reply.text).toMatch(/hushlog.*hushpath/s);
  expect(jev.requests[0].body.state.history).toHaveLength(3);
  expect(jev.requests[0].raw).not.toContain('hush');
});

it('offers every option of a long select', async () => {
  const options = Array.from({ length: 400 }, (_, index) => `<option>${index === 390 ? 'Schweiz' : `Land ${index}`}`);
  const url = `<label>Country <select onchange="report(this.value)">${options.join('')}</select></label>`;
  jev.script(pick('option of dropdown "Country"'));
  jev.always((body) => (body.questions.operation ? done() : choose(/^option/, 'Schweiz'))(body));
  expect((await goal({ url, goal: 'We ship to Switzerland' })).status).toBe('done');
  expect(site.reports()).toEqual(['Schweiz']);
});

it('has the text model write what the goal does not spell out, each with its own key', async () => {
  const url = '<label>Greeting <input onchange="report(this.value)"></label><button>Send</button>';
  jev.script(pick('Greeting', { op: 'TYPE' }));
  jev.always((body) => (body.questions.operation ? pick('Send')(body) : {}));
  writer.script('Many happy returns!');
  await goal({ url, goal: 'Congratulate her', max_steps: 2 });
  expect(site.reports()).toEqual(['Many happy returns!']);
  expect(writer.requests.map(({ headers }) => headers.authorization)).toEqual(['Bearer text-double-key']);
});
