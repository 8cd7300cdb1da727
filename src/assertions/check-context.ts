import type { Session } from '../browser/session.js';
import type { Deadline } from '../core/deadline.js';
import type { Download } from '../observer/observation.js';
import type { Host } from '../ops/host.js';
import type { Baselines } from '../ops/pictures/shots.js';
import type { CheckResult } from './schema.js';

/** What a check looks at. */
export interface CheckContext {
  session: Session;
  host: Host;
  deadline: Deadline;
  /** The downloads from before the run that is being checked. */
  earlierDownloads?: readonly Download[];
  /** When the run that is being checked began, by `performance.now()`. */
  runStart?: number;
  /** The call's last input went well, so a message that came and went with it is proof. */
  trustsBrief?: boolean;
  baselines?: Baselines;
}

export type CheckFinding = Omit<CheckResult, 'type'>;
