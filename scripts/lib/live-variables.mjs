import { importSource } from './source.mjs';

const { loadSettings } = await importSource('app/settings/settings.ts');

const FOR_JEV = /^(JEV_PROVIDER|TYPESAFE_\w+|OPENROUTER_API_KEY|JEVMCP_MODEL_TIMEOUT|\w+_PROXY)$/i;
const FOR_CHAT = /^(TEXT_MODEL\w*|(DEEPSEEK|MOONSHOT|KIMI)_API_KEY)$/;

/** This machine's own variables for the decision model, from the environment or the state folder; undefined if they name no way to it. */
export function liveVariables() {
  const all = Object.entries(loadSettings().variables);
  const isChat = all.some(([name, value]) => name === 'JEV_PROVIDER' && value.trim().toLowerCase() === 'chat');
  const variables = Object.fromEntries(all.filter(([name]) => FOR_JEV.test(name) || (isChat && FOR_CHAT.test(name))));
  if (isChat) return variables;
  const isLocal = /\/\/(localhost|127\.[\d.]+|\[::1\])(?![\w.-])/.test(variables.TYPESAFE_BASE_URL);
  return variables.TYPESAFE_API_KEY || variables.OPENROUTER_API_KEY || isLocal ? variables : undefined;
}
