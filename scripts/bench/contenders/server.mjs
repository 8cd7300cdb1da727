// What the contenders that are MCP servers share.
import { readFileSync } from 'node:fs';

const KIB_PER_MIB = 1024;

/** Adds `say(tool, input)`, which gives the reply's text, throws if it is an error, and counts its bytes. */
export function metered(client) {
  let bytes = 0;
  return {
    ...client,
    bytesReturned: () => bytes,
    async say(tool, input) {
      const { text, isError } = await client.call(tool, input);
      if (isError)
        throw new Error(
          `${tool} failed:\n${text.length > 2000 ? `${text.slice(0, 1000)}\n…\n${text.slice(-1000)}` : text}`,
        );
      bytes += Buffer.byteLength(text);
      return text;
    },
  };
}

export async function toolListBytes(client) {
  const tools = [];
  let cursor;
  do {
    const page = await client.request('tools/list', cursor ? { cursor } : {});
    tools.push(...page.tools);
    cursor = page.nextCursor;
  } while (cursor);
  return Buffer.byteLength(JSON.stringify(tools));
}

/** The most that these processes have held in memory, added up. Only Linux keeps that figure. */
export function peakMebibytes(...pids) {
  if (process.platform !== 'linux') return undefined;
  const peakOf = (pid) => Number(readFileSync(`/proc/${pid}/status`, 'utf8').match(/VmHWM:\s+(\d+)/)[1]);
  return pids.reduce((sum, pid) => sum + peakOf(pid), 0) / KIB_PER_MIB;
}

/** The ref, in the first group of `pattern`, on the `nth` line of a reply that matches. */
export function refIn(text, pattern, nth = 0) {
  const ref = [...text.matchAll(new RegExp(pattern, 'gm'))][nth]?.[1];
  if (!ref) throw new Error(`Nothing matches ${pattern} in:\n${text.slice(0, 2000)}`);
  return ref;
}
