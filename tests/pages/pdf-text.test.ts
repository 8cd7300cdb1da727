// The built worker, on PDFs whose text a careless reader would take for complete.
import { once } from 'node:events';
import { Worker } from 'node:worker_threads';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { printedLines } from '../../src/app/pdf/printed-lines.js';
import { maskedLines, type PdfText } from '../../src/browser/pdf/pdf-text.js';
import { makePdf } from '../support/pdf.js';

async function parse(bytes: Buffer): Promise<PdfText> {
  const workerData = { base64: [bytes.toString('base64')] };
  const worker = new Worker(new URL('../../dist/pdf-worker.js', import.meta.url), { workerData, execArgv: [] });
  const [text] = await once(worker, 'message');
  await worker.terminate();
  return text;
}

test('pages keep their lines and filled fields, and a blank page raises no doubt', async () => {
  const pdf = makePdf([['Grüße (a\\b)', 'Total 3'], [], { lines: ['Name'], fields: ['Ada Lovelace'] }]);
  expect(await parse(pdf)).toEqual({ pages: [['Grüße (a\\b)', 'Total 3'], [], ['Name', 'Ada Lovelace']] });
});

const at = (x: number, y: number, text: string, size = 10): string => `BT /F ${size} Tf ${x} ${y} Td (${text}) Tj ET `;
const column = (x: number, lines: string[]): string => lines.map((line, row) => at(x, 700 - row * 14, line)).join('');
const PROSE = ['The first column of the text runs', 'on and on, until it comes to its', 'end.'];

test.each([
  ['a table drawn by columns', column(40, ['Net', 'Total']) + column(300, ['100', '120']), ['Net 100', 'Total 120']],
  ['a value drawn before its label', at(300, 700, '120') + at(40, 700, 'Total'), ['Total 120']],
  ['two columns of running text', column(40, PROSE) + column(300, PROSE), [...PROSE, ...PROSE]],
  ['a raised digit', at(40, 700, '12') + at(51.2, 704, '1', 6), ['12^1']],
  ['words drawn twice as bold', at(40, 700, 'Total 450') + at(40.3, 700, 'Total 450'), ['Total 450']],
])('lines are as printed: %s', async (_, content, lines) => {
  expect((await parse(makePdf([{ content }]))).pages).toEqual([lines]);
});

/** Pieces from left to right, as PDF.js gives those of a page that Chrome printed. A space or a tab is a gap. */
test.each([
  [['4711', ' ', 'מספר חשבונית:'], 'מספר חשבונית: 4711'],
  [['(', 'תל אביב', ')', ' ', 'Acme Ltd', ' ', 'לקוח:'], 'לקוח: Acme Ltd (תל אביב)'],
  [['₪', ' ', '-1,250.50', ' ', 'יתרה:'], 'יתרה: -1,250.50 ₪'],
  [['מע"מ 17% כלול'], 'מע"מ 17% כלול'],
  [['20.00', '\t', '2', '\t', 'A4', '\t', 'נייר לבן'], 'נייר לבן A4 2 20.00'],
  [['١٢٥٠', ' ', 'رة:', 'ﻮ', 'ﺗ', 'ﺎ', 'ﻓ', ' ', 'م', 'ﻼ', 'ﺳ'], 'سلام فاتورة: ١٢٥٠'],
  [['The greeting is', ' ', 'טוב', ' ', 'בוקר', ', as ever.'], 'The greeting is בוקר טוב, as ever.'],
])('right-to-left text is in reading order: %j', (texts, line) => {
  let x = 0;
  const pieces = texts.map((str) => {
    const width = str === '\t' ? 50 : str.length * 5;
    x += width;
    const dir = /[\p{sc=Hebrew}\p{sc=Arabic}](?<!\p{Nd})/u.test(str) ? 'rtl' : 'ltr';
    return { str, dir, width, transform: [10, 0, 0, 10, x - width, 700], hasEOL: false };
  });
  expect(printedLines(pieces)).toEqual([line]);
});

const JAPANESE =
  '/Subtype/Type0/BaseFont/HeiseiMin-W3/Encoding/90ms-RKSJ-H/DescendantFonts[<</Subtype/CIDFontType0/BaseFont/HeiseiMin-W3/CIDSystemInfo<</Registry(Adobe)/Ordering(Japan1)/Supplement 2>>/FontDescriptor<</FontName/HeiseiMin-W3/Flags 6>>>>]';

test.each([
  ['a scanned page among others', makePdf([['Cover'], { isScan: true }]), /picture in place of text on page 2/],
  ['a scan with a stamp', makePdf([{ isScan: true, lines: ['Scanned 1/1'] }]), /picture in place of text on page 1/],
  ['letters drawn as outlines', makePdf([{ content: '9 9 m 20 20 l 9 20 l f '.repeat(9) }]), /picture in place/],
  ['a part that is missing', makePdf([{ content: 'BT /F 9 Tf 9 9 Td (Seen) Tj ET /Gone Do' }]), /damaged on page 1/],
  ['a font without its character map', makePdf([['\x82\xa0']], { font: JAPANESE }), /character map/],
  ['too many pages', makePdf(Array(2001).fill([])), /limit of 2,000 pages/],
  ['an empty file', Buffer.alloc(0), /damaged or is no PDF/],
  ['a sign-in page saved under its name', Buffer.from('<h1>Sign in</h1>'), /damaged or is no PDF/],
])('%s is a doubt', async (_, bytes, doubt) => {
  expect((await parse(bytes)).doubt).toMatch(doubt);
});

test('a secret is masked wherever a line breaks in it', () => {
  const secret = 'horse battery9';
  const secrets = { isEmpty: false, redact: (text: string) => text.replaceAll(secret, '•••') };
  const text = `Your key is ${secret} today`;
  fc.assert(
    fc.property(fc.nat(text.length), (at) => {
      expect(maskedLines([[text.slice(0, at)], [text.slice(at)]], secrets).join('\n')).toContain('•••');
    }),
    { seed: 1 },
  );
});
