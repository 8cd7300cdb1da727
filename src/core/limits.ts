/** Bounds on input, set well above real use. Anything past one is refused before work starts. */
export const LIMITS = {
  opsPerCall: 200,
  checksPerCall: 100,
  typedCharacters: 200_000,
  keyByKeyCharacters: 2_000,
  labelCharacters: 1_000,
  urlCharacters: 32_000,
  filesPerUpload: 100,
  patternCharacters: 1_000,
  regexMs: 1_000,
  waitMs: 120_000,
  textLimit: 1_000_000,
  sessions: 32,
  tabsPerSession: 64,
  frameDepth: 8,
} as const;
