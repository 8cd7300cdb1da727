// A PDF's text through PDF.js, with a doubt wherever a person would see words that the text lacks.
import './polyfills.js';
import { getDocumentProxy, getResolvedPDFJS } from 'unpdf';
import { BROKEN, ENCRYPTED, type PdfText, unread } from '../../browser/pdf/pdf-text.js';
import { LIMITS } from '../../core/limits.js';
import { plural } from '../../core/text.js';
import { printedLines } from './printed-lines.js';

type Pdf = Awaited<ReturnType<typeof getDocumentProxy>>;
type Page = Awaited<ReturnType<Pdf['getPage']>>;

/** A scan may carry a stamp or a page number as text, but no more than this. */
const STAMP_CHARACTERS = 200;
/** Less than a page scanned at 75 dots an inch, and more than a logo. */
const SCAN_PIXELS = 500_000;
/** A blank page may have a background and a border. One with more shapes may have letters drawn as outlines. */
const SHAPES_ON_BLANK_PAGE = 4;
/** What glyphs come out as when their font does not say which letters they are. */
const NO_LETTER = /[^\P{Cc}\s]|[\p{Co}\ufffd]/gu;
/** Bullets and ticks from a symbol font are no letters either, so a few are usual. */
const MOST_NO_LETTERS = 0.1;

/** PDF.js leaves out what it cannot read, or an image past `maxImageSize`, and says so only in a warning. */
const LOST_CONTENT =
  /ignoring (?:errors during|XObject|sub-stream)|Invalid stream|loadFont - .*failed|Font .* is not available/i;
const LARGE_IMAGE = /Image exceeded maximum allowed size/;

/** The warnings about the page at hand. */
const warnings: string[] = [];

export function noteWarning(warning: string): void {
  warnings.push(warning);
}

/** The text that was filled into a form or typed onto the page. It is kept apart from the page's own. */
async function filledLines(page: Page): Promise<string[]> {
  return (await page.getAnnotations()).flatMap((each): string[] => {
    if (each.hidden || each.password) return [];
    if (each.subtype === 'FreeText') return each.contentsObj?.str.split(/[\r\n]+/) ?? [];
    if (each.fieldType !== 'Tx' && each.fieldType !== 'Ch') return [];
    const options: { exportValue: string; displayValue: string }[] = each.options ?? [];
    const shown = (value: string): string => options.find((one) => one.exportValue === value)?.displayValue ?? value;
    return [each.fieldValue ?? []].flat().map(shown);
  });
}

async function linesOf(page: Page): Promise<string[]> {
  const { items } = await page.getTextContent();
  const printed = printedLines(items.filter((item) => 'str' in item));
  return [...printed, ...(await filledLines(page))].filter((line) => line.trim());
}

/** Whether a page that has little or no text draws something that may be words. */
async function isPicture(page: Page, hasText: boolean): Promise<boolean> {
  const { OPS } = await getResolvedPDFJS();
  const { fnArray, argsArray } = await page.getOperatorList();
  if (warnings.some((warning) => LARGE_IMAGE.test(warning))) return true;
  const images = [OPS.paintImageXObject, OPS.paintImageMaskXObject, OPS.paintInlineImageXObject];
  const sizes = fnArray.flatMap((op, index) => {
    const [image, width = image?.width, height = image?.height] = images.includes(op) ? argsArray[index] : [];
    return image ? [width * height] : [];
  });
  // Some scanners cut a page into strips.
  if (hasText) return sizes.reduce((sum, size) => sum + size, 0) >= SCAN_PIXELS;
  const shapes = fnArray.filter((op) => op === OPS.constructPath).length;
  return sizes.length > 0 || shapes > SHAPES_ON_BLANK_PAGE;
}

async function doubtOfPage(page: Page, lines: string[]): Promise<string | undefined> {
  const text = lines.join('');
  const where = `on page ${page.pageNumber}`;
  if ((text.match(NO_LETTER)?.length ?? 0) > text.length * MOST_NO_LETTERS)
    return `has a font ${where} that does not say which letters it draws (take a screenshot)`;
  if (text.length < STAMP_CHARACTERS && (await isPicture(page, text !== '')))
    return `has a picture in place of text ${where}, as a scan has (take a screenshot)`;
  return warnings.some((warning) => LOST_CONTENT.test(warning)) ? `is damaged ${where}` : undefined;
}

async function readPages(pdf: Pdf): Promise<PdfText> {
  const pages: string[][] = [];
  let doubt: string | undefined;
  for (let number = 1; number <= pdf.numPages; number++) {
    warnings.length = 0;
    try {
      const page = await pdf.getPage(number);
      const lines = await linesOf(page);
      pages.push(lines);
      doubt ??= await doubtOfPage(page, lines);
      page.cleanup();
    } catch {
      doubt ??= `is damaged on page ${number}`;
    }
  }
  return { pages, doubt };
}

export async function extractText(bytes: Uint8Array): Promise<PdfText> {
  let lacksCharacterMap = false;
  /** PDF.js asks for files that we do not ship. It silently drops the text of a font whose character map is missing. */
  class NoFiles {
    fetch({ kind }: { kind: string }): Promise<never> {
      lacksCharacterMap ||= kind === 'cMapUrl';
      return Promise.reject(new Error('not shipped'));
    }
  }
  let pdf: Pdf;
  try {
    pdf = await getDocumentProxy(new Uint8Array(bytes), { BinaryDataFactory: NoFiles, maxImageSize: SCAN_PIXELS });
  } catch (error) {
    return unread(error instanceof Error && error.name === 'PasswordException' ? ENCRYPTED : BROKEN);
  }
  try {
    if (pdf.numPages > LIMITS.pdfPages) return unread(`has more than the limit of ${plural(LIMITS.pdfPages, 'page')}`);
    const { pages, doubt } = await readPages(pdf);
    const { info } = await pdf.getMetadata();
    if (lacksCharacterMap)
      return { pages, doubt: 'uses an East Asian font that it has no character map for (take a screenshot)' };
    if (Reflect.get(info, 'IsXFAPresent') && !Reflect.get(info, 'IsAcroFormPresent'))
      return { pages, doubt: 'is an XFA form, whose content is not read' };
    return { pages, doubt };
  } finally {
    await pdf.destroy();
  }
}
