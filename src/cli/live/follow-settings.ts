// Keeps a live session from serving a command under any settings but that command's own.
import { loadSettings, readEnvFile, type Settings } from '../../app/settings/settings.js';
import { VARIABLES } from '../../app/settings/variables.js';
import { Failure } from '../../core/failure.js';
import { quote } from '../../core/text.js';
import type { Invocation } from './protocol.js';
import { buildId } from './record.js';

/** Each command brings its own value of these. The state folder is the same, since the session was found in it. */
const PER_COMMAND = ['JEVMCP_UPLOAD_DIRS', 'JEVMCP_MAX_REPLY', 'JEVMCP_LIVE_IDLE', 'JEVMCP_STATE_DIR'];
/** Beside the listed variables: secrets, and what decides where requests go and whom they trust. */
const ALSO_BINDING = /^JEVMCP_SECRET_|^(?:https?|all|no)_proxy$|^NODE_(?:TLS_REJECT_UNAUTHORIZED|EXTRA_CA_CERTS)$/i;

/** A relative path counts as the place that it names. */
function bindingValues({ variables, chrome, profileDir, attachProfileDir }: Settings): Map<string, string | undefined> {
  const listed = new Set<string>(VARIABLES.map(({ name }) => name));
  const binding = Object.entries(variables).filter(
    ([name]) => (listed.has(name) || ALSO_BINDING.test(name)) && !PER_COMMAND.includes(name),
  );
  return new Map<string, string | undefined>(binding)
    .set('JEVMCP_CHROME', chrome)
    .set('JEVMCP_PROFILE_DIR', profileDir)
    .set('JEVMCP_ATTACH_PROFILE_DIR', attachProfileDir);
}

/** The names of the variables that a running session cannot change, and that differ. */
export function differingVariables(held: Settings, wanted: Settings): string[] {
  const [ours, theirs] = [bindingValues(held), bindingValues(wanted)];
  return [...new Set([...ours.keys(), ...theirs.keys()])].filter((name) => ours.get(name) !== theirs.get(name)).sort();
}

/**
 * Returns a function that puts a command's settings into `held`, or throws if it cannot. Call that from the command's
 * working folder.
 */
export function settingsFollower(held: Settings, session: string): (invocation: Invocation) => void {
  const heldBuild = buildId();
  let followed: string | undefined;
  const refuse = (cause: string, remedy: string): never => {
    throw new Failure(
      'invalid_request',
      `session ${quote(session)} was started ${cause}, so nothing was done`,
      `${remedy}, use another --session, or close this one and open it again`,
    );
  };
  return ({ cwd, env, build }) => {
    if (build !== heldBuild) refuse('by another build of this program', 'Run that build');
    // Reading the settings is a large part of a quick command, and they follow from just these.
    const sources = JSON.stringify([cwd, env, readEnvFile(held.stateDir)]);
    if (sources === followed) return;
    const wanted = loadSettings(env);
    // Only names are given, since a value may be a key.
    const names = differingVariables(held, wanted);
    if (names.length) refuse(`with other settings (${names.join(', ')})`, 'Run the command with the same settings');
    const { uploadDirs, maxReply, liveIdleMs } = wanted;
    Object.assign(held, { uploadDirs, maxReply, liveIdleMs });
    // `--video` looks for ffmpeg on it. Windows spells the name in either way.
    process.env.PATH = env.PATH ?? env.Path ?? '';
    followed = sources;
  };
}
