import type { Check } from '../assertions/schema.js';
import type { FailureReport } from '../core/failure.js';
import type { Macro } from './file/macro.js';
import { requiredParametersOf, secretsOf } from './file/parameters.js';
import { wordsOfStep } from './wording.js';

/** A description of a saved macro, for listings and replies. */
export interface MacroSummary {
  name: string;
  path: string;
  /** Absent for a file of jev-ultrafast-mcp. */
  version?: number;
  goal?: string;
  startUrl?: string;
  /** When the macro was last written. */
  saved?: string;
  /** Each step in words. */
  steps: string[];
  /** The names that a replay has to be given values for. */
  parameters: string[];
  /** The names of the configured secrets that the macro types. */
  secrets: string[];
  verify: Check[];
}

export interface RecordedMacro extends MacroSummary {
  /** The path at which the replaced version of the macro is kept. */
  previous?: string;
  notes: string[];
}

export interface MacroListing {
  folder: string;
  macros: MacroSummary[];
  /** One report for each file that is not a usable macro. */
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
    parameters: requiredParametersOf(macro).filter((name) => !Object.hasOwn(macro.defaults ?? {}, name)),
    secrets: secretsOf(macro),
    verify: macro.verify ?? [],
  };
}
