/** How long each kind of poll goes on, in milliseconds. The call's deadline ends any of them sooner. */
export const TIMEOUTS = {
  /** For an op's label, on a page that shows no sign of work. */
  opTarget: 1_500,
  /** For a covered or disabled control, while the page shows a spinner. */
  busyControl: 2_000,
  /** For a dropdown's options, once the page has settled without showing any. */
  lateOptions: 1_500,
  /** For what a step needs, on a page at rest. */
  idlePage: 2_000,
  /** As `idlePage`, when a model is asked next. The step looks again if the model finds nothing. */
  beforeModel: 150,
  /** For what a step needs, on a page that is still loading. */
  loadingPage: 10_000,
  /** As `loadingPage`, while what the loading page shows keeps changing, as a progress report does. */
  progressingPage: 30_000,
  /** For a "checking your browser" page, which often lets the visitor through by itself. */
  browserCheck: 5_000,
  /** For a loop's control to come back, as a "Load more" button does after its rows. */
  loopControl: 100,
  /** For the control or the words of a step that may have nothing to do. */
  optionalTarget: 500,
  /** For the checks to hold after the last step. */
  proof: 3_000,
  /** For the answer to a write after the last step, in a run that has no checks. */
  write: 10_000,
  /** For a macro's target, on a page that keeps changing. On a still page, `idlePage` ends the wait. */
  macroTarget: 8_000,
  /** For a macro's target that is often absent, such as a cookie banner's button. */
  optionalMacroTarget: 500,
  /** For the control of a macro's loop, after the first round. Its absence is what ends the loop. */
  macroLoopControl: 250,
  /** For a macro's step to have the effect that was recorded. */
  macroEffect: 3_000,
} as const;
