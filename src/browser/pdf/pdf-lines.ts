// A PDF's text as the driver offers it. The library's types reach this file, so it names nothing of CDP.
import type { Gap } from '../../observer/gaps.js';

export interface PdfLines {
  lines: string[];
  gaps: Gap[];
}

export interface DownloadedPdf extends PdfLines {
  name: string;
}
