// The wizard of fixtures/bench: its server, and the job of filling it in.
import { deepStrictEqual } from 'node:assert';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ROOT } from '../lib/paths.mjs';
import { click, fill, key, onNextPage, open, see, select, skip, until } from './route.mjs';

const LODASH = join(ROOT, 'fixtures', 'apps', 'node_modules', 'lodash', 'lodash.min.js');
const LATENCY_MS = 50;
const DEBOUNCE_MS = 300;

/** Adds the wizard's server to the site. Gives its `url`, and the `workspaces` that it has stored. */
export function serveWizard(site) {
  const workspaces = [];
  const lodash = readFileSync(LODASH);
  const answer = (respond) => async (_, response, request) => {
    await sleep(LATENCY_MS);
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(respond(request)));
  };
  site.route('/lodash.js', (_, response) =>
    response.writeHead(200, { 'content-type': 'text/javascript', 'cache-control': 'max-age=3600' }).end(lodash),
  );
  site.route(
    '/workspaces/free',
    answer(({ query }) => workspaces.every(({ slug }) => slug !== query.get('slug'))),
  );
  site.route(
    '/workspaces',
    answer(({ body }) => ({ id: workspaces.push(JSON.parse(body)) })),
  );
  return { url: `${site.url}/wizard.html`, workspaces };
}

const NEXT = [skip(DEBOUNCE_MS), until('#next:enabled'), click('#next', 'button "Next"')];

/** The job of signing up with answers that carry `serial`. Its `check` throws unless the server stored just those. */
export function wizardJob({ url, workspaces }, serial) {
  const answers = {
    name: `Ada Lovelace ${serial}`,
    email: `ada${serial}@example.com`,
    company: 'Analytical Engines',
    slug: `engines-${serial}`,
    size: 'Medium',
    street: '12 Mill Lane',
    city: 'Leeds',
    vat: 'GB123456789',
    tips: true,
  };
  const { name, email, company, slug, size, street, city, vat } = answers;
  const expect = `Welcome aboard, ${name}`;
  const storedBefore = workspaces.length;
  return {
    goal: {
      url,
      steps: [
        `type "${name}" into Full name`,
        `type "${email}" into Work email`,
        'click Next',
        `type "${company}" into Company`,
        `type "${slug}" into Workspace address`,
        `select ${size} in Team size`,
        'click Next',
        `type "${street}" into Street`,
        `type "${city}" into City`,
        `type "${vat}" into VAT number`,
        'click Next',
        'tick Weekly tips',
        'click Create workspace',
      ],
      expect,
    },
    route: [
      open(url),
      onNextPage(until('#name')),
      fill('#name', 'textbox "Full name"', name),
      fill('#email', 'textbox "Work email"', email),
      ...NEXT,
      until('#slug', 'Your team'),
      // The field that asks the server goes first, so that the others are filled meanwhile.
      fill('#slug', 'textbox "Workspace address"', slug),
      fill('#company', 'textbox "Company"', company),
      select('#size', 'combobox "Team size"', size),
      ...NEXT,
      until('#vat', 'Billing address'),
      // Next does not wait for the optional field. When it goes first, its debounce ends first, and no sleep is needed.
      fill('#vat', 'textbox "VAT number"', vat),
      fill('#street', 'textbox "Street"', street),
      fill('#city', 'textbox "City"', city),
      ...NEXT,
      until('#tips', 'Check your answers'),
      key('#tips', 'checkbox "Weekly tips"', 'Space'),
      key('#next', 'button "Create workspace"', 'Enter'),
      see(expect),
    ],
    check: () => deepStrictEqual(workspaces.slice(storedBefore), [answers]),
  };
}
