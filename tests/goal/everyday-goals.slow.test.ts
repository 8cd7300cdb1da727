// Tasks as people word them, on pages of the kinds that they meet, with no key.
import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';

const { goal, site, call } = await useProduct();

const each = (names, draw) => names.map(draw).join('');
const button = (name, script = '') => `<button onclick="report('${name}'); ${script}">${name}</button>`;
const SENDS = `onsubmit="event.preventDefault(); report([...new FormData(this)].map((pair) => pair.join('=')).join(' '))"`;

async function does(url, input, reports) {
  const reply = await goal({ url, ...(typeof input === 'string' ? { goal: input } : input) });
  expect([reply.status, site.reports()]).toEqual(['done', reports]);
  return reply;
}

describe('a book shop', () => {
  const BOOKS = ['Dune', 'Dune Messiah', 'Children of Dune'];
  const TOP = `<header><nav><ul><li><a href="/books/">Home</a><li><a href="/books/bag">Bag (2)</a></ul></nav>
    <form action="/books/find"><input name="term" placeholder="Title, author or ISBN"><button aria-label="Search">🔍</button></form></header>`;
  const page = (path, title, html) => site.page(`<title>${title} | Folio</title>${TOP}<main>${html}</main>`, { path });
  const home = page('/books/', 'Welcome', '<h1>Books for everyone</h1>');
  page(
    '/books/find',
    'Search',
    `<h1>Search results</h1><ul><li><a href="?sort=price">Cheapest first</a></ul>
    ${each(BOOKS, (name, id) => `<div class="card"><a href="/book/${id}"><img alt="" width="40" height="40"></a><h3><a href="/book/${id}">${name}</a></h3><span>$${9 + id}.99</span></div>`)}
    <nav><a href="/books/find-2">2</a> <a href="/books/find-2">Next ›</a></nav>`,
  );
  page('/books/find-2', 'Search', '<h1>More results</h1><script>report("page 2")</script>');
  for (const [id, name] of BOOKS.entries()) {
    const add = `<button onclick="report('added ${name}')">Add to bag</button>`;
    page(`/book/${id}`, name, `<h1>${name}</h1><p>$${9 + id}.99</p>${add}`);
  }
  page(
    '/books/bag',
    'Bag',
    `<h1>Shopping bag</h1>${each(['Emma', 'Ulysses'], (name) => `<div class="line"><b>${name}</b> <a href="#" onclick="report('removed ${name}'); this.parentNode.remove(); return false">Remove</a></div>`)}`,
  );
  const results = '/books/find?term=dune';

  test.each([
    [home, 'Search for "dune" in the search box, open the Dune result and click on "Add to bag".', ['added Dune']],
    [home, 'search dune, open the second result, then click the Add to bag button', ['added Dune Messiah']],
    [results, 'open the last result; click Add to bag', ['added Children of Dune']],
    [results, 'go to the next page', ['page 2']],
    [results, 'go to page 2', ['page 2']],
    [home, 'go to the bag and remove all items from the bag', ['removed Emma', 'removed Ulysses']],
    [home, 'open the Bag page, then repeat click Remove until the bag is empty', ['removed Emma', 'removed Ulysses']],
  ])('%$: %s %j', (url, words, reports) => does(url, words, reports));

  test('a price is read though nothing calls it one', async () => {
    const reply = await does(results, 'read the price of Dune Messiah', []);
    expect(reply.text).toMatch(/^ +text: Dune Messiah \| \$10\.99$/m);
  });

  test('results are only offered where links of other kinds stand among them', async () => {
    const url = '<ul><li><a href="/ads/1">Sponsored</a><li><a href="/book/0">Dune</a></ul>';
    expect((await goal({ url, steps: ['open the first result'] })).status).toBe('needs_decision');
  });
});

describe('forms', () => {
  const FORM = `<form ${SENDS}><table><tr><td>Your name *</td><td><input name="name" required></td></tr></table>
    <textarea name="note" placeholder="Anything else?"></textarea>
    <label>Guests <select name="guests"><option value="a">1 guest<option value="b">2 guests<option value="c">12 guests</select></label>
    <label>Rooms <select name="rooms" multiple><option>Attic<option>Garden<option>Cellar</select></label>
    ${each(['Milk', 'Eggs', 'Salt and pepper'], (name) => `<label><input type="checkbox" name="with" value="${name}"> ${name}</label>`)}
    <input type="submit" value="Send request"></form>`;

  test.each([
    ['Enter "Ada" as your name', 'name=Ada note= guests=a'],
    ['type the text "Ada, Countess" into the Your name field.', 'name=Ada, Countess note= guests=a'],
    ['click Your name, type "Ada", then write "Late." in Anything else', 'name=Ada note=Late. guests=a'],
    ['set Your name to A and Guests to 2', 'name=A note= guests=b'],
    ['set Your name to A, select the 12 guests option in Guests', 'name=A note= guests=c'],
    ['set Your name to A; select Attic and Cellar in Rooms', 'name=A note= guests=a rooms=Attic rooms=Cellar'],
    ['set Your name to A, tick Milk and Eggs', 'name=A note= guests=a with=Milk with=Eggs'],
    ['set Your name to A, check Salt and pepper', 'name=A note= guests=a with=Salt and pepper'],
  ])('%j', (words, sent) => does(FORM, `${words}\nsubmit the booking form`, [sent]));

  test('a form that the page turns down is not done', async () => {
    const refused = await goal({ url: FORM, steps: ['tick Milk', 'submit'] });
    expect([refused.status, refused.field('why')]).toEqual([
      'failed: not_applied',
      expect.stringContaining('Your name'),
    ]);
    const steps = ['set Your name to Ada', 'press Enter'];
    expect((await goal({ resume: refused.field('resume'), steps })).status).toBe('done');
    expect(site.reports()).toHaveLength(1);
  });

  test('a text that is only described is not typed', async () => {
    const reply = await goal({ url: FORM, steps: ['write a kind greeting in Anything else'] });
    expect(reply.status).toBe('needs_decision');
  });

  const LOGIN = `<a href="#" onclick="report('link')">Log in</a>
    <form ${SENDS}><input name="user" aria-label="Email"><input name="key" type="password" aria-label="Password"><button>Log in</button></form>
    <footer><form ${SENDS}><input name="news" aria-label="Email"><button>Subscribe</button></form></footer>`;
  const values = { email: 'a@example.com', password: 'plum-orchard' };

  test.each([
    [['fill the form', 'click Log in']],
    [['type the password into Password', 'type my email into Email', 'click Log in']],
  ])('of like labels, the one in the form at hand is meant: %j', (steps) =>
    does(LOGIN, { steps, values }, ['user=a@example.com key=plum-orchard']),
  );

  test('a link that is diverted to a sign-in page is not done', async () => {
    const signIn = site.page(LOGIN);
    const url = `<a href="/redirect?to=${signIn}">Orders</a> <a href="/redirect?to=${signIn}">Sign out</a>`;
    expect((await goal({ url, steps: ['click Orders'] })).status).toBe('blocked: sign_in');
    await does(url, 'click Sign out', []);
  });

  const radios = (question) =>
    `<p>${question}</p>${each(['Yes', 'No'], (answer) => `<label><input type="radio" name="${question}" onclick="report('${question} ${answer}')">${answer}</label>`)}`;
  const DRAWN = `<span id="l">Country</span>
    <button id="b" aria-haspopup="listbox" aria-labelledby="l b" aria-expanded="false" onclick="u.hidden = !u.hidden; this.ariaExpanded = !u.hidden">Choose…</button>
    <ul id="u" role="listbox" hidden onclick="report(b.textContent = event.target.textContent); u.hidden = true; b.ariaExpanded = false">
    ${each(['Netherlands', 'Peru'], (name) => `<li role="option">${name}</li>`)}</ul>
    <p>Size</p><div>${each(['S', 'M'], (name) => button(name))}</div>${radios('Smoker?')}${radios('Any pets?')}`;

  test.each([
    [{ goal: 'set Country to the Netherlands, set Size to M and set Any pets to Yes' }],
    [{ goal: 'fill the form', values: { country: 'Netherlands', size: 'M', any_pets: 'Yes' } }],
  ])('fields that are only drawn or captioned: %j', (input) =>
    does(DRAWN, input, ['Netherlands', 'M', 'Any pets? Yes']),
  );

  test('an option is found by its row or its section', () => {
    const rate = (name) =>
      `<tr><td>${name}${each(['Good', 'Bad'], (mark) => `<td><input type="radio" name="${name}" aria-label="${mark}" onclick="report('${name} ${mark}')">`)}`;
    const url = `<table>${each(['Food', 'Service'], rate)}</table><div role="group" aria-label="Tip">${button('10%')}${button('20%')}</div>`;
    return does(url, 'set Service to Bad and Tip to 10%', ['Service Bad', '10%']);
  });

  test('an option under the next caption is not taken', async () => {
    const reply = await goal({ url: DRAWN, steps: ['set Size to Yes'] });
    expect([reply.status, site.reports()]).toEqual(['failed: no_match', []]);
  });

  test('a wizard is filled a page at a time, and its button is waited for', async () => {
    const url = `<form ${SENDS}><div id="one"><label>E-mail address <input name="email" oninput="setTimeout(() => on.disabled = false, 1500)"></label>
      <button id="on" type="button" disabled onclick="one.hidden = true; two.hidden = false">Continue →</button></div>
      <div id="two" hidden><label>Post code <input name="zip"></label>
      <fieldset><legend>Plan</legend>${each(['Free', 'Pro'], (name) => `<label><input type="radio" name="plan" value="${name}">${name}</label>`)}</fieldset>
      <button>Finish</button></div></form>`;
    const steps = ['Fill in the form.', 'Click Continue.', 'Fill in the form.', 'Submit.'];
    const values = { email: 'ada@example.com', postCode: 'N1 9GU', plan: 'Pro' };
    await does(url, { steps, values }, ['email=ada@example.com zip=N1 9GU plan=Pro']);
  });
});

describe('lists and dialogs', () => {
  const TASKS = `<h1>Tasks</h1><ul>${each(['Buy milk', 'Call Bob'], (name) => `<li><input type="checkbox" onclick="report('${name}')"><span>${name}</span></li>`)}</ul>`;
  const asks = (
    buttons,
  ) => `<ul>${each(['Draft 1', 'Draft 2'], (name) => `<li>${name} <button onclick="window.row = this.parentNode; ask.showModal()">Archive</button></li>`)}</ul>
    <dialog id="ask"><p>Are you sure?</p>${buttons}</dialog>`;
  const ASKS = asks(
    button('Keep it', 'ask.close()') +
      button('Cancel', 'ask.close()') +
      button('Yes, archive', 'row.remove(); ask.close()'),
  );
  const FEED = `<p id="n">0</p>${button('Load more', "if (++n.textContent > 2) this.after('No more posts')")}`;

  test.each([
    [
      'keep clicking Remove',
      `<ul>${`<li>Jam ${button('Remove item', 'this.remove()')}`.repeat(2)}</ul>`,
      ['Remove item', 'Remove item'],
    ],
    ['tick Call Bob', TASKS, ['Call Bob']],
    ['tick the box next to Buy milk', TASKS, ['Buy milk']],
    ['click Archive in Draft 2 and close the popup', ASKS, ['Cancel']],
    ['repeat click Archive, then accept the dialog until none are left', ASKS, ['Yes, archive', 'Yes, archive']],
    ['click Load more until "No more posts" appears', FEED, Array(3).fill('Load more')],
    ['click Load more, then verify that the page shows "1"', FEED, ['Load more']],
    ['click Review and submit', button('Review') + button('Review and submit'), ['Review and submit']],
    ['click Review and submit', `${button('Review')}<form ${SENDS}><button>Send</button></form>`, ['Review', '']],
  ])('%j', (words, url, reports) => does(url, words, reports));

  test('a round that only switches its control off is progress, and rows may name their sender', async () => {
    const mail = (name) => `<div class="mail"><span>${name} says hello</span>
      <button onclick="report('read'); this.disabled = true">Mark read</button>
      <button aria-label="Remove message from ${name}" onclick="report('${name}'); this.parentNode.remove()">×</button></div>`;
    const url = `<h1>Inbox</h1>${each(['Ann', 'Ben', 'Cy'], mail)}`;
    await does(url, 'keep clicking Mark read, then clear the inbox', ['read', 'read', 'read', 'Ann', 'Ben', 'Cy']);
  });

  test('a row is read by what names it', async () => {
    const url = `<table>${each([31, 32], (id) => `<tr><td>Order ${id}<td>${id - 30} parcels<td>Shipped`)}</table>`;
    expect((await does(url, 'read the status of Order 32', [])).text).toMatch(
      /^ +text: Order 32 \| 2 parcels \| Shipped$/m,
    );
  });

  test('the search box goes by that name, whatever its label', () =>
    does(
      `<input type="search" placeholder="Filter fruit" onblur="report(this.value)">${button('Done')}`,
      'type pear into the search box, click Done, clear the search, click Done',
      ['pear', 'Done', '', 'Done'],
    ));

  test('an alert that hides the proof is named, and answered on resume', async () => {
    const failed = await goal({
      url: `<button onclick="alert('Hi'); this.after('Saved')">Go</button>`,
      goal: 'click Go',
      expect: 'Saved',
    });
    expect(failed.status).toBe('failed: dialog_open');
    await does(undefined, { resume: failed.field('resume'), steps: ['accept the dialog'] }, []);
  });

  test('clear asks once about the dialog that every row brings up', async () => {
    const url = `<h1>Drafts</h1>${ASKS.replaceAll('Archive', 'Remove')}`;
    const paused = await goal({ url, steps: ['clear the drafts'] });
    expect([paused.status, site.reports()]).toEqual(['needs_confirmation', []]);
    await does(undefined, { resume: paused.field('resume'), confirm: true }, ['Yes, archive', 'Yes, archive']);
  });

  test('the last of more rows than can be listed is not guessed at', async () => {
    const url = `<ul>${'<li>Row <button onclick="report(1)">Edit</button>'.repeat(400)}</ul>`;
    expect([(await goal({ url, goal: 'click the last Edit' })).status, site.reports()]).toEqual(['needs_decision', []]);
  });

  test('a dialog with several ways on is the caller’s to answer', async () => {
    const url = asks(button('Cancel') + button('This one') + button('All of them'));
    const reply = await goal({ url, steps: ['click the first Archive button', 'accept the dialog'] });
    expect([reply.status, site.reports()]).toEqual(['needs_decision', []]);
  });
});

describe('failures', () => {
  test.concurrent.each([
    ['no_control', () => '<h1>About</h1><a href="#">Home</a>', 'search spoons'],
    ['wrong_page', () => site.page('<h1>Not found</h1>', { status: 404 }), 'click Save'],
    [
      'wrong_page',
      () => `<a href="${site.page('<title>Oops</title><h1>Try later</h1>')}">Billing</a>`,
      'open the Billing page',
    ],
    ['not_ready', () => '<p>Loading…</p>', 'click Save'],
    ['dialog_open', () => `<button onclick="alert('Hi')">Greet</button>`, 'click Greet twice'],
    ['navigation_failed', () => '<p>Start</p>', 'go to http://127.0.0.1:1/'],
  ])('failed: %s is resumed with other steps', async (code, page, step) => {
    const session = `${code} ${step}`;
    const failed = await goal({ url: page(), steps: [step], session });
    expect(failed.status).toBe(`failed: ${code}`);
    const resumed = await goal({
      resume: failed.field('resume'),
      steps: [`go to ${site.url}/flights.html`, 'click Search'],
      expect: 'Results',
    });
    expect(resumed.status).toBe('done');
    await call('browser_close', { session });
  });
});

describe('walls', () => {
  test.concurrent.each([
    ['blocked: sign_in', '<h1>Members only</h1><p>Please log in to view this page.</p><a href="/in">Log in</a>'],
    [
      'blocked: sign_in',
      '<title>Sign in – Accounts</title><h1>Sign in</h1><input aria-label="Email"><button>Next</button>',
    ],
    [
      'blocked: sign_in',
      `<h1>Feed</h1><dialog id="d"><h2>Welcome back</h2><input aria-label="Email"><input type="password" aria-label="Key"><button>Log in</button></dialog><script>d.showModal()</script>`,
    ],
    ['blocked: captcha', '<h1>shop.test</h1><p>Verify you are human by completing the action below.</p>'],
    ['blocked: captcha', '<p>Sorry, we just need to make sure you’re not a robot.</p><a href="#">Help</a>'],
    ['blocked: bot_wall', '<h1>Sorry, you have been blocked</h1><p>You are unable to access this site.</p>'],
    ['failed: no_match', '<h1>How to sign in</h1><p>Use the button at the top.</p><button>Sign in</button>'],
    [
      'failed: no_match',
      '<h1>Glossary</h1><p>Bot wall: a page that sites show on unusual traffic.</p><a href="#">Home</a>',
    ],
    [
      'failed: no_match',
      `<h1>Are you a robot?</h1><p>${'Please verify you are human, the box said. '.repeat(30)}</p><a href="#">Home</a>`,
    ],
  ])('%s %j', async (status, url) => {
    const session = url.slice(0, 60);
    expect((await goal({ url, steps: ['click Orders'], session })).status).toBe(status);
    await call('browser_close', { session });
  });
});
