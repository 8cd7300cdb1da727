// How a hint names another call: as an MCP tool, or as the command that does the same.

type Tool = 'open' | 'observe' | 'act' | 'tabs';

let namesCommands = false;

/** For a process whose every reply goes to a shell. */
export function nameCommandsInHints(): void {
  namesCommands = true;
}

/** An argument with its value, if one is given: `read="text"`, or `--read text`. */
export function argumentHint(name: string, value?: string | number): string {
  if (namesCommands) return `--${name.replaceAll('_', '-')}${value === undefined ? '' : ` ${value}`}`;
  return value === undefined ? name : `${name}=${JSON.stringify(value)}`;
}

/** A call with at most one argument: `browser_observe with read="text"`, or `observe --read text` in backticks. */
export function callHint(tool: Tool, name?: string, value?: string): string {
  const words = [tool, ...(name ? [argumentHint(name, value)] : [])];
  return namesCommands ? `\`${words.join(' ')}\`` : `browser_${words.join(' with ')}`;
}
