import type { z } from 'zod';
import type { App } from '../app/app.js';
import { parseRequest, type RequestOf } from '../app/requests.js';
import type { SessionCallOptions } from '../app/sessions.js';
import type { Reply } from '../report/reply.js';

/** Some clients wait only while progress messages keep coming, and a step or a wait can take long without any. */
const HEARTBEAT_MS = 5_000;

/** MCP's hints. What is left out defaults to destructive, open-world and not read-only. */
export interface Annotations {
  readOnlyHint?: boolean;
  destructiveHint?: boolean;
  idempotentHint?: boolean;
  openWorldHint?: boolean;
}

interface Definition {
  name: string;
  description: string;
  /** The words of the description that promise a model, and what stands for them when none is set up. */
  withoutModel?: [promise: string, instead: string];
  annotations: Annotations;
  /** The arguments of a right call, which a refusal shows. */
  example: object;
}

export interface Tool extends Definition {
  input: z.ZodRawShape;
  call(app: App, input: unknown, options: SessionCallOptions): Promise<Reply>;
}

/** One definition feeds the tool's validation, its advertised schema and the reference. */
export function defineTool<Shape extends z.ZodRawShape>(
  definition: Definition & {
    input: Shape;
    run(app: App, request: RequestOf<Shape>, options: SessionCallOptions): Promise<Reply>;
  },
): Tool {
  const { run, ...tool } = definition;
  return {
    ...tool,
    async call(app, input, options): Promise<Reply> {
      const request = parseRequest(tool.input, input, tool.name, tool.example);
      const heartbeat = setInterval(() => options.onProgress?.('still working'), HEARTBEAT_MS);
      try {
        return await run(app, request, options);
      } finally {
        clearInterval(heartbeat);
      }
    },
  };
}
