// The tools that a page offers through WebMCP, as a table lists them.
import type { Observation } from './observation.js';

/** What each of the observer's replies says of tools. `possible` says only that the browser has WebMCP. */
export interface ToolSign {
  toolSign?: 'offered' | 'possible';
}

/** A tool in short. Its words are the page's. */
export interface PageTool {
  name: string;
  description: string;
  parameters: { name: string; type?: string; options?: string[]; isRequired: boolean }[];
  hasMoreParameters: boolean;
  isReadOnly: boolean;
}

/** A read for the caller. No model is shown the tools. */
export interface ObservationWithTools extends Observation {
  tools?: PageTool[];
  /** They differ from those that the caller was last shown. */
  toolsChanged?: boolean;
}
