import { aim, boxOf, dragState, dropPoint } from './aim.js';
import {
  chooseNative,
  differsFromBeforeOpening,
  drawnOptions,
  markBeforeOpening,
  nativeOptions,
  showsChoice,
} from './choices.js';
import { blankOut, exposure, vitals } from './diagnostics.js';
import { extract, matchPattern, title } from './extract.js';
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
} from './fields.js';
import { liftPoints } from './frames.js';
import { read } from './read.js';
import { mainFrameId, middle, revealText, scrollBy, scrollerIds } from './scrolling.js';
import { findControls, hiddenBeside, inspect, search } from './search.js';
import { masked } from './sensitive.js';
import { beginAction, endAction, looksBusy, settle, showsProgress } from './settle.js';
import { collectTrap, isHovered } from './trap.js';
import { nextChange, nextFrame, parsed } from './waiting.js';

/** What the server can call in a frame. Arguments and results are plain JSON. */
export const api = {
  aim,
  beginAction,
  blankOut,
  boxOf,
  chooseNative,
  collectTrap,
  differsFromBeforeOpening,
  dragState,
  drawnOptions,
  dropPoint,
  endAction,
  exposure,
  extract,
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
