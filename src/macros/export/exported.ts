export const EXPORT_FORMATS = ['test', 'playwright'] as const;

export interface ExportInput {
  /** One of our test files, or a file of Playwright Test. */
  as: (typeof EXPORT_FORMATS)[number];
  /** Where the test starts, in place of the saved address. */
  url?: string;
  /** The texts of the macro's parameters. */
  values?: Readonly<Record<string, string | number | boolean>>;
  /** Words that prove it, in place of the saved checks. */
  expect?: string | readonly string[];
  /** Labels of the controls that one of our tests may press although they need consent. */
  consent_to?: readonly string[];
}

export interface ExportedMacro {
  /** The text of the file. */
  text: string;
  /** What the test needs before it can pass, a line each. */
  notes: string[];
}
