// The MCP server: lists the tools and answers their calls on stdio.
import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  type CallToolResult,
  type ElicitRequestFormParams,
  ErrorCode,
  ListResourcesRequestSchema,
  ListResourceTemplatesRequestSchema,
  ListToolsRequestSchema,
  McpError,
  ReadResourceRequestSchema,
} from '@modelcontextprotocol/sdk/types.js';
import type { JsonSchemaValidator, jsonSchemaValidator } from '@modelcontextprotocol/sdk/validation/types.js';
import { fromJSONSchema } from 'zod';
import type { App } from '../app/app.js';
import { ListedRows } from '../app/listed-rows.js';
import type { SessionCallOptions } from '../app/sessions.js';
import { Failure, messageOf, toFailure } from '../core/failure.js';
import { quote } from '../core/text.js';
import type { AskPerson } from '../ops/types.js';
import { failureReply, outgoingText, type Reply } from '../report/reply.js';
import { instructions } from './instructions.js';
import { inputSchema } from './json-schema.js';
import { progressOf } from './progress.js';
import { clientFolders } from './roots.js';
import type { Tool } from './tool.js';
import { ASK_GUIDE, askTool } from './tools/ask.js';
import { TOOLS } from './tools/index.js';
import { stdioTransport } from './transport.js';
import { unknownTool } from './unknown-tool.js';

/** The reply's size limit when the settings could not be read. */
const USUAL_REPLY_BYTES = 8_000;

function toResult(reply: Reply, text: string): CallToolResult {
  const images = (reply.images ?? []).map(({ base64, mimeType }) => ({
    type: 'image' as const,
    data: base64,
    mimeType,
  }));
  return {
    content: [{ type: 'text', text }, ...images],
    isError: reply.isError || undefined,
  };
}

/** Some clients accept a form unasked if it requires nothing, or fill in its defaults. So only a ticked box is a yes. */
const CONSENT_FORM = {
  type: 'object',
  properties: { allow: { type: 'boolean', title: 'Allow it', default: false } },
  required: ['allow'],
} satisfies ElicitRequestFormParams['requestedSchema'];

/** Checks the answers to elicitations. Without a validator, the SDK builds an Ajv instance at every start. */
const ZOD_VALIDATOR: jsonSchemaValidator = {
  getValidator<T>(schema: object): JsonSchemaValidator<T> {
    return (input) => {
      const { success, data, error } = fromJSONSchema(schema as Parameters<typeof fromJSONSchema>[0]).safeParse(input);
      return success
        ? { valid: true, data: data as T, errorMessage: undefined }
        : { valid: false, data: undefined, errorMessage: error.message };
    };
  },
};

function askPersonVia(server: Server, signal: AbortSignal): AskPerson | undefined {
  if (!server.getClientCapabilities()?.elicitation?.form) return undefined;
  return async (pending, timeout) => {
    const params = { message: `The browser is about to ${pending}. Allow it?`, requestedSchema: CONSENT_FORM };
    const { action, content } = await server.elicitInput(params, { signal, timeout }).catch((error) => {
      throw new Failure(
        'blocked_by_policy',
        `the client could not ask the user for consent: ${messageOf(error)}`,
        'Ask the user to do it',
      );
    });
    return action === 'accept' && content?.allow === true;
  };
}

function serveAskGuide(server: Server): void {
  const { text, ...listing } = ASK_GUIDE;
  const { uri, mimeType } = listing;
  server.setRequestHandler(ListResourcesRequestSchema, () => ({ resources: [listing] }));
  server.setRequestHandler(ListResourceTemplatesRequestSchema, () => ({ resourceTemplates: [] }));
  server.setRequestHandler(ReadResourceRequestSchema, ({ params }) => {
    if (params.uri === uri) return { contents: [{ uri, mimeType, text }] };
    throw new McpError(ErrorCode.InvalidParams, `There is no resource ${quote(params.uri)}. The only one is ${uri}`);
  });
}

async function answer(
  tools: readonly Tool[],
  app: App | Failure,
  name: string,
  input: unknown,
  options: SessionCallOptions,
): Promise<Reply> {
  try {
    const tool = tools.find((each) => each.name === name);
    if (!tool) throw unknownTool(name, tools);
    if (app instanceof Failure) throw app;
    return await tool.call(app, input, options);
  } catch (error) {
    const report = toFailure(error).report();
    return failureReply(app instanceof Failure ? report : { ...report, cause: app.secrets.redact(report.cause) });
  }
}

/** Serves MCP on stdio. Given a failure in place of the app, such as a bad setting, it answers every call with it. */
export async function serve(app: App | Failure): Promise<void> {
  const hasAskTool = !(app instanceof Failure) && app.settings.askTool;
  const hasModel = !(app instanceof Failure) && app.providers.hasModel;
  const tools = hasAskTool ? [...TOOLS, askTool] : TOOLS;
  const maxBytes = app instanceof Failure ? USUAL_REPLY_BYTES : app.settings.maxReply;
  const server = new Server(
    { name: 'jev-cdp-mcp', version: PACKAGE_VERSION },
    {
      capabilities: { tools: {}, ...(hasAskTool && { resources: {} }) },
      instructions: instructions(hasModel),
      jsonSchemaValidator: ZOD_VALIDATOR,
    },
  );
  server.setRequestHandler(ListToolsRequestSchema, () => ({
    tools: tools.map(({ name, description, withoutModel, input, annotations }) => ({
      name,
      description: !hasModel && withoutModel ? description.replace(...withoutModel) : description,
      inputSchema: inputSchema(input),
      annotations,
    })),
  }));
  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification }) => {
    const progressToken = params._meta?.progressToken;
    const progress = progressOf((update) => {
      if (progressToken === undefined) return;
      sendNotification({ method: 'notifications/progress', params: { progressToken, ...update } }).catch(() => {});
    });
    const options = { signal, askPerson: askPersonVia(server, signal), listed: new ListedRows(), ...progress };
    const reply = await answer(tools, app, params.name, params.arguments, options);
    const text = outgoingText(reply, maxBytes);
    options.listed.noteReply(text);
    return toResult(reply, text);
  });
  if (!(app instanceof Failure)) app.clientFolders = (): Promise<string[]> => clientFolders(server);
  if (hasAskTool) serveAskGuide(server);
  await server.connect(stdioTransport());
}
