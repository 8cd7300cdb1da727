import { pressAccessibilitySwitch } from './input/accessibility-switch.js';
import { boxOf, clickablePoint, dragState } from './input/actionability.js';
import { editorIdFor } from './input/backing.js';
import { drawsLastLine, offerPaste, pasteOver, readSelection } from './input/clipboard.js';
import { dropFocus, pressBeside, returnFocus } from './input/commit.js';
import { calendarButtonOf, endsOfDate, markBeforePopup, readDatePopup } from './input/date-popup.js';
import { dropPoint, gripOn } from './input/drop-point.js';
import { holdsValue, insertText, isChecked, planTyping, prepareTyping, startTyping } from './input/fields.js';
import { dragTaker, uploadSpotFor, watchDrag } from './input/file-drop.js';
import { focusElement, keyTarget } from './input/focus.js';
import { collectHitTarget, isHovered } from './input/hit-target.js';
import { keepChoice, keepText, readKeptValues } from './input/kept.js';
import { editedCell, editorOfCell, focusCell, isCellSelected, revealCell } from './input/kinds/cell.js';
import { pickerValue, setPicker } from './input/kinds/picker.js';
import { starPoint } from './input/kinds/rating.js';
import { valueLeftFor } from './input/kinds/segments.js';
import { sliderState } from './input/kinds/slider.js';
import { commitField, returnToField } from './input/leave.js';
import { listApi } from './input/lists/index.js';
import { frameIds, mainFrameId, middle, revealText, scrollBy, scrollerIds } from './input/scrolling.js';
import {
  beginInput,
  closeAction,
  isAtRest,
  looksBusy,
  openAction,
  settle,
  showsNewProgress,
  showsProgress,
} from './input/settle.js';
import { expectPress, pointWithin, spotAt } from './input/spot.js';
import { holdBackText, readBack } from './input/typed.js';
import { devError } from './snapshot/dev-error.js';
import { arrival, blankOut, exposure, fetchText, vitals } from './snapshot/diagnostics.js';
import { beginExposureLog, endExposureLog } from './snapshot/exposure-log.js';
import { extract, matchPattern, title } from './snapshot/extract.js';
import { formFeedback, textOutsideEditors } from './snapshot/form-feedback.js';
import { liftPoints } from './snapshot/frames.js';
import { pageBeforePress, questionAnswered } from './snapshot/question.js';
import { read } from './snapshot/read.js';
import { findControls, hiddenBeside, inspect, search } from './snapshot/search.js';
import { masked } from './snapshot/sensitive.js';
import { findTexts } from './snapshot/texts.js';
import { cancelPasskey } from './watch/hook-link.js';
import { nextChange, nextFrame, parsed } from './watch/waiting.js';

/** What the server can call in a frame. Arguments and results are plain JSON. */
export const api = {
  ...listApi,
  arrival,
  clickablePoint,
  beginExposureLog,
  beginInput,
  blankOut,
  boxOf,
  cancelPasskey,
  calendarButtonOf,
  closeAction,
  collectHitTarget,
  commitField,
  devError,
  dragState,
  dragTaker,
  drawsLastLine,
  dropFocus,
  dropPoint,
  endExposureLog,
  endsOfDate,
  expectPress,
  exposure,
  extract,
  fetchText,
  findControls,
  findTexts,
  focusElement,
  formFeedback,
  frameIds,
  gripOn,
  hiddenBeside,
  holdBackText,
  holdsValue,
  insertText,
  inspect,
  isAtRest,
  isChecked,
  isHovered,
  keepChoice,
  keepText,
  keyTarget,
  liftPoints,
  looksBusy,
  mainFrameId,
  markBeforePopup,
  middle,
  masked,
  matchPattern,
  nextChange,
  nextFrame,
  offerPaste,
  openAction,
  pageBeforePress,
  parsed,
  pasteOver,
  pickerValue,
  editedCell,
  editorIdFor,
  editorOfCell,
  focusCell,
  isCellSelected,
  revealCell,
  planTyping,
  pointWithin,
  prepareTyping,
  pressAccessibilitySwitch,
  pressBeside,
  questionAnswered,
  read,
  readBack,
  readDatePopup,
  readKeptValues,
  readSelection,
  returnFocus,
  returnToField,
  revealText,
  scrollBy,
  scrollerIds,
  search,
  setPicker,
  settle,
  showsNewProgress,
  showsProgress,
  sliderState,
  starPoint,
  spotAt,
  startTyping,
  textOutsideEditors,
  title,
  uploadSpotFor,
  valueLeftFor,
  vitals,
  watchDrag,
};

export type PageApi = typeof api;
