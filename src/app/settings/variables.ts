import { DEFAULTS } from '../../core/defaults.js';

export interface VariableDefinition {
  name: string;
  /** What holds when it is unset, in words. */
  default: string;
  summary: string;
}

function variable<const Name extends string>(
  name: Name,
  fallback: string,
  summary: string,
): VariableDefinition & { name: Name } {
  return { name, default: fallback, summary };
}

/** Every variable that configures the program, in the order of the reference. */
export const VARIABLES = [
  variable('JEVMCP_CHROME', 'found', 'The browser to launch, as a path or a command: Chrome, Chromium, Edge or Brave'),
  variable(
    'JEVMCP_MODE',
    '`launch`',
    '`launch` a browser, or `attach` to a running one. Unset, either of the two addresses below implies `attach`',
  ),
  variable(
    'JEVMCP_CDP_URL',
    'none',
    'The http(s) or ws(s) address to attach to. Without it, `DevToolsActivePort` is read',
  ),
  variable('JEVMCP_ATTACH_PROFILE_DIR', 'the usual folders', 'The user data folder whose `DevToolsActivePort` is read'),
  variable('JEVMCP_CDP_HEADERS', 'none', 'Headers for `JEVMCP_CDP_URL`: a JSON object, or `Name: value` lines'),
  variable(
    'JEVMCP_WEBDRIVER_URL',
    'none',
    'A Selenium Grid or ChromeDriver, from which each worker of `test` gets a browser',
  ),
  variable('JEVMCP_HEADLESS', '1', '0 shows the launched browser’s windows'),
  variable('JEVMCP_FOREGROUND', '0', '1 brings the tab in use to the front'),
  variable('JEVMCP_WINDOW', '`1280x860`', 'The size of a tab’s window'),
  variable('JEVMCP_KEEP_BROWSER', '0', '1 leaves the launched browser running for the next start'),
  variable('JEVMCP_IDLE_CLOSE', '60', 'Seconds after which a launched browser with no tabs closes. 0 is never'),
  variable('JEVMCP_LIVE_IDLE', '1800', 'Seconds without a command after which a live session of the command line ends'),
  variable('JEVMCP_CHROME_ARGS', 'none', 'More flags for the launched browser. Quote a value that has spaces'),
  variable('JEVMCP_SANDBOX', '`auto`', 'Chrome’s sandbox: `on`, `off`, or `auto`, which is off only for root'),
  variable('JEVMCP_STATE_DIR', '`~/.jev-cdp-mcp`', 'The folder for `.env`, macros, screenshots, downloads and traces'),
  variable('JEVMCP_PROFILE_DIR', '`<state>/chrome-profile`', 'The launched browser’s profile, which keeps logins'),
  variable('JEVMCP_ALLOW_DOMAINS', 'all', 'The hosts that may be visited, each with its subdomains'),
  variable('JEVMCP_DENY_DOMAINS', 'none', 'Hosts that are never visited. Deny wins over allow'),
  variable('JEVMCP_DOMAIN_LOCK', 'on when attached', 'A goal pauses before it leaves its starting registrable domain'),
  variable(
    'JEVMCP_CONFIRM_PATTERNS',
    'pay, purchase, delete and the like',
    'Labels that need consent, as words or regular expressions. Replaces the default list',
  ),
  variable('JEVMCP_CONFIRM', '`caller`', 'Who consents: the `caller`, or a `person` through an MCP elicitation'),
  variable('JEVMCP_ALLOW_FILE_URLS', '0', '1 allows `file:` addresses'),
  variable('JEVMCP_IGNORE_CERT_ERRORS', '0', '1 loads pages whose certificate is not trusted'),
  variable('JEVMCP_SECRET_<NAME>', 'none', 'Text that is typed as `{{secret:NAME}}` and shown to no one'),
  variable(
    'JEVMCP_SECRET_<NAME>_DOMAINS',
    'none',
    'The hosts on which that secret may be typed. With none it is refused',
  ),
  variable('JEVMCP_ALLOW_JS', '0', '1 allows the `eval` and `cdp` ops and the `js` check'),
  variable('JEVMCP_ALLOW_UPLOADS', '1', '0 refuses every upload'),
  variable(
    'JEVMCP_UPLOAD_DIRS',
    'the working folder and the client’s roots, but not the home or root folder, and `<state>/downloads`',
    'Folders whose files are uploaded without `confirm`, hidden files excepted',
  ),
  variable('JEVMCP_MAX_ACTIONS', String(DEFAULTS.rows), 'The most rows in an element table'),
  variable('JEVMCP_MAX_TEXT', String(DEFAULTS.textCharacters), 'The most characters of page text in a view'),
  variable('JEVMCP_MAX_REPLY', String(DEFAULTS.replyBytes), 'The most bytes in a reply'),
  variable(
    'JEVMCP_SETTLE_TIMEOUT',
    String(DEFAULTS.settleSeconds),
    'The most seconds to wait for a page to settle after an action',
  ),
  variable(
    'JEVMCP_PACE',
    '`fast` in a launched headless browser, else `real`',
    '`fast` skips the time in which a page only waits for its own timers and animations. `real` waits it out',
  ),
  variable('JEVMCP_SETTLE_POLL_MS', 'none', 'Accepted and ignored: settling is driven by events'),
  variable('JEVMCP_ASK_TOOL', '0', '1 adds the `jev_ask` tool and its how-to resource'),
  variable('JEVMCP_MODEL_TIMEOUT', '10 for Jev, 60 for a chat model', 'Seconds for one request to a model'),
  variable(
    'JEV_PROVIDER',
    'inferred from the keys',
    'Who serves Jev: `typesafe` or `openrouter`. With `chat`, which is never inferred, the text helper’s model decides in Jev’s place',
  ),
  variable('TYPESAFE_API_KEY', 'none', 'The key for TypeSafe'),
  variable('OPENROUTER_API_KEY', 'none', 'The key for OpenRouter'),
  variable('TYPESAFE_BASE_URL', 'the provider’s', 'A root URL or the whole endpoint. One on loopback needs no key'),
  variable('TYPESAFE_MODEL', '`jev-latest`', 'The decision model'),
  variable('TYPESAFE_DEFAULT_MODEL', 'none', 'Read when `TYPESAFE_MODEL` is unset'),
  variable(
    'TEXT_MODEL_API_KEY',
    'none',
    'The key for the optional text helper, which writes text for fields. Alone, it is DeepSeek’s',
  ),
  variable('TEXT_MODEL_BASE_URL', 'the provider’s', 'The text helper’s OpenAI-compatible address'),
  variable('TEXT_MODEL', 'the provider’s', 'The text helper’s model'),
  variable('TEXT_MODEL_REASONING', 'none', 'The text helper’s reasoning effort'),
  variable(
    'TEXT_MODEL_CONTEXT',
    '4096 for a local server, else 32000',
    'With `JEV_PROVIDER=chat`: the tokens that the model holds',
  ),
  variable('MOONSHOT_API_KEY', 'none', 'A key for Moonshot as the text helper, sent only there'),
  variable('KIMI_API_KEY', 'none', 'A key for Kimi as the text helper, sent only there'),
  variable('DEEPSEEK_API_KEY', 'none', 'A key for DeepSeek as the text helper, sent only there'),
] as const;

export type VariableName = (typeof VARIABLES)[number]['name'];
