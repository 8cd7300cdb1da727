import type { PdfParser } from '../browser/pdf/pdf-text.js';
import type { ReadLimits } from '../browser/query/snapshot.js';
import type { Seed } from '../browser/storage/context.js';
import type { StorageState } from '../browser/storage/state.js';
import type { Deadline } from '../core/deadline.js';
import type { ConsentRules } from '../safety/consent.js';
import type { Secrets } from '../safety/secrets.js';
import type { Shots } from './pictures/shots.js';

export interface Upload {
  /** Absolute, with links resolved. */
  path: string;
  isFolder: boolean;
  /** A file that lies in an upload folder and is not hidden. Any other file needs consent. */
  isUsual: boolean;
}

/** Saved sign-ins. Each is given by a name in the storage folder, or by a file in an upload folder. */
export interface StorageFiles {
  read(given: string, isAnyPath?: boolean): Promise<Seed>;
  /** The absolute path to save to. Throws if it is not allowed, or holds another kind of file. */
  placeFor(given: string): Promise<string>;
  write(path: string, state: StorageState): Promise<void>;
}

/** The files that ops touch. The extension has none. */
export interface Files {
  storage: StorageFiles;
  resolveUploads(paths: readonly string[]): Promise<Upload[]>;
  shots: Shots;
  /** Saves into the traces folder, where old files make room. Returns the absolute path. */
  saveReport(name: string, text: string): Promise<string>;
}

export interface LighthouseRequest {
  url: string;
  categories: string[];
  isMobile: boolean;
}

/** What the dispatcher is handed by whoever runs it. */
export interface Host extends ReadLimits {
  secrets: Secrets;
  consent: ConsentRules;
  /** Whose word counts as consent. */
  confirm: 'caller' | 'person';
  allowJs: boolean;
  allowUploads: boolean;
  /** Whether the browser is a person's own. */
  isAttached?(): boolean;
  files?: Files;
  parsePdf?: PdfParser;
  /** Gives the report as JSON text. */
  lighthouse?(request: LighthouseRequest, deadline: Deadline): Promise<string>;
}
