// What a whole-page read asks for, in the page and above it.
import type { ReadKind } from './page-protocol.js';

export interface ExtractRequest {
  /** `values` gives the whole text of each field. */
  kind: ReadKind | 'values';
  selector?: string;
  within?: number;
  /** Rescan even the parts of the page that seem unchanged, as a check must. */
  whole?: boolean;
  /** Words that a wait expects to go. Each virtual list then says whether the page has lately shown them. */
  leaving?: string;
}

/** `within` is a ref. `onlyPdfs` leaves out the page around the PDFs that it shows. */
export type LinesRequest = Omit<ExtractRequest, 'within'> & { within?: string; onlyPdfs?: boolean };
