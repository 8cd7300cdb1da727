// The text of the PDFs that a session shows or has downloaded. Each is parsed once, when its text is first wanted.

import { Deadline } from '../../core/deadline.js';
import { LIMITS } from '../../core/limits.js';
import type { Download } from '../../observer/observation.js';
import type { FrameDocument } from '../frames/frame-document.js';
import type { Session } from '../session.js';
import type { Tab } from '../tab.js';
import type { DownloadedPdf, PdfLines } from './pdf-lines.js';
import { maskedLines, type PdfText, unread } from './pdf-text.js';
import { shownBytes } from './shown-bytes.js';

/** Reads wait this long from the start of the work, so that a slow PDF does not hold up every look at its page. */
const PATIENCE_MS = 20_000;
const ARRIVAL_POLL_MS = 200;
const NO_PARSER = 'cannot be read by the extension';

const readings = new WeakMap<FrameDocument | Download, { text: Promise<PdfText>; patience: Deadline }>();

/** The call keeps some of its time for the reply. */
function limitOf(patience: Deadline, call: Deadline): Deadline {
  return call.within(Math.min(patience.remainingMs, call.remainingMs * 0.8));
}

async function readOnce(
  key: FrameDocument | Download,
  read: () => Promise<PdfText>,
  deadline: Deadline,
): Promise<PdfText> {
  const reading = readings.get(key) ?? { text: read(), patience: new Deadline(PATIENCE_MS) };
  readings.set(key, reading);
  return (await limitOf(reading.patience, deadline).allow(reading.text)) ?? unread('is still being read (try again)');
}

function linesOf({ pages, doubt }: PdfText, tab: Tab, name?: string): PdfLines {
  return { lines: maskedLines(pages, tab.options.secrets), gaps: doubt ? [{ kind: 'pdf', doubt, name }] : [] };
}

export async function readShownPdf(session: Session, document: FrameDocument, deadline: Deadline): Promise<PdfLines> {
  const tab = session.requireTab();
  const read = async (): Promise<PdfText> => {
    const { parsePdf } = session;
    if (!parsePdf) return unread(NO_PARSER);
    const bytes = await shownBytes(tab, document, new Deadline(LIMITS.pdfMs));
    return 'doubt' in bytes ? unread(bytes.doubt) : parsePdf(bytes);
  };
  return linesOf(await readOnce(document, read, deadline), tab);
}

const announced = new WeakSet<FrameDocument>();

/** A table shows nothing of a PDF, so the first one says how to read it. */
export function announcePdf(session: Session): void {
  const frames = session.current?.frames.all() ?? [];
  // The viewer has a frame of that type inside it.
  const shown = frames.filter(
    ({ mimeType, parent }) => mimeType === 'application/pdf' && !parent?.url.startsWith('chrome-'),
  );
  const news = shown.flatMap(({ document }) => (document && !announced.has(document) ? document : []));
  for (const document of news) announced.add(document);
  if (news.length) session.notify({ kind: 'note', text: 'a PDF is on show; read=text, find and checks see its text' });
}

const arrivals = new WeakMap<Download, Deadline>();

/** An action gives up on a slow download, but whoever wants its text waits longer. */
async function letArrive(tab: Tab, download: Download, deadline: Deadline): Promise<void> {
  const patience = arrivals.get(download) ?? new Deadline(PATIENCE_MS);
  arrivals.set(download, patience);
  const limit = limitOf(patience, deadline);
  // The download may belong to another tab, whose activity this one does not hear.
  while (download.state === 'in progress' && !limit.isOver) await tab.activity.next(limit.within(ARRIVAL_POLL_MS));
}

async function textOfDownload(session: Session, download: Download, deadline: Deadline): Promise<PdfText> {
  await letArrive(session.requireTab(), download, deadline);
  const { state, path } = download;
  const { parsePdf } = session;
  if (state !== 'completed') return unread(state === 'cancelled' ? 'did not arrive' : 'has not arrived yet');
  if (!parsePdf) return unread(NO_PARSER);
  if (!path) return unread('is in a folder that the browser did not name');
  return readOnce(download, () => parsePdf({ path }), deadline);
}

/** The PDFs among `downloads`. */
export function readDownloadedPdfs(
  session: Session,
  downloads: readonly Download[],
  deadline: Deadline,
): Promise<DownloadedPdf[]> {
  const tab = session.requireTab();
  const pdfs = downloads.filter(({ name }) => /\.pdf$/i.test(name));
  return Promise.all(
    pdfs.map(async (pdf) => ({
      name: pdf.name,
      ...linesOf(await textOfDownload(session, pdf, deadline), tab, pdf.name),
    })),
  );
}
