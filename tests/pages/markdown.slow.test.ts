import { expect, onTestFinished, test } from 'vitest';
import { makeScratch, productEnv, removeScratch, runCli } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { makePdf } from '../support/pdf.js';

const SECRET = '*tr0ub_4dor*';
const { site, open, observe, call } = await useProduct({ env: { JEVMCP_SECRET_TOKEN: SECRET } });

function quoted(reply: string): string {
  const lines = reply.split('\n').filter((line) => line.startsWith('>'));
  return lines.map((line) => line.slice(2)).join('\n');
}

async function markdownOf(page: string, input = {}): Promise<string> {
  await open(page);
  return quoted((await observe({ read: 'markdown', ...input })).text).replaceAll(site.url, '');
}

const ARTICLE = `
  <header><a href="/">Home</a></header><nav><a href="/a">Products</a></nav>
  <main><article>
    <header><h1>Tea <a href="#tea">¶</a></h1><p style="display:flex;gap:4px"><span>By</span><span>Ada</span></p></header>
    <nav>On this page</nav>
    <p>Use <b>fresh</b> water,
      <a href="/kettle">a kettle</a> and <code>2 * 3</code> leaves.<br>1. Not a *list* <s>$9</s>$7</p>
    <p hidden>Hidden</p><p style="opacity:0">Clear</p><p style="position:absolute;left:-9999px">Away</p>
    <img src="/cup.png" alt="A cup" width=20 height=20><img src="/line.png" alt="" width=20 height=20>
    <ol start=3><li>Boil<ul><li><input type=checkbox checked> Wait</ul><li>Pour</ol>
    <blockquote><p>Steep.<p>Sip.</blockquote>
    <button>Copy</button><pre><code class="language-js">if (hot) {\n  pour('\`\`\`');\n}</code></pre>
    <table><caption>Times</caption><tr><th>Tea<th>Heat<th>Time
      <tr><td rowspan=2>Green<td>70|80<td>2<tr><td><td>3</table>
    <details><summary>More</summary>Folded</details>
    <tea-note><template shadowrootmode="open"><h2>Note</h2><p><slot></slot></p></template>Slotted</tea-note>
    <iframe srcdoc="<p>Framed"></iframe>
    <form><input name="children" value="typed"><input name="matches"><p>In a form</form>
  </article></main><aside>Advert</aside><footer>Legal</footer>`;

const MARKDOWN = `# Tea

By Ada

Use **fresh** water, [a kettle](/kettle) and \`2 * 3\` leaves.\\
1\\. Not a \\*list\\* <del>$9</del>$7

![A cup](/cup.png)

3. Boil
   - [x] Wait
4. Pour

> Steep.
>
> Sip.

\`\`\`\`js
if (hot) {
  pour('\`\`\`');
}
\`\`\`\`

Times

| Tea | Heat | Time |
| --- | --- | --- |
| Green | 70\\|80 | 2 |
| Green |  | 3 |

More

## Note

Slotted

Framed

In a form`;

test('an article keeps its structure, and loses what is around it or hidden', async () => {
  expect(await markdownOf(ARTICLE)).toBe(MARKDOWN);
});

test('the command line prints the same', async () => {
  const { stdout } = await runCli(['observe', site.page(ARTICLE), '--read', 'markdown']);
  expect(quoted(stdout).replaceAll(site.url, '')).toBe(MARKDOWN);
});

test('the library returns the same lines', async () => {
  const { JevBrowser } = await import(new URL('../../dist/jev-cdp-mcp.js', import.meta.url).href);
  const stateDir = makeScratch();
  const unset = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const browser = new JevBrowser({ env: { ...unset, ...productEnv(stateDir) } });
  onTestFinished(() => browser.close().finally(() => removeScratch(stateDir)));
  await browser.open({ url: site.page(ARTICLE) });
  const { reading } = await browser.observe({ read: 'markdown' });
  expect(reading.lines.join('\n').replaceAll(site.url, '')).toBe(MARKDOWN);
});

test('its pages add up to the whole', async () => {
  await open(ARTICLE);
  const pages: string[] = [];
  for (let offset: string | undefined = '0'; offset; ) {
    const { text } = await observe({ read: 'markdown', text_limit: 130, offset: Number(offset) });
    pages.push(quoted(text));
    offset = /offset=(\d+)/.exec(text)?.[1];
  }
  expect(pages.length).toBeGreaterThan(2);
  expect(pages.join('\n').replaceAll(site.url, '')).toBe(MARKDOWN);
});

test('a page without landmarks loses its link bars, and keeps content that is only named like one', async () => {
  const page = `<div id="navbar"><a href="/a">Home</a> <a href="/b">About</a></div>
    <table><tr><td><h1>Lunch</h1><p>We serve from noon until three, every day of the week.
    <div class="menu"><p>Soup</div></table><div class="footer">Legal</div>`;
  expect(await markdownOf(page)).toBe('# Lunch\n\nWe serve from noon until three, every day of the week.\n\nSoup');
});

test('a selector chooses the content', async () => {
  expect(await markdownOf(ARTICLE, { selector: 'body > nav' })).toBe('[Products](/a)');
  expect((await call('browser_observe', { read: 'markdown', selector: '#none' })).text).toContain('no_match');
});

test('a secret is masked before it is escaped', async () => {
  const markdown = await markdownOf(`<p>Key ${SECRET}<p>*tr0ub_<b>4dor*</b><p><a href="/?k=${SECRET}">Go</a>`);
  expect(markdown).toMatch(/^Key \{\{secret:TOKEN\}\}\n\n\{\{secret:TOKEN\}\}\n\n\[Go\]/);
  expect(markdown).not.toContain('4dor');
});

test('an embedded PDF stands in its place', async () => {
  const url = site.route('/terms', (_, response) =>
    response.writeHead(200, { 'content-type': 'application/pdf' }).end(makePdf([['# 1 Terms']])),
  );
  expect(await markdownOf(`<p>Before</p><embed src="${url}"><p>After`)).toBe('Before\n\n\\# 1 Terms\n\nAfter');
});

test('powers, formulas and prices that a style strikes out keep their sense', async () => {
  const page = `<p>10<sup>3</sup> ml H<sub>2</sub>O, <span style="text-decoration:line-through">$40</span>
    $29<span style="vertical-align:super">99</span>,
    <math><mfrac><mn>1</mn><mrow><mi>a</mi><mo>+</mo><mn>2</mn></mrow></mfrac><msup><mi>v</mi><mn>2</mn></msup></math>`;
  expect(await markdownOf(page)).toBe('10<sup>3</sup> ml H<sub>2</sub>O, ~~$40~~ $29<sup>99</sup>, `1/(a + 2) v^2`');
});

test.each([
  ['<ol start=4><li>a<li value=9>b<li>c</ol>', '4. a\n9. b\n10. c'],
  ['<ol reversed><li>a<li>b<li>c</ol>', '3. a\n2. b\n1. c'],
])('items have the numbers that the page shows: %s', async (page, markdown) => {
  expect(await markdownOf(page)).toBe(markdown);
});
