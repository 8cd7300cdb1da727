// Saved pictures, as ops and checks see them. `app/shots` keeps the files.

/** What a picture is of. With no field, it is of the screen. */
export interface ShotSubject {
  full?: boolean;
  target?: string;
  role?: string;
  within?: string;
  /** It has refs drawn on it, so it is not how the page looks. */
  annotate?: boolean;
}

export interface SavedShot {
  path: string;
  base64: string;
  format: 'png' | 'jpeg';
  subject: ShotSubject;
}

export interface Size {
  width: number;
  height: number;
}

/** In the picture's pixels. */
export interface Region extends Size {
  x: number;
  y: number;
}

export interface Comparison {
  sizes: [before: Size, after: Size];
  /** A pixel that only one of the pictures has counts as changed. */
  changed: number;
  total: number;
  /** Around each cluster of changed pixels, the fullest first. */
  regions: Region[];
  /** A PNG of the later picture, faded, with the changes in red. Absent if there are none. */
  diff?: string;
}

/** Where one call's `looks_like` checks find their pictures, in place of the shots folder. */
export interface Baselines {
  folder: string;
  /** At the end of a run whose other checks hold, a baseline that is missing or differs is saved anew. */
  update?: boolean;
}

export interface Shots {
  /** Saves into the shots folder, and returns the absolute path. */
  save(name: string, base64: string, subject?: ShotSubject): Promise<string>;
  /** From the shots folder, unless `folder` is given. The name may lack its ending. Throws if there is none. */
  read(name: string, folder?: string): Promise<SavedShot>;
  /** Saves a PNG into a folder of baselines, and returns the absolute path. */
  saveBaseline(name: string, base64: string, folder: string): Promise<string>;
  /** Saves a picture that tells of an earlier shot into the shots folder, and returns the absolute path. */
  saveBeside(shot: SavedShot, kind: 'diff' | 'actual', base64: string): Promise<string>;
  compare(before: SavedShot, after: string): Promise<Comparison>;
}
