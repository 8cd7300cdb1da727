// Writes small PDFs, so that tests state what a PDF holds in place of keeping binary files.
import { deflateSync } from 'node:zlib';

export interface PdfPage {
  lines?: string[];
  /** A picture that fills the page, as a scanner makes it. */
  isScan?: boolean;
  /** The values of filled text fields. */
  fields?: string[];
  /** Operators in place of those that draw `lines`. */
  content?: string;
}

export interface PdfOptions {
  font?: string;
  /** No password opens it. */
  isLocked?: boolean;
  /** Bytes of a stream that nothing draws. */
  padding?: number;
}

const HELVETICA = '/Subtype/Type1/BaseFont/Helvetica/Encoding/WinAnsiEncoding';
const literal = (text: string): string => `(${text.replace(/[\\()]/g, '\\$&')})`;
const stream = (keys: string, data: string): string => `<<${keys}/Length ${data.length}>>stream\n${data}\nendstream`;

export function makePdf(
  pages: (PdfPage | string[])[],
  { font = HELVETICA, isLocked, padding }: PdfOptions = {},
): Buffer {
  const objects = ['', '', `<</Type/Font${font}>>`];
  const add = (object: string): string => `${objects.push(object)} 0 R`;
  const allFields: string[] = [];
  if (padding) add(stream('', 'x'.repeat(padding)));
  const kids = pages.map((page) => {
    const { lines = [], isScan, fields = [], content }: PdfPage = Array.isArray(page) ? { lines: page } : page;
    const pixels = '/Subtype/Image/Width 800/Height 1000/ColorSpace/DeviceGray/BitsPerComponent 8/Filter/FlateDecode';
    const scan = isScan && add(stream(pixels, deflateSync(Buffer.alloc(800_000, 200)).toString('latin1')));
    const text = `BT /F 10 Tf 14 TL 40 750 Td ${lines.map((line) => `${literal(line)} Tj T*`).join(' ')} ET`;
    const contents = add(stream('', content ?? `${scan ? 'q 612 0 0 792 0 0 cm /I Do Q ' : ''}${text}`));
    const widgets = fields.map((value, at) =>
      add(
        `<</Subtype/Widget/FT/Tx/T(f${at})/V${literal(value)}/DA(/F 10 Tf)/Rect[40 ${at * 30} 300 ${at * 30 + 20}]>>`,
      ),
    );
    allFields.push(...widgets);
    const resources = `/Font<</F 3 0 R>>${scan ? `/XObject<</I ${scan}>>` : ''}`;
    return add(
      `<</Type/Page/Parent 2 0 R/MediaBox[0 0 612 792]/Resources<<${resources}>>/Contents ${contents}/Annots[${widgets.join(' ')}]>>`,
    );
  });
  objects[0] = `<</Type/Catalog/Pages 2 0 R${allFields.length ? `/AcroForm<</Fields[${allFields.join(' ')}]>>` : ''}>>`;
  objects[1] = `<</Type/Pages/Kids[${kids.join(' ')}]/Count ${kids.length}>>`;
  const key = `<${'ab'.repeat(32)}>`;
  const lock = isLocked ? `/Encrypt ${add(`<</Filter/Standard/V 1/R 2/P -4/O${key}/U${key}>>`)}/ID[${key}${key}]` : '';
  let file = '%PDF-1.4\n';
  let table = `xref\n0 ${objects.length + 1}\n0000000000 65535 f \n`;
  for (const [index, object] of objects.entries()) {
    table += `${String(file.length).padStart(10, '0')} 00000 n \n`;
    file += `${index + 1} 0 obj\n${object}\nendobj\n`;
  }
  const trailer = `trailer<</Size ${objects.length + 1}/Root 1 0 R${lock}>>\nstartxref\n${file.length}\n%%EOF\n`;
  return Buffer.from(file + table + trailer, 'latin1');
}
