// A goal on a live session. It asks nothing at a pause, since a later command can answer.
import type { GoalInput } from '../../app/goals/request.js';
import { DEFAULT_SESSION } from '../../app/sessions.js';
import {
  type GoalResult,
  type GoalStyle,
  goalReply,
  overallStanding,
  resultsOf,
  standingOf,
} from '../../report/goal.js';
import { RowBar } from '../each.js';
import { ExitStatus } from '../exit-status.js';
import { adviceFor, PRINTED_BYTES } from '../run-pauses.js';
import { type LiveCall, toJson } from './host.js';

/** A page's words are left for the reader to quote if a shell would read them as more than text. */
function asArgument(text: string, standIn: string): string {
  if (/^\w[\w.-]*$/.test(text)) return text;
  return /^[^"$`\\!%\p{Cc}\u201c-\u201e]*$/u.test(text) ? `"${text}"` : `<${standIn}>`;
}

/** Says which command answers the pause. */
export function liveAdviceFor(result: GoalResult, session: string): string {
  const named = session === DEFAULT_SESSION ? '' : ` --session ${asArgument(session, 'name')}`;
  const lacksPage = result.status === 'failed' && result.reason === 'no_tab';
  if (lacksPage && !result.resume) return `Open a page first: jev-cdp-mcp open <url>${named}`;
  if (result.status === 'done' || !result.resume) return adviceFor(result);
  const resume = `jev-cdp-mcp run${named} --resume ${result.resume}`;
  switch (result.status) {
    case 'needs_value': {
      const names = result.names.length ? result.names : ['<label>'];
      return `${resume} ${names.map((name) => `--value ${asArgument(`${name}=…`, 'name=text')}`).join(' ')}`;
    }
    case 'needs_confirmation':
      return `If the user wants this: ${resume} --confirm ${asArgument(result.label, 'the exact label')}`;
    case 'needs_decision':
      return `${resume} ${result.options.length ? '--choice <number>, or with ' : ''}--step for each step that remains`;
    case 'blocked':
      return `Show the window with ${resume} --headed, let a person get past it, then resume again`;
    case 'stopped':
      return result.reason === 'no progress' ? `Change the steps: ${resume} --step …` : `To go on: ${resume}`;
    default:
      if (lacksPage) return `Give the address: ${resume} --url …`;
      if (!/resume/i.test(result.next)) return result.next;
      return `${result.next.replace(/\.$/, '')}. The command is ${resume}`;
  }
}

interface LiveGoalStyle extends Pick<GoalStyle, 'viewBytes'> {
  json?: boolean;
  video?: string;
}

/** Runs a goal until it ends or pauses, prints it, and returns the exit status. */
export async function runLiveGoal(
  { app, session, options, print, stderr }: LiveCall,
  input: GoalInput | Record<string, unknown>,
  { json, video: file, viewBytes }: LiveGoalStyle,
): Promise<number> {
  const bar = new RowBar(stderr);
  const { askPerson } = options;
  const call = {
    ...options,
    askPerson:
      askPerson &&
      ((...asked: Parameters<typeof askPerson>): Promise<boolean> => {
        bar.hide();
        return askPerson(...asked);
      }),
    onRows: bar.show,
    onProgress: stderr.isTTY ? (line: string): void => void stderr.write(`  ${line}\n`) : undefined,
    isBrief: !json,
    rows: { isAnyPath: true, replyBytes: json ? Number.POSITIVE_INFINITY : PRINTED_BYTES },
  };
  const outcome = await app.videos
    .film(file, (video) => app.goals.run({ ...input, session }, { ...call, video }))
    .finally(bar.hide);
  // A run that got nowhere has nothing to resume, and a session that holds nothing else ends with this command.
  for (const result of resultsOf(outcome)) {
    if (standingOf(result) === 'notDone' && !result.tab && !result.steps) result.resume = undefined;
  }
  const advise = (result: GoalResult): string => liveAdviceFor(result, session);
  const style = { maxBytes: PRINTED_BYTES, verbose: input.verbose === true, advise, canResume: true, viewBytes };
  print(json ? toJson(outcome) : goalReply(outcome, style).text);
  return ExitStatus[overallStanding(outcome)];
}
