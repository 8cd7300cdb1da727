import { isMisdecoded } from '../../core/decode.js';
import { Failure } from '../../core/failure.js';
import { envFileOf, readEnvFile } from '../settings/settings.js';
import type { VariableName } from '../settings/variables.js';
import { ensurePrivateDir } from './private-dir.js';
import { replaceFile } from './replace-file.js';

/** Sets variables in `<state>/.env`, keeping every other line and the comments. Values hold no quotes. */
export async function saveVariables(stateDir: string, values: [VariableName, string][]): Promise<string> {
  const path = envFileOf(ensurePrivateDir(stateDir));
  let text = readEnvFile(stateDir);
  if (isMisdecoded(text)) {
    throw new Failure('invalid_request', `${path} is not UTF-8 text`, 'Save it as UTF-8, then run this again');
  }
  const newline = text.includes('\r\n') ? '\r\n' : '\n';
  for (const [name, value] of values) {
    const assignment = `${name}=${/^[\w.-]+$/.test(value) ? value : `'${value}'`}`;
    const existing = new RegExp(`^([ \\t]*(?:export[ \\t]+)?)${name}[ \\t]*=.*?([ \\t]+#.*)?$`, 'gim');
    if (existing.test(text)) text = text.replace(existing, (_, lead, comment = '') => lead + assignment + comment);
    else text += (/[^\n]$/.test(text) ? newline : '') + assignment + newline;
  }
  await replaceFile(path, text, { mode: 0o600 });
  return path;
}
