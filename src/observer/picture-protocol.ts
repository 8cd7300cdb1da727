// What the server and the page's script for pictures say to each other.
import type { Box, ChildFrame } from './page-protocol.js';

/** How the top document fits the screen. Lengths are in CSS pixels. */
export interface Fit {
  /** The width that the page is laid out for. */
  layoutWidth: number;
  /** The width that it takes up, if that is more. */
  pageWidth?: number;
  /** The element that sticks out farthest. */
  culprit?: { selector: string; text: string; width: number; excess: number };
  hasViewportTag: boolean;
}

/** A box in shares of a picture's size, and the ref to write at it. */
export interface Mark {
  box: Box;
  ref: string;
}

export interface Drawing {
  base64: string;
  type: string;
  marks: Mark[];
  /** The size of the refs' letters, as a share of the picture's width. */
  letterSize: number;
  longestSide?: number;
}

/** What is held besides the caret. */
export interface Hold {
  animations: boolean;
  /** Whatever is scrolled meanwhile goes back to where it was. */
  scroll?: boolean;
}

export interface PictureApi {
  /** `animations` is how many were put at their start or end. */
  holdStill(hold: Hold): Promise<{ animations: number; frames: ChildFrame[] }>;
  letGo(): void;
  /** Takes the page's scrollbar away, or gives it back, and leaves its content where it is. */
  hideScrollbar(isHidden: boolean): void;
  measureFit(): Fit;
  /** For each element, the part of its box that its scrollers let show. */
  shownBoxes(ids: number[]): (Box | null)[];
  draw(drawing: Drawing): Promise<{ base64: string }>;
}
