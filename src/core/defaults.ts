/** What holds where no setting or argument says otherwise. The extension has no settings, and always uses these. */
export const DEFAULTS = {
  rows: 250,
  textCharacters: 6_000,
  replyBytes: 8_000,
  settleSeconds: 4,
  maxSteps: 20,
  maxRounds: 12,
  /** Rows that one `collect` step takes. */
  maxRows: 10_000,
  /** Rounds of a loop in a saved macro. A list may be longer at the replay than it was at the recording. */
  maxReplayRounds: 50,
} as const;
