import { describe, expect, test } from 'vitest';
import { useProduct } from '../support/harness.js';
import { click, toggle, type } from '../support/ops.js';

const { site, open, act, observe } = await useProduct();

describe('the table', () => {
  test('has a header, then a row for each control in page order', async () => {
    const page = await open('/flights.html');
    expect(page.text).toMatch(/^\[obs#\d+\] http:\S+\/flights\.html "Flights" .*reachable=5\/5/m);
    expect(page.rows.map((row) => row.line.replace(/^e\d+ /, ''))).toEqual([
      'lnk Home',
      'inp*⋮ Where from? ▸ ""',
      'cmb Passengers ▸ 1 adult opts{1 adult=1 | 2 adults=2 | 3 adults=3}',
      'chk· Nonstop only',
      'btn Search',
    ]);
    expect(page.text).toMatch(/^text: .*Find a flight/ms);
  });

  test('gives each role its code', async () => {
    const page = await open(`
      <input type="search" aria-label="srch"><input type="radio" aria-label="rad"><input type="number" aria-label="spin">
      <input type="range" aria-label="sld"><input type="file" aria-label="file" accept=".pdf,.txt">
      <textarea aria-label="inp"></textarea><input type="submit" value="btn">
      <button role="switch" aria-checked="false">sw</button><div role="tablist"><div role="tab">tab</div></div>
      <div role="menu"><div role="menuitem">mi</div><div role="menuitemcheckbox">mic</div><div role="menuitemradio">mir</div></div>
      <div role="listbox" aria-label="list" tabindex="0"><div role="option">opt</div></div>
      <div role="tree"><div role="treeitem">tree</div></div>
      <div role="grid"><div role="row"><div role="gridcell" tabindex="0">cell</div></div></div>
      <div onclick="void 0">clk</div>
      <div aria-label="scr" style="height: 40px; overflow: auto"><p style="height: 200px"></p></div>`);
    const codes = 'srch rad spin sld file inp btn sw tab mi mic mir list opt tree cell clk scr'.split(' ');
    expect(page.rows.map((row) => [row.role, row.name])).toEqual(codes.map((code) => [code, code]));
    expect(page.row('file').line).toContain('accept=.pdf,.txt');
  });

  test('flags native and ARIA states', async () => {
    const page = await open(`
      <fieldset disabled><legend><button>In legend</button></legend><button>In fieldset</button></fieldset>
      <div role="button" aria-disabled="true">Locked</div>
      <button aria-haspopup="menu" aria-expanded="false">Actions</button><button aria-expanded="true">Filters</button>
      <button aria-pressed="true">Bold</button><div role="tab" aria-selected="true">Inbox</div>
      <details open><summary>Shipping</summary>Free</details>
      <input aria-label="Postcode" aria-invalid="true" aria-errormessage="why" value="X"><p id="why">Too short</p>
      <input aria-label="Untouched" required><input aria-label="Fixed" readonly>
      <button style="position: absolute; top: 3000px">Far down</button>`);
    expect(Object.fromEntries(page.rows.map((row) => [row.name, row.flags]))).toEqual({
      'In legend': '',
      'In fieldset': '⊗',
      Locked: '⊗',
      Actions: '⋮',
      Filters: '▾',
      Bold: '✓',
      Inbox: '✓',
      Shipping: '▾',
      Postcode: '*!',
      Untouched: '*',
      Fixed: '',
      'Far down': '»',
    });
    expect(page.row('Postcode').line).toContain('Too short');
  });

  test('tells repeated names apart by their row, card or section', async () => {
    const page = await open(`
      <table><tr><td>Ines Costa<td>Lisbon<td><button>Edit</button><tr><td>Tom Reed<td>Leeds<td><button>Edit</button></table>
      <div><div><h3>Starter</h3><div><div><button>Choose</button></div></div></div><div><h3>Team</h3><div><div><button>Choose</button></div></div></div></div>
      <h2>Billing</h2><p><label>City <input></label></p><h2>Shipping</h2><p><label>City <input></label></p>
      <button>Alone</button>`);
    const contexts = ['Ines Costa', 'Tom Reed', 'Starter', 'Team', 'Billing', 'Shipping'];
    expect(page.rows.map((row) => row.context)).toEqual([
      ...contexts.map((c) => expect.stringContaining(c)),
      undefined,
    ]);
  });
});

describe('names', () => {
  test.each([
    [
      'nested spans beside a hidden icon',
      '<button><i aria-hidden="true">add_circle</i><span><span>Ne</span>w</span> <b>list</b></button>',
      'New list',
    ],
    [
      'text for screen readers only',
      '<button><svg width="9" height="9"></svg><span style="position: absolute; width: 1px; height: 1px; overflow: hidden; clip: rect(0 0 0 0)">Close</span></button>',
      'Close',
    ],
    ['blocks, kept apart', '<a href="#"><div>Pro</div><div>€12</div><span hidden>old</span></a>', 'Pro €12'],
    ['an image', '<a href="#"><img alt="Company logo" width="20" height="20"></a>', 'Company logo'],
    ['an SVG title', '<button><svg width="9" height="9"><title>Zoom in</title></svg></button>', 'Zoom in'],
    [
      'several hidden labels',
      '<i id="a" hidden>Start</i><i id="b" hidden>date</i><input aria-labelledby="a b" aria-label="No">',
      'Start date',
    ],
    ['a label around a select', '<label>Size <select><option>Small<option>Large</select></label>', 'Size'],
    ['a placeholder', '<input placeholder="Your town">', 'Your town'],
    ['a title', '<button title="Refresh" style="padding: 9px"></button>', 'Refresh'],
    ['generated content', '<style>button::before { content: "Next page" }</style><button></button>', 'Next page'],
    ['the words before an unlabelled field', '<table><tr><td>Surname</td><td><input></td></tr></table>', /Surname/],
    ['Arabic', '<button dir="rtl">إرسال الطلب</button>', 'إرسال الطلب'],
    ['Japanese split over spans', '<button><span>保</span><span>存</span></button>', '保存'],
    ['Hindi', '<button>खोजें</button>', 'खोजें'],
  ])('come from %s', async (_, html, name) => {
    const { rows } = await open(html);
    expect(rows).toHaveLength(1);
    if (typeof name === 'string') expect(rows[0].name).toBe(name);
    else expect(rows[0].line).toMatch(name);
  });
});

describe('controls without a role', () => {
  test('are found by handler, cursor or tabindex, each once', async () => {
    const page = await open(`
      <div id="a">Property</div><div id="b">Press down</div><div id="c">Pointer up</div><span tabindex="0">Focusable</span>
      <div style="cursor: pointer"><b>Card</b> <i>title</i></div><a id="d">Anchor</a><p>Only words</p>
      <script>
        byId('a').onclick = byId('d').onclick = () => {};
        byId('b').addEventListener('mousedown', () => {});
        byId('c').addEventListener('pointerup', () => {});
      </script>`);
    expect(page.names).toEqual(['Property', 'Press down', 'Pointer up', 'Focusable', 'Card title', 'Anchor']);
  });

  test('do not include a framework’s root, which listens for everything', async () => {
    const page = await open(`<div id="root"><h1>Notes</h1><p>Some words.</p><button>Add</button></div>
      <script>for (const node of [byId('root'), document.body]) node.addEventListener('click', () => {})</script>`);
    expect(page.names).toEqual(['Add']);
  });

  test('appear when a listener is added later', async () => {
    await open(`<button id="load">Load</button><script>
      byId('load').onclick = () => {
        const row = document.body.appendChild(document.createElement('div'));
        row.textContent = 'Invoice 7';
        pressed(row, 'invoice');
      }</script>`);
    await act(click((await act(click('Load'))).ref('Invoice 7')));
    expect(site.reports()).toEqual(['invoice']);
  });

  test('keep the controls inside a clickable row', async () => {
    const page =
      await open(`<table><tr id="row" style="cursor: pointer"><td><input type="checkbox" aria-label="Mark"><td>Rent is due<td><button>Snooze</button></table>
      <script>pressed(byId('row'), (event) => event.target.localName)</script>`);
    expect(page.names).toEqual(expect.arrayContaining(['Mark', 'Snooze']));
    await act(click(page.ref(/Rent is due/)));
    expect(site.reports()).toEqual(['td']);
  });
});

describe('hidden inputs behind styled labels', () => {
  test.each([
    ['display: none'],
    ['visibility: hidden; position: absolute'],
    ['appearance: none; width: 0; height: 0; margin: 0'],
    ['position: absolute; left: -9999px'],
    ['position: absolute; clip: rect(0 0 0 0); pointer-events: none'],
  ])('are listed once and can be set: %s', async (style) => {
    const page =
      await open(`<style>input { ${style} } label { padding: 8px; border: 1px solid; cursor: pointer }</style>
      <form onchange="report(event.target.id)">
        <input type="radio" name="plan" id="month" checked><label for="month">Monthly</label>
        <input type="radio" name="plan" id="year"><label for="year">Yearly</label></form>`);
    expect(page.rows.map((row) => `${row.role}${row.flags} ${row.name}`)).toEqual(['rad✓ Monthly', 'rad· Yearly']);
    await act(toggle(page.ref('Yearly'), true));
    expect(site.reports()).toEqual(['year']);
  });
});

describe('what a person cannot use', () => {
  test('is left out', async () => {
    const page = await open(`
      <button hidden>a</button><button style="visibility: hidden">b</button><input type="hidden" value="c">
      <div style="height: 0; overflow: hidden"><button>d</button> collapsed words</div><div inert><button>e</button></div>
      <details><summary>More</summary><button>f</button> folded words</details><dialog><button>g</button></dialog>
      <div popover><button>h</button></div><div style="content-visibility: hidden"><button>i</button></div>
      <iframe hidden srcdoc="<button>j</button>"></iframe>
      <div style="visibility: hidden"><button style="visibility: visible">Shown</button></div>
      <div style="display: contents"><button>Unboxed</button></div>
      <div style="height: 0; overflow: hidden"><button style="position: fixed; right: 0; top: 0">Escaped</button></div>`);
    expect(page.names).toEqual(['More', 'Shown', 'Unboxed', 'Escaped']);
    expect(page.text).not.toMatch(/collapsed words|folded words/);
  });

  test('includes all behind a native modal dialog, which is announced', async () => {
    const page =
      await open(`<button>Behind</button><dialog id="d" aria-label="Rename file"><button>Keep name</button></dialog>
      <script>byId('d').showModal()</script>`);
    expect(page.rows.filter((row) => !row.flags.includes('⊘')).map((row) => row.name)).toEqual(['Keep name']);
    expect(page.warnings).toContain('Rename file');
  });

  test('includes a frame under an overlay of the top page', async () => {
    const inner = site.page('<button>Framed</button>', { origin: site.other });
    const page = await open(`<iframe src="${inner}"></iframe>
      <div style="position: fixed; inset: 0; background: #0008"><button style="margin: 400px">Agree</button></div>`);
    expect(page.rows.filter((row) => !row.flags.includes('⊘')).map((row) => row.name)).toEqual(['Agree']);
  });

  test('does not include what shows through a click-through layer, or a popover’s page', async () => {
    await open(`<button popovertarget="p">Help</button><div id="p" popover><a href="#">Guide</a></div>
      <svg style="position: fixed; inset: 0; width: 100%; height: 100%; pointer-events: none"></svg>`);
    await act(click('Help'));
    const page = await observe();
    expect(page.names).toEqual(['Help', 'Guide']);
    expect(page.text).not.toContain('⊘');
  });
});

describe('shadow roots and frames', () => {
  test('slotted controls are listed once, in drawn order, and unslotted ones not at all', async () => {
    const page =
      await open(`<div><template shadowrootmode="open"><slot name="first"></slot><button>Inner</button><slot name="last"></slot>
      <slot name="empty"><button>Fallback</button></slot></template>
      <button slot="last">Last</button><button slot="first">First</button><button>Unslotted</button></div>`);
    expect(page.names).toEqual(['First', 'Inner', 'Last', 'Fallback']);
  });

  test('a declarative closed root inside another is usable', async () => {
    const page =
      await open(`<pay-box><template shadowrootmode="closed"><p>Balance 40</p><pay-field><template shadowrootmode="closed">
      <input aria-label="Amount" oninput="report(this.value)"></template></pay-field></template></pay-box>`);
    expect(page.text).toContain('Balance 40');
    await act(type(page.ref('Amount'), '7'));
    expect(site.reports()).toEqual(['7']);
  });

  test('a closed root attached after load is seen in the delta', async () => {
    await open(`<button id="go">Chat</button><div id="host"></div><script>byId('go').onclick = () => {
      const root = byId('host').attachShadow({ mode: 'closed' });
      root.innerHTML = '<button>Start chat</button>';
      pressed(root.firstChild, 'started');
    }</script>`);
    await act(click((await act(click('Chat'))).ref('Start chat')));
    expect(site.reports()).toEqual(['started']);
  });

  test.each([
    [
      'a sibling subdomain',
      (html) => `<iframe src="${site.page(html, { origin: site.at('pay.shop.test') })}"></iframe>`,
    ],
    ['a sandbox', (html) => `<iframe sandbox="allow-scripts" src="${site.page(html)}"></iframe>`],
    ['srcdoc', (html) => `<iframe srcdoc="<script src=/page.js></script>${html}"></iframe>`],
    [
      'a shadow root',
      (html) =>
        `<div><template shadowrootmode="open"><iframe src="${site.page(html, { origin: site.other })}"></iframe></template></div>`,
    ],
    [
      'document.write',
      (html) =>
        `<iframe></iframe><script>frames[0].document.write(${JSON.stringify(`<script src=/page.js></script>${html}`).replaceAll('</', '<\\/')}); frames[0].document.close()</script>`,
    ],
  ])('a frame from %s shows its text and role-less controls', async (_, frame) => {
    const inner = `<p>Card ending 42</p><div id=use>Use this card</div><script>pressed(byId('use'), 'used')</script>`;
    const html = `<button>Before</button><p style="margin: 90px"></p>${frame(inner)}<button>After</button>`;
    const page = await open(site.page(html, { origin: site.at('www.shop.test') }));
    expect(page.names).toEqual(['Before', 'Use this card', 'After']);
    expect(page.text).toContain('Card ending 42');
    await act(click(page.ref('Use this card')));
    expect(site.reports()).toEqual(['used']);
  });

  test('a frameset is read through', async () => {
    const [menu, main] = [site.page('<a href="#">Contents</a>'), site.page('<button>Print</button>')];
    const page = await open(
      `<!doctype html><frameset cols="30%,*"><frame src="${menu}"><frame src="${main}"></frameset>`,
    );
    expect(page.names).toEqual(['Contents', 'Print']);
  });
});

describe('unusual pages', () => {
  test('elements named like DOM properties do not confuse the reader', async () => {
    const names = [
      'children',
      'parentElement',
      'parentNode',
      'tagName',
      'localName',
      'matches',
      'contains',
      'id',
      'firstChild',
      'shadowRoot',
    ];
    const page = await open(`<form onsubmit="report('sent'); return false">
      ${names.map((name) => `<input name="${name}" aria-label="${name}">`).join('')}<button>Send</button></form>
      <img name="body"><img name="activeElement">`);
    expect(page.names).toEqual([...names, 'Send']);
    await act(type('children', '2'), click('Send'));
    expect(site.reports()).toEqual(['sent']);
  });

  test('a page that forbids scripts is read and operated', async () => {
    const headers = { 'content-security-policy': "sandbox allow-forms; default-src 'none'" };
    await open(
      site.page('<form action="/report"><input name="value" aria-label="Code"><button>Go</button></form>', { headers }),
    );
    await act(type('Code', 'A1'), click('Go'));
    expect(site.reports()).toEqual(['A1']);
  });

  test('a page that replaces timers, promises and events is operated', async () => {
    await open(`<input aria-label="Day" type="date" onchange="report(this.value)"><button onclick="report('ok')">Go</button><script>
      window.setTimeout = window.Promise = window.MutationObserver = window.Event = window.WeakMap = undefined;
      Object.prototype.toJSON = () => 'junk'; Object.prototype.extra = 1; Array.prototype.push = () => 0;
      Document.prototype.elementFromPoint = () => null;</script>`);
    await act(type('Day', '2030-01-02'), click('Go'));
    expect(site.reports()).toEqual(['2030-01-02', 'ok']);
  });

  test('a hidden password’s echo is masked in a frame that kept its first window', async () => {
    const inner = site.page('<input type="password" hidden value="tiger7-abcd"><p>Echo tiger7-abcd here</p>');
    await open(`<button onclick="const frame = document.createElement('iframe'); frame.src = '${inner}';
      document.body.append(frame); frame.contentWindow.isUsed = true">Go</button>`);
    expect((await act(click('Go'))).text).toContain('Echo ••• here');
  });

  test('looking and acting leave no mark in the DOM', async () => {
    await open(`<input aria-label="Name"><button id="b">Done</button><script>
      let marks = 0;
      addEventListener('DOMContentLoaded', () => new MutationObserver((list) => (marks += list.length))
        .observe(document, { subtree: true, childList: true, attributes: true }));
      pressed(byId('b'), () => marks)</script>`);
    await observe({ find: 'Name' });
    await act(type('Name', 'x'), click('Done'));
    expect(site.reports()).toEqual(['0']);
  });

  test('a very deep tree is read', async () => {
    const page = await open(`<body><script>let node = document.body;
      for (let n = 0; n < 1000; n++) node = node.appendChild(document.createElement('div'));
      node.innerHTML = '<button>Deep</button>'</script>`);
    expect(page.names).toEqual(['Deep']);
  });

  test.each([
    ['application/json', '{"stock": "eleven"}'],
    ['text/plain', 'stock: eleven'],
    ['image/svg+xml', '<svg xmlns="http://www.w3.org/2000/svg"><text y="20">eleven</text></svg>'],
  ])('a %s document shows its text', async (contentType, body) => {
    const url = site.route('/document', (_, response) =>
      response.writeHead(200, { 'content-type': contentType }).end(body),
    );
    expect((await open(url)).text).toContain('eleven');
  });

  test('SVG shapes and image-map areas are controls', async () => {
    const page = await open(`<svg width="200" height="60"><a href="#n" id="n"><text y="20">North</text></a>
      <circle id="s" role="button" aria-label="South" cx="120" cy="30" r="20"/></svg>
      <img usemap="#m" width="100" height="100" alt="Map" src="data:image/svg+xml,<svg xmlns='http://www.w3.org/2000/svg'/>">
      <map name="m"><area id="e" shape="rect" coords="70,0,100,30" href="#e" alt="East"></map>
      <script>for (const id of 'nse') pressed(byId(id), id)</script>`);
    await act(...['North', 'South', 'East'].map((name) => click(page.ref(name))));
    expect(site.reports()).toEqual(['n', 's', 'e']);
  });
});
