// What `read` steps take from a PDF that was just downloaded, or that is on show.
import type { DownloadedPdf } from '../../browser/pdf/pdf-lines.js';
import { inlineValues } from '../../observer/inline-values.js';
import type { FoundText } from '../../observer/scope.js';
import type { StepContext } from '../step-context.js';

const PDF =
  /^(?:(?:text|contents?) of (?:the )?)?(?:whole |entire )?(?:(?:downloaded )?pdf(?: file| document| text)?|downloaded (?:file|document))$/i;
/** These may as well be the label of something on the page. */
const MAYBE_PDF = /^(?:whole |entire )?(?:document|download|file)$/i;

/** Undefined if `words` name no PDF. Empty if they name one that is not there, or that has no text. */
export async function pdfLines(
  { driver, deadline }: StepContext,
  words: string,
  downloaded: readonly DownloadedPdf[],
): Promise<string[] | undefined> {
  const named = downloaded.find(({ name }) => name.toLowerCase() === words.toLowerCase());
  if (named) return named.lines;
  if (!PDF.test(words) && !MAYBE_PDF.test(words)) return undefined;
  if (downloaded.length) return downloaded.flatMap(({ lines }) => lines);
  const shown = await driver.text(deadline, { kind: 'text', onlyPdfs: true });
  return shown.length || PDF.test(words) ? shown : undefined;
}

/** The values that the lines of those PDFs give after `label`. */
export async function valuesInPdfs({ driver, deadline }: StepContext, label: string): Promise<FoundText[]> {
  const shown = await driver.text(deadline, { kind: 'text', onlyPdfs: true });
  const downloaded = await driver.downloadedPdfs('proving', deadline);
  const lines = [...shown, ...downloaded.flatMap((pdf) => pdf.lines)];
  return lines.flatMap((line) => inlineValues(line, label));
}
