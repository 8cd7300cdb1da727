import type { Check } from '../assertions/schema.js';
import type { FailureReport } from '../core/failure.js';
import type { Macro } from './file/macro.js';
import { parametersOf, secretsOf } from './file/parameters.js';
import { wordsOfStep } from './wording.js';

/** A saved macro, as people and callers are told of it. */
export interface MacroSummary {
  name: string;
  path: string;
  /** Absent for a file of jev-ultrafast-mcp. */
  version?: number;
  goal?: string;
  startUrl?: string;
  /** When it was last written. */
  saved?: string;
  /** Each step in words. */
  steps: string[];
  /** The names that a replay has to be given values for. */
  parameters: string[];
  /** The names of the configured secrets that it types. */
  secrets: string[];
  verify: Check[];
}

export interface RecordedMacro extends MacroSummary {
  /** Where the version that it replaced is kept. */
  previous?: string;
  notes: string[];
}

export interface MacroListing {
  folder: string;
  macros: MacroSummary[];
  /** One for each file that is not a usable macro. */
  broken: FailureReport[];
}

export function summarize(macro: Macro, path: string): MacroSummary {
  return {
    name: macro.name,
    path,
    version: macro.version,
    goal: macro.goal,
    startUrl: macro.start_url,
    saved: macro.updated ?? macro.created,
    steps: macro.steps.map(wordsOfStep),
    parameters: parametersOf(macro).filter((name) => !Object.hasOwn(macro.defaults ?? {}, name)),
    secrets: secretsOf(macro),
    verify: macro.verify ?? [],
  };
}
