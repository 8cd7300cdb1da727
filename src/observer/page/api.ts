import { boxOf, clickablePoint, dragState, dropPoint } from './input/actionability.js';
import {
  focusElement,
  holdsValue,
  insertText,
  isChecked,
  keyTarget,
  pickerValue,
  planTyping,
  prepareTyping,
  readBack,
  setPicker,
  startTyping,
} from './input/fields.js';
import { collectHitTarget, isHovered } from './input/hit-target.js';
import {
  chooseNative,
  differsFromBeforeOpening,
  drawnOptions,
  markBeforeOpening,
  nativeOptions,
  showsChoice,
} from './input/options.js';
import { mainFrameId, middle, revealText, scrollBy, scrollerIds } from './input/scrolling.js';
import { beginInput, closeAction, looksBusy, openAction, settle, showsProgress } from './input/settle.js';
import { blankOut, exposure, fetchText, vitals } from './snapshot/diagnostics.js';
import { extract, matchPattern, title } from './snapshot/extract.js';
import { liftPoints } from './snapshot/frames.js';
import { read } from './snapshot/read.js';
import { findControls, hiddenBeside, inspect, search } from './snapshot/search.js';
import { masked } from './snapshot/sensitive.js';
import { nextChange, nextFrame, parsed } from './watch/waiting.js';

/** What the server can call in a frame. Arguments and results are plain JSON. */
export const api = {
  clickablePoint,
  beginInput,
  blankOut,
  boxOf,
  chooseNative,
  closeAction,
  collectHitTarget,
  differsFromBeforeOpening,
  dragState,
  drawnOptions,
  dropPoint,
  exposure,
  extract,
  fetchText,
  findControls,
  focusElement,
  hiddenBeside,
  holdsValue,
  insertText,
  inspect,
  isChecked,
  isHovered,
  keyTarget,
  liftPoints,
  looksBusy,
  mainFrameId,
  middle,
  markBeforeOpening,
  masked,
  matchPattern,
  nativeOptions,
  nextChange,
  nextFrame,
  openAction,
  parsed,
  pickerValue,
  planTyping,
  prepareTyping,
  read,
  readBack,
  revealText,
  scrollBy,
  scrollerIds,
  search,
  setPicker,
  settle,
  showsChoice,
  showsProgress,
  startTyping,
  title,
  vitals,
};

export type PageApi = typeof api;
