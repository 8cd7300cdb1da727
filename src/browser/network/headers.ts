import type { Protocol } from 'devtools-protocol';

/** `name` is in lower case. */
export function headerOf({ headers }: Pick<Protocol.Network.Request, 'headers'>, name: string): string | undefined {
  return Object.entries(headers).find(([each]) => each.toLowerCase() === name)?.[1];
}
