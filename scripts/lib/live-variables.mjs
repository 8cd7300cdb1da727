import { importSource } from './source.mjs';

const { loadSettings } = await importSource('app/settings/settings.ts');

const FOR_JEV = /^(JEV_PROVIDER|TYPESAFE_\w+|OPENROUTER_API_KEY|JEVMCP_MODEL_TIMEOUT|\w+_PROXY)$/i;

/** This machine's own variables for Jev, from the environment or the state folder; undefined if they name no way to it. */
export function liveVariables() {
  const all = Object.entries(loadSettings().variables);
  const variables = Object.fromEntries(all.filter(([name]) => FOR_JEV.test(name)));
  const isLocal = /\/\/(localhost|127\.[\d.]+|\[::1\])(?![\w.-])/.test(variables.TYPESAFE_BASE_URL);
  return variables.TYPESAFE_API_KEY || variables.OPENROUTER_API_KEY || isLocal ? variables : undefined;
}
