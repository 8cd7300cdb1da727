// The entry of dist/live-client.cjs, which the command tries before it loads the whole program.
import { toFailure } from '../../core/failure.js';
import { printFailure } from '../failure-output.js';
import { connectTo, relay } from './client.js';
import { readRecord, recordPathOf } from './record.js';

/** A guess, since only the program knows which flags take a value. The holder declines a command that is not its own. */
function sessionIn(args: readonly string[]): string | undefined {
  const at = args.findLastIndex((arg) => /^--session(?:=|$)/.test(arg));
  if (at >= 0) return (args[at] === '--session' ? args[at + 1] : args[at]?.slice('--session='.length))?.trim();
  const isOneOff = args[0] === 'observe' || (args[0] === 'run' && !args.some((arg) => arg.startsWith('--resume')));
  return isOneOff ? undefined : 'default';
}

/** Runs the command in its session's holder, if one is running. False means that nothing was done. */
export async function runInHolder(args: readonly string[]): Promise<boolean> {
  const session = sessionIn(args);
  const record = session && readRecord(recordPathOf(session));
  if (!record) return false;
  try {
    const socket = await connectTo(record);
    process.exitCode = socket && (await relay(socket, args));
  } catch (error) {
    process.exitCode = printFailure(toFailure(error).report(), args.includes('--json'));
  }
  return process.exitCode !== undefined;
}
