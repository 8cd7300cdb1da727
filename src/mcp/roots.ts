import { fileURLToPath } from 'node:url';
import type { Server } from '@modelcontextprotocol/sdk/server/index.js';

const ANSWER_MS = 3_000;

/** The folders that the client has open. Without an answer there are none, and an upload from them asks for consent. */
export async function clientFolders(server: Server): Promise<string[]> {
  if (!server.getClientCapabilities()?.roots) return [];
  try {
    const { roots } = await server.listRoots(undefined, { timeout: ANSWER_MS });
    return roots.map(({ uri }) => fileURLToPath(uri));
  } catch {
    return [];
  }
}
