import type { Observation } from '../../observer/observation.js';
import type { Box } from '../../observer/page-protocol.js';
import type { Probabilities } from '../../policy/probabilities.js';
import type { RunResult, TraceEntry } from '../../runner/result.js';

/** JPEG files in base64, with sensitive fields already painted over. */
export type Pictures = readonly string[];

/** The page at one moment, and how it differs from the moment before. */
export type PageSummary = Pick<Observation, 'url' | 'title' | 'dialog' | 'delta'>;

/** What a report knows about one entry of the trace, apart from the entry itself. */
export interface StepDetails {
  /** An index into the report's pictures. */
  picture?: number;
  /** The action's target, in shares of the picture's size. */
  outline?: Box;
  /** The page once the action had settled. */
  after?: PageSummary;
  probabilities: Probabilities[];
  /** Console errors and failed requests that the action caused. */
  problems?: string[];
  /** If the run was resumed just before this entry, the status with which it had stopped. */
  resumedFrom?: string;
}

/** Everything in a report but its pictures. */
export interface ReportModel {
  result: RunResult;
  group?: string;
  startedAt: string;
  entries: (TraceEntry & StepDetails)[];
  /** The page at the end, and Jev's answers that led to no action. */
  ending: StepDetails;
}
