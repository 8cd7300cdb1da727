import { accessSync, constants, existsSync, statSync } from 'node:fs';
import { dirname } from 'node:path';
import { Failure } from '../../core/failure.js';
import type { Finding } from '../../report/diagnosis.js';
import { chatEndpoint, jevEndpoint, textEndpoint } from '../settings/provider-endpoints.js';
import { envFileOf, type Settings, VARIABLES } from '../settings/settings.js';
import { examine } from './finding.js';

export const FREE_GOALS = 'goals in free words (steps, macros and every other tool need no key)';

export async function settingFindings(settings: Settings): Promise<Finding[]> {
  return [
    await stateFinding(settings),
    ...unknownVariables(settings),
    guardFinding(settings),
    ...secretFindings(settings),
    await modelFinding(settings),
    await textModelFinding(settings),
  ];
}

function stateFinding({ stateDir }: Settings): Promise<Finding> {
  return examine('state', 'the browser’s profile, macros, screenshots and downloads', () => {
    let nearest = stateDir;
    while (!existsSync(nearest) && nearest !== dirname(nearest)) nearest = dirname(nearest);
    try {
      accessSync(nearest, constants.W_OK);
    } catch {
      throw new Failure('invalid_request', `${nearest} cannot be written to`, 'Set JEVMCP_STATE_DIR to another folder');
    }
    const file = envFileOf(stateDir);
    if (!existsSync(file)) return { found: `${stateDir}, with no .env` };
    const isExposed = process.platform !== 'win32' && [stateDir, file].every((path) => statSync(path).mode & 0o077);
    if (!isExposed) return { found: `${stateDir}, with settings in .env` };
    return { level: 'note', found: `other users can read ${file}`, fix: `chmod 600 "${file}"` };
  });
}

/** A misspelt variable would otherwise be ignored in silence, and it may be a guard. */
function unknownVariables({ variables }: Settings): Finding[] {
  const unknown = Object.keys(variables).filter(
    (name) => /^JEVMCP_(?!SECRET_)/.test(name) && !VARIABLES.some((known) => known.name === name),
  );
  if (!unknown.length) return [];
  const found = `not known, and so ignored: ${unknown.join(', ')}`;
  return [{ topic: 'variables', level: 'note', found, fix: 'Check the spelling against docs/reference.md' }];
}

function guardFinding(settings: Settings): Finding {
  const onOrOff = (isOn: boolean): string => (isOn ? 'on' : 'off');
  const guards = [
    `allow ${settings.allowDomains.join(', ') || 'all domains'}`,
    `deny ${settings.denyDomains.join(', ') || 'none'}`,
    `domain lock ${onOrOff(settings.domainLock ?? settings.mode === 'attach')}`,
    `consent from ${settings.confirm === 'person' ? 'a person' : 'the caller'}`,
    `JavaScript ops ${onOrOff(settings.allowJs)}`,
    `uploads ${settings.allowUploads ? `from ${settings.uploadDirs.join(', ')}` : 'off'}`,
    ...(settings.allowFileUrls ? ['file: addresses allowed'] : []),
    ...(settings.ignoreCertErrors ? ['certificate errors ignored'] : []),
  ];
  return { topic: 'guards', level: 'ok', found: guards.join(' · ') };
}

function secretFindings({ secrets }: Settings): Finding[] {
  return secrets.map(({ name, domains }) =>
    domains.length
      ? { topic: 'secret', level: 'ok', found: `${name}, for ${domains.join(', ')}` }
      : {
          topic: 'secret',
          level: 'note',
          found: `${name} has no domains`,
          blocks: `typing {{secret:${name}}}`,
          fix: `Set JEVMCP_SECRET_${name}_DOMAINS`,
        },
  );
}

function modelFinding({ variables }: Settings): Promise<Finding> {
  return examine('model', FREE_GOALS, () => {
    const chat = chatEndpoint(variables);
    if (chat) {
      const limits = `${chat.contextTokens} tokens of context, ${chat.timeoutMs / 1000} s for a request`;
      const where = `${new URL(chat.url).origin}${keySource(chat.key, variables)}`;
      return { found: `the chat model ${chat.model} at ${where}; ${limits}` };
    }
    const jev = jevEndpoint(variables);
    if (jev)
      return {
        found: `${jev.model} from ${jev.provider} at ${new URL(jev.url).origin}${keySource(jev.key, variables)}`,
      };
    const hasChatModel = variables.TEXT_MODEL_BASE_URL && variables.TEXT_MODEL;
    const fix = hasChatModel
      ? `Set JEV_PROVIDER=chat to let ${variables.TEXT_MODEL} decide, or run \`jev-cdp-mcp setup\` for Jev`
      : 'Run `jev-cdp-mcp setup`, or set TYPESAFE_API_KEY or OPENROUTER_API_KEY. For a chat model of your own, add `--provider chat`';
    const provider = variables.JEV_PROVIDER ? ` at ${variables.JEV_PROVIDER}` : '';
    return { level: 'note', found: `no key for Jev${provider}`, blocks: FREE_GOALS, fix };
  });
}

function textModelFinding({ variables }: Settings): Promise<Finding> {
  return examine('text helper', 'writing text for fields', () => {
    const helper = textEndpoint(variables);
    if (!helper) return { found: 'none; a goal asks its caller for text that it lacks' };
    return { found: `${helper.model} at ${new URL(helper.url).origin}${keySource(helper.key, variables)}` };
  });
}

function keySource(key: string | undefined, variables: Settings['variables']): string {
  const name = VARIABLES.find((known) => key && variables[known.name]?.trim() === key)?.name;
  return name ? `, with ${name} from ${process.env[name] === variables[name] ? 'the environment' : '.env'}` : '';
}
