import { StdioServerTransport } from '@modelcontextprotocol/sdk/server/stdio.js';
import { ErrorCode, type JSONRPCMessage } from '@modelcontextprotocol/sdk/types.js';
import { describeFailure, Failure } from '../core/failure.js';
import { LIMITS } from '../core/limits.js';
import { plural } from '../core/text.js';
import { limitMessages, type OversizeRequest } from './message-limit.js';

function refusalOf({ id, method, bytes }: OversizeRequest): JSONRPCMessage {
  const failure = new Failure(
    'invalid_request',
    `the call has ${plural(bytes, 'byte')}, and the limit is ${plural(LIMITS.messageBytes, 'byte')}`,
    'Nothing was done. Split it over several calls, or upload the text as a file',
  );
  const text = describeFailure(failure.report());
  return method === 'tools/call'
    ? { jsonrpc: '2.0', id, result: { content: [{ type: 'text', text }], isError: true } }
    : { jsonrpc: '2.0', id, error: { code: ErrorCode.InvalidRequest, message: text } };
}

/** MCP on standard input and output, where a call that is too large is refused and the next one is read. */
export function stdioTransport(): StdioServerTransport {
  const input = limitMessages(LIMITS.messageBytes, (request) => void transport.send(refusalOf(request)));
  const transport = new StdioServerTransport(input, process.stdout, { maxBufferSize: LIMITS.messageBytes });
  process.stdin.on('error', () => input.end()).pipe(input);
  return transport;
}
