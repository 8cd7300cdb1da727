import { chooseNative, isRedrawnSince, nativeOptions, touchNative } from '../options.js';
import { differsFromBeforeOpening, hasActedOn, markBeforeOpening } from './before-choice.js';
import { holdBackSubmit } from './chip-entry.js';
import { drawnOptions } from './drawn-options.js';
import { openList, pressOutside, scrollList } from './popup.js';
import { echoesOf, showsChoice } from './shown-choice.js';

/** The part of the observer's API that the `select` op calls. */
export const listApi = {
  chooseNative,
  differsFromBeforeOpening,
  drawnOptions,
  echoesOf,
  hasActedOn,
  holdBackSubmit,
  markBeforeOpening,
  isRedrawnSince,
  nativeOptions,
  openList,
  pressOutside,
  scrollList,
  showsChoice,
  touchNative,
};
