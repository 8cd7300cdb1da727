import { quote } from '../../core/text.js';
import { fold } from '../../observer/matcher.js';
import type { Match } from '../../observer/model.js';
import { matchReadings } from '../resolve-target.js';
import type { Step } from '../step.js';
import type { Turn } from '../step-context.js';
import { doClear } from './clear.js';
import { Filling } from './fill.js';
import { Pursuit } from './free-goal.js';
import { Loop } from './loop.js';
import { doOp, doReady, listOnPage } from './op.js';
import { doOpen } from './open.js';
import { doRead } from './read.js';
import { doSearch, revealSearch } from './search.js';
import { doChoose, doSet, lookForChoice, lookForField } from './set.js';
import { doSubmit } from './submit.js';

/** Does one step to its end, through any pauses. */
export async function perform(turn: Turn): Promise<void> {
  const { step, run } = turn;
  run.ledger.emit({ kind: 'step_start', step });
  const label = labelThatIncludes(turn);
  if (label) turn.alreadyDone(`it is part of the label ${quote(label)}`);
  else if (await turn.attempt(() => isSentence(turn))) await new Pursuit(turn).run();
  else await dispatch(turn, step);
  run.ledger.emit({ kind: 'step_end', step });
}

/** "click Review and submit" reads as two steps until the first turns out to have pressed "Review and submit". */
function labelThatIncludes({ step, run }: Turn): string | undefined {
  const name = step.tail ? run.ledger.lastDone?.result.element?.name : undefined;
  return name && [' and ', ' & ', ', '].some((joint) => fold(name).endsWith(joint + fold(step.text)))
    ? name
    : undefined;
}

/** Whether the page turns a step into one for Jev to work out. */
async function isSentence(turn: Turn): Promise<boolean> {
  const { step } = turn;
  // Searching a page that has no search box, such as a flight form, takes more than one field.
  if (step.kind === 'search') return !(await revealSearch(turn)) && turn.decider !== undefined;
  if (!step.loose || turn.loop?.alike.has(step)) return false;
  const look = async (): Promise<Match> => {
    if (step.kind === 'set') return (await lookForField(turn, step)).match;
    if (step.kind === 'choose') return lookForChoice(turn, step);
    const target = step.kind === 'op' || step.kind === 'open_page' ? step.target : undefined;
    const [listed] = (step.kind === 'op' && (await listOnPage(turn, step))) || [];
    return (await matchReadings(turn, listed?.readings ?? [...(target?.longer ?? []), ...(target?.readings ?? [])]))
      .match;
  };
  const isNamed = async (): Promise<true | undefined> => (await look()).kind !== 'none' || undefined;
  return !((await isNamed()) ?? (await turn.lookAgain(turn.patienceMs, isNamed)));
}

function dispatch(turn: Turn, step: Step): Promise<void> {
  switch (step.kind) {
    case 'op':
      return doOp(turn, step);
    case 'ready':
      return turn.attempt(() => doReady(turn, step));
    case 'set':
      return turn.attempt(() => doSet(turn, step));
    case 'choose':
      return turn.attempt(() => doChoose(turn, step));
    case 'submit':
      return turn.attempt(() => doSubmit(turn));
    case 'search':
      return turn.attempt(() => doSearch(turn, step));
    case 'read':
      return turn.attempt(() => doRead(turn, step));
    case 'open_page':
    case 'open_result':
      return turn.attempt(() => doOpen(turn, step));
    case 'fill':
      return new Filling(turn).run();
    case 'clear':
      return doClear(turn, step, perform);
    case 'loop':
      return new Loop(turn, step).run(perform);
    case 'goal':
      return new Pursuit(turn).run();
  }
}
