/** Bounds on input, set well above real use. Anything past one is refused before work starts. */
export const LIMITS = {
  /** Bytes of one call over MCP. */
  messageBytes: 16_000_000,
  /** Ops in one call. */
  opsPerCall: 200,
  /** Checks in one call. */
  checksPerCall: 100,
  /** Characters of a text to type or look for. */
  typedCharacters: 200_000,
  /** Characters typed key by key. */
  keyByKeyCharacters: 2_000,
  /** Characters of a label. */
  labelCharacters: 1_000,
  /** Characters of an address or a path. */
  urlCharacters: 32_000,
  /** Files in one upload. */
  filesPerUpload: 100,
  /** Characters of a pattern. */
  patternCharacters: 1_000,
  /** Milliseconds that a regular expression may run. */
  regexMs: 1_000,
  /** Milliseconds that a page’s script may run without a break. */
  scriptMs: 15_000,
  /** Milliseconds of one wait. */
  waitMs: 120_000,
  /** Characters that `text_limit` may ask for. */
  textLimit: 1_000_000,
  /** Steps in a goal. */
  stepsPerGoal: 200,
  /** Characters of a step or a goal. */
  stepCharacters: 20_000,
  /** Values in a goal. */
  valuesPerGoal: 200,
  /** Rounds of a loop. */
  rounds: 50,
  /** Rows that `max_rows` may ask for. */
  collectedRows: 100_000,
  /** Bytes of the name of an `output` file. */
  exportNameBytes: 200,
  /** Rows of a file for `each`. */
  eachRows: 10_000,
  /** Bytes of a file for `each`. */
  eachBytes: 20_000_000,
  /** Bytes that a workbook for `each` unpacks to. */
  eachUnpackedBytes: 20_000_000,
  /** Bytes of a storage file. */
  storageBytes: 30_000_000,
  /** Characters of one origin’s IndexedDB that are saved. */
  savedDatabaseCharacters: 5_000_000,
  /** Groups in a goal. */
  groups: 16,
  /** Milliseconds of a goal’s `timeout_ms`. */
  goalMs: 3_600_000,
  /** Paused runs kept; the oldest goes first. */
  pausedRuns: 100,
  /** Sessions in a server. */
  sessions: 32,
  /** Mocks in a session. */
  mocks: 200,
  /** Characters of a mock’s body. */
  mockCharacters: 2_000_000,
  /** Tabs in a session. */
  tabsPerSession: 64,
  /** Levels of arrays and objects in a call’s arguments. */
  nesting: 64,
  /** Controls that a check counts by their row or section. */
  countedByRow: 10_000,
  /** Levels of nested frames that are read. */
  frameDepth: 8,
  /** Bytes of a PDF that is read. */
  pdfBytes: 50_000_000,
  /** Pages of a PDF that is read. */
  pdfPages: 2_000,
  /** Milliseconds that a PDF may take to load, and again to parse. */
  pdfMs: 60_000,
  /** Bytes of traces kept; the oldest go first. */
  traceFolderBytes: 200_000_000,
  /** Bytes of a test file. */
  testFileBytes: 1_000_000,
  /** Steps in a macro. */
  macroSteps: 2_000,
  /** Bytes of a macro’s file. */
  macroBytes: 4_000_000,
  /** Bytes of a macro’s name. */
  macroNameBytes: 200,
} as const;
