import { describe, expect, onTestFinished, test } from 'vitest';
import { startProduct } from '../../scripts/lib/product.mjs';
import { useProduct } from '../support/harness.js';
import { click } from '../support/ops.js';
import { makePdf } from '../support/pdf.js';

const SECRET = 'tr0ub4dor_and_more';
const { site, open, observe, act, check, goal } = await useProduct({ env: { JEVMCP_SECRET_TOKEN: SECRET } });

const INVOICE = makePdf([['Invoice 4711', 'Total: 120.50 EUR', 'Thank you for', 'your order'], [], ['Terms apply']]);
const PDF = { 'content-type': 'application/pdf', 'cache-control': 'no-store' };
let served = 0;

function serve(bytes: Buffer, headers: Record<string, string> = {}): string {
  return site.route(`/file-${++served}`, (_, response) => response.writeHead(200, { ...PDF, ...headers }).end(bytes));
}
const attachment = (bytes: Buffer): string => serve(bytes, { 'content-disposition': 'attachment; filename=bill.pdf' });
const shop = (bytes: Buffer): string => `<a href="${attachment(bytes)}">Get the PDF</a> <button>Send</button>`;
const has = async (text: string): Promise<string> => (await check({ type: 'text_contains', text })).text;
const lacks = async (text: string): Promise<string> => (await check({ type: 'text_absent', text })).text;

describe('a PDF on show', () => {
  const url = serve(INVOICE);
  const blob = `<iframe></iframe><script>
    const bytes = Uint8Array.from(atob('${INVOICE.toString('base64')}'), (c) => c.charCodeAt(0));
    document.querySelector('iframe').src = URL.createObjectURL(new Blob([bytes], { type: 'application/pdf' }));
  </script>`;

  test.each([
    ['the tab', url],
    ['a frame of another site', `<iframe src="${url.replace(site.url, site.other)}#toolbar=0"></iframe>`],
    ['an embed', `<embed src="${url}" type="application/pdf">`],
    ['an object far down', `<div style="height:3000px"></div><object data="${url}" width=300 height=300></object>`],
    ['a blob', blob],
  ])('in %s is read, with no second request', async (_, page) => {
    await open(page);
    expect(await lacks('Terms apply')).toMatch(/^FAIL.*"[^"]*Terms apply/s);
    expect(await lacks('Overdue')).toMatch(/^PASS/);
    expect(await has('Thank you for your order')).toMatch(/^PASS/);
    expect((await observe({ read: 'text' })).text).toContain('> Invoice 4711\n> Total: 120.50 EUR');
    expect((await observe({ find: '120.50' })).text).toContain('Total: 120.50 EUR');
    expect(site.requests(new URL(url).pathname)).toHaveLength(page === blob ? 0 : 1);
  });

  test.each(['_self', '_blank'])('that answers a signed-in POST in %s is read, and posted once', async (target) => {
    const action = site.route('/statement', (request, response) =>
      request.method === 'POST' && request.headers.cookie?.includes('user=ada')
        ? response.writeHead(200, PDF).end(INVOICE)
        : response.writeHead(403).end(),
    );
    const url = site.page(`<form method=post action="${action}" target=${target}><button>Show</button></form>`, {
      headers: { 'set-cookie': 'user=ada; HttpOnly' },
    });
    const reply = await goal({
      url,
      steps: ['click Show', 'wait for "Terms apply"', 'read the total'],
      expect: '4711',
    });
    expect(reply.text).toMatch(/status: done.*Total: 120.50 EUR/s);
    expect(site.requests('/statement')).toHaveLength(1);
  });

  test('is read without the page around it by `read the PDF`', async () => {
    const reply = await goal({ url: `<p>Preview</p><embed src="${url}">`, steps: ['read the PDF'] });
    expect(reply.text).toMatch(/status: done.*text: Invoice 4711/s);
    expect(reply.text).not.toContain('Preview |');
  });

  test('is pointed out by the first table', async () => {
    expect((await open(url)).warnings).toContain('a PDF is on show');
    expect((await observe()).text).not.toContain('a PDF is on show');
  });

  test('is read whole when it comes in several blocks', async () => {
    await open(serve(makePdf([['The end']], { padding: 17_000_000 })));
    expect(await has('The end')).toMatch(/^PASS/);
  });

  test('on a host that the domain lists refuse is not fetched', async () => {
    const url = serve(INVOICE);
    const session = 'listed';
    await open(`<embed src="${url.replace(site.url, site.other)}">`, { session, allow_domains: ['127.0.0.1'] });
    expect((await observe({ session, read: 'text' })).text).not.toContain('Invoice');
    expect(site.requests(new URL(url).pathname)).toEqual([]);
  });

  test('has its secrets masked, also across a line break', async () => {
    await open(serve(makePdf([[`Key ${SECRET}`, `Again ${SECRET.slice(0, 9)}`, SECRET.slice(9)]])));
    const { text } = await observe({ read: 'text' });
    expect(text).toMatch(/> Key \{\{.*\n> Again \{\{/);
    expect(text).not.toMatch(/tr0ub|and_more/);
  });
});

test('a PDF in a viewer that does not hand it over is read from the cache', async () => {
  const product = await startProduct({ env: { JEVMCP_CHROME_ARGS: '--disable-features=PdfOopif' } });
  onTestFinished(() => product.close());
  const url = serve(INVOICE, { 'cache-control': 'private' });
  const verify = [
    { type: 'text_contains', text: '4711' },
    { type: 'text_absent', text: 'Overdue' },
  ];
  expect((await product.call('browser_goal', { url, steps: ['read the PDF'], verify })).text).toContain('status: done');
  expect(site.requests(new URL(url).pathname)).toHaveLength(1);
});

describe('a downloaded PDF', () => {
  test('is read, waited for and checked, and the reply names the file', async () => {
    const steps = ['click Get the PDF', 'wait for "Terms apply"', 'read the PDF'];
    const reply = await goal({ url: shop(INVOICE), steps, expect: 'Total: 120.50' });
    expect(reply.text).toMatch(/status: done.*text: Invoice 4711/s);
    expect(reply.text).toContain('in the downloaded "bill.pdf"');
    expect((await observe({ read: 'text' })).text).toContain('> [downloaded "bill.pdf"]\n> Invoice 4711');
    expect((await observe({ find: 'terms' })).text).toContain('Terms apply');
    expect(await lacks('4711')).toMatch(/^FAIL/);
    expect(await has('bill.pdf')).toMatch(/^FAIL/);
  });

  test('that is still on its way after the click is waited for', async () => {
    let finish = (): void => {};
    const url = site.route('/slow-bill', (_, response) => {
      response.writeHead(200, { ...PDF, 'content-disposition': 'attachment; filename=bill.pdf' }).write(INVOICE);
      finish = () => response.end();
    });
    await open(`<a href="${url}">Get the PDF</a>`);
    expect((await act(click('Get the PDF'))).text).toContain('download in progress');
    const verdict = has('4711');
    finish();
    expect(await verdict).toMatch(/^PASS/);
  });

  test('gives a later step a value, and meets a condition', async () => {
    const url = `${shop(INVOICE)} <input aria-label="Amount" onchange="report(this.value)">`;
    const steps = ['click Get the PDF', 'read the total as sum', 'if "Terms apply" shows, set Amount to {{sum}}'];
    expect((await goal({ url, steps: [...steps, 'click Send'] })).text).toContain('status: done');
    expect(site.reports()).toEqual(['120.50 EUR']);
  });

  test('proves nothing for a later run, which can still read it', async () => {
    await open(shop(INVOICE));
    await act(click('Get the PDF'), { op: 'wait_for_text', text: '4711' });
    expect((await goal({ steps: ['wait for "4711" for 1 second'] })).text).not.toMatch(/status: done/);
    const reply = await goal({ steps: ['read the PDF'], expect: '4711' });
    expect(reply.text).toMatch(/status: unconfirmed.*text: Invoice 4711/s);
  });

  test('proves nothing for a later step', async () => {
    const reply = await goal({ url: shop(INVOICE), steps: ['click Get the PDF', 'click Send'], expect: 'Thank you' });
    expect(reply.text).toMatch(/status: unconfirmed/);
    expect((await goal({ steps: ['read the PDF'] })).text).not.toMatch(/status: done/);
  });
});

describe.each([
  ['scanned', makePdf([{ isScan: true }]), /picture in place of text on page 1/],
  ['encrypted', makePdf([['Overdue']], { isLocked: true }), /needs a password/],
  ['broken', Buffer.from('%PDF-1.4\nnothing of the kind'), /is damaged or is no PDF/],
  ['oversized', makePdf([['Overdue']], { padding: 50_000_000 }), /larger than the limit of 50 MB/],
])('a PDF that is %s', (_, bytes, why) => {
  test('fails a check and says why, when it is on show', async () => {
    await open(serve(bytes));
    const verdict = await lacks('Overdue');
    expect(verdict).toMatch(/^FAIL/);
    expect(verdict).toMatch(why);
    expect((await observe({ read: 'text' })).warnings).toMatch(why);
  });

  test('fails a check and says why, when it was downloaded', async () => {
    await open(shop(bytes));
    await act(click('Get the PDF'));
    const verdict = await lacks('Overdue');
    expect(verdict).toMatch(/^FAIL.*"bill.pdf"/s);
    expect(verdict).toMatch(why);
  });
});
