// Detects blockers: sign-in walls, rejected passwords, captchas and bot walls, which need a person.
import { quote } from '../core/text.js';
import type { PageElement } from '../observer/model.js';
import type { Observation } from '../observer/observation.js';
import { parseUrl } from '../safety/hosts.js';
import type { Blocker, PastAction } from './decider.js';
import type { Halt } from './result.js';

// A blocker is recognised by its controls, by its frames, or by its words on a page that has little else. Words alone
// are not enough, because an article may mention captchas.

const CAPTCHA_FRAME =
  /\/recaptcha\/(?:api2|enterprise)\/|hcaptcha\.com\/|\/turnstile\/|arkoselabs\.com\/|captcha-delivery\.com\/|\/captcha(?:[./?]|$)/i;
const HUMAN_CLAIM =
  /^(?:please )?(?:i(?: a|['’])m (?:not a robot|(?:a )?human)|(?:verify|confirm|prove)(?: that)? (?:you(?: a|['’])re|i am) (?:(?:a )?human|not a (?:ro)?bot)|press (?:and|&) hold)\W*$/i;
const CAPTCHA_FIELD =
  /^(?:(?:enter|type|solve) )?(?:the )?captcha(?: code| text| answer)?\W*$|\b(?:characters|letters|text|code) (?:you see|(?:shown |seen )?in (?:the|this) (?:image|picture))/i;
/** How a demand to the reader starts: at the start of a sentence, or after words such as "please" or "you must". */
const DEMAND = String.raw`(?:^|[.!?:,] |\b(?:please|we (?:just )?(?:need to|have to|must)|you(?: will|['’]ll)? (?:need to|have to|must)|help us|let['’]s) )`;
const CAPTCHA_TEXT = new RegExp(
  `${DEMAND}(?:(?:verify(?:ing)?|confirm|prove|make sure)(?: that)? you(?: a|['’])re (?:(?:a )?human|not a (?:ro)?bot)|are you (?:a )?(?:robot|human)\\?|(?:complete|solve) (?:the|this) (?:captcha|security check)|select all (?:images|squares) (?:with|containing))`,
  'i',
);
const SIGN_IN_TEXT = new RegExp(
  `${DEMAND}(?:(?:sign|log) ?in|be (?:signed|logged) in) (?:first|to (?:continue|view|see|access))\\b|^(?:sign[ -]?in|log ?in|authentication) (?:is )?required`,
  'i',
);
/** Words that mark a text as being about blockers in general, as in "Sites often ask you to sign in". */
const IN_GENERAL = /\b(?:(?:web)?sites|captchas|they|often|usually|sometimes|for example|such as|how|why|what)\b/i;
const BOT_WALL_TEXT =
  /checking (?:your browser|if the site connection)|unusual traffic|automated (?:access|queries|requests|traffic)|you(?: have|['’]ve) been blocked|(?:request|access) (?:was |has been )?blocked|bot (?:activity )?(?:was )?detected|pardon our interruption|enable javascript and cookies to continue/i;
const BOT_WALL_TITLE = /^(?:just a moment|attention required|access denied|too many requests)/i;
const REFUSING_STATUSES = [403, 429, 503];
const BAD_CREDENTIALS =
  /\b(?:wrong|incorrect|invalid|bad|unknown)\b.{0,40}\b(?:password|credentials|user ?name|login)|\b(?:password|credentials)\b.{0,40}\b(?:wrong|incorrect|invalid|not (?:match|recogni[sz]ed|correct))|\b(?:log ?-?in|sign[ -]?in|authentication) failed/i;
const SIGN_IN =
  /\b(?:sign(?:ing)?[ -]?in|log(?:ging)?[ -]?(?:in|on))\b|anmelden|connexion|se connecter|iniciar sesi|entrar|accedi|войти|登录|登入|ログイン|로그인/i;
const ABOUT_SIGNING_IN =
  /pass(?:word|code)|user ?name|\bsign(?:ing)?[ -]?(?:in|up)\b|\blog(?:ging)?[ -]?(?:in|on)\b|register|forgot/i;
const ENTRANCE_OR_EXIT = new RegExp(`(?:sign|log)[ _-]?(?:in|on|out|off)|${SIGN_IN.source}`, 'i');
const SPARSE_PAGE = { controls: 12, characters: 700 };
const SIGN_IN_PAGE = { fields: 4, controls: 60, characters: 2_000 };

const REMEDIES: Record<Blocker, string> = {
  sign_in:
    'Have a person sign in there (resume with headed: true shows the window) and resume, or resume with steps that sign in',
  credentials:
    'Have a person sign in there (resume with headed: true shows the window) and resume, or resume with steps and values that sign in',
  captcha: 'Have a person answer it (resume with headed: true shows the window), then resume',
  bot_wall: 'Have a person look at the tab (resume with headed: true shows the window), then resume',
};

export function blocked(reason: Blocker, cause: string): Halt {
  return { status: 'blocked', reason, cause, next: REMEDIES[reason] };
}

export function isBlocker(reason: string): reason is Blocker {
  return Object.hasOwn(REMEDIES, reason);
}

/**
 * Whether the page has the shape of this blocker. The patterns above cover few languages, so Jev's report of a blocker
 * is accepted on such a page.
 */
export function couldBeBlocker(blocker: Blocker, page: Observation): boolean {
  if (!isSparse(page) || page.text.some((block) => block.length > 200)) return false;
  return blocker === 'captcha' || blocker === 'bot_wall' ? page.total <= 3 : page.elements.some(isPasswordField);
}

export function isCaptchaControl({ role, name, editable }: PageElement): boolean {
  return editable ? CAPTCHA_FIELD.test(name) : role !== 'link' && HUMAN_CLAIM.test(name);
}

export function isPasswordField({ inputType, disabled }: PageElement): boolean {
  return inputType === 'password' && !disabled;
}

function charactersOf(page: Observation): number {
  return page.text.reduce((sum, block) => sum + block.length, page.textLeftOut);
}

/** Whether the page has few controls and little text. */
export function isSparse(page: Observation): boolean {
  return page.total <= SPARSE_PAGE.controls && charactersOf(page) <= SPARSE_PAGE.characters;
}

/** The title or first block of text that matches `pattern`. Quoted words are skipped: the page only cites them. */
function says(page: Observation, pattern: RegExp): string | undefined {
  return [page.title, ...page.text].find((block) => {
    const said = block.replace(/["“][^"“”]*["”]/g, '');
    return pattern.test(said) && !IN_GENERAL.test(said);
  });
}

/**
 * The page with only its first short blocks of text. A blocker states its demand there or in the title, while a short
 * article about blockers may use the same words further down.
 */
function withLeadingText(page: Observation): Observation {
  return { ...page, text: page.text.slice(0, 3).filter((block) => block.length <= 160) };
}

function captchaOn(page: Observation): Halt | undefined {
  const control = page.elements.find(isCaptchaControl);
  if (control)
    return control.checked || control.value
      ? undefined
      : blocked('captcha', `the page has the captcha ${quote(control.name)}`);
  const hasFrame = page.frames.some((url) => CAPTCHA_FRAME.test(url) && !url.includes('size=invisible'));
  return hasFrame ? blocked('captcha', 'the page shows a captcha in a frame') : undefined;
}

/** A captcha or bot wall that takes up the whole page, so that nothing else can be done there. */
export function wholePageBlocker(page: Observation): Halt | undefined {
  const isRefusal = REFUSING_STATUSES.includes(page.httpStatus ?? 200);
  if (!isSparse(page) && !isRefusal) return undefined;
  const hasOwnFields = page.elements.some((element) => element.editable && !isCaptchaControl(element));
  if (hasOwnFields && !isRefusal) return undefined;
  const spoken = isRefusal ? page : withLeadingText(page);
  const challenge = says(spoken, CAPTCHA_TEXT);
  const refusal =
    says(spoken, BOT_WALL_TEXT) ?? (isRefusal && BOT_WALL_TITLE.test(page.title) ? page.title : undefined);
  return (
    captchaOn(page) ??
    (challenge ? blocked('captcha', `the page says ${quote(challenge, 120)}`) : undefined) ??
    (refusal ? blocked('bot_wall', `the page says ${quote(refusal, 120)}`) : undefined)
  );
}

/** The site turned down a password that this run typed. */
export function refusedCredentials(page: Observation, history: readonly PastAction[]): Halt | undefined {
  const hasTyped = history.some(({ result }) => result.ok && result.element && isPasswordField(result.element));
  if (!hasTyped || !page.elements.some(isPasswordField)) return undefined;
  const messages = [...page.text, ...page.elements.map(({ invalid }) => invalid ?? '')];
  const message = messages.find((words) => words.length <= 200 && BAD_CREDENTIALS.test(words));
  return message ? blocked('credentials', `the page says ${quote(message, 120)}`) : undefined;
}

export function signInBlocker(page: Observation): Halt | undefined {
  if (page.dialog?.type === 'auth') return blocked('sign_in', 'the server asks for a user name and a password');
  const usable = page.elements.filter(({ covered }) => !covered);
  const fields = usable.filter(({ editable, inSearch }) => editable && !inSearch);
  const passwords = fields.filter(isPasswordField);
  const names = [page.title, page.overlay ?? '', ...page.headings.slice(0, 2)];
  const isHeadedSo = names.some((name) => SIGN_IN.test(name) && !IN_GENERAL.test(name));
  const hasButton = usable.some(({ role, name }) => role === 'button' && SIGN_IN.test(name));
  const isSmall = page.total <= SIGN_IN_PAGE.controls && charactersOf(page) <= SIGN_IN_PAGE.characters;
  const isForm =
    passwords.length === 1 &&
    fields.length <= SIGN_IN_PAGE.fields &&
    (passwords[0]?.inDialog || isSmall ? isHeadedSo || hasButton : SIGN_IN.test(page.title));
  // Some sites ask for the account first, or offer only another provider's button.
  const isFirstStage = isHeadedSo && isSparse(page) && !passwords.length && (fields.length === 1 || hasButton);
  const saysSo = isSparse(page) && (page.httpStatus === 401 || says(withLeadingText(page), SIGN_IN_TEXT) !== undefined);
  return isForm || isFirstStage || saysSo ? blocked('sign_in', 'the page asks to sign in') : undefined;
}

/** A sign-in blocker, if the last action asked for one address and the site showed its sign-in page at another. */
export function divertedToSignIn(page: Observation, history: readonly PastAction[]): Halt | undefined {
  const { op, element, notices = [] } = history.findLast(({ result }) => result.sent)?.result ?? {};
  // The redirects of a form that is sent into a new tab may be over before we have attached to it.
  const isSentOn = element?.submits && notices.some(({ kind }) => kind === 'new_tab');
  const isAboutAccount = history.some(({ result }) => result.element && isPasswordField(result.element));
  if (isSentOn && !isAboutAccount) return ENTRANCE_OR_EXIT.test(element.name) ? undefined : signInBlocker(page);
  const asked = parseUrl((op?.op === 'nav' ? op.url : element?.href) ?? '');
  if (!asked || asked.pathname === parseUrl(page.url)?.pathname) return undefined;
  return ENTRANCE_OR_EXIT.test(`${element?.name} ${asked.pathname}`) ? undefined : signInBlocker(page);
}

/**
 * The blocker, if any, that explains why a step or the checks failed. A sign-in form does not count while the run is
 * filling it in. `step` is the step's text, or empty if no single step is at fault.
 */
export function detectBlocker(page: Observation, history: readonly PastAction[], step: string): Halt | undefined {
  const refs = new Set(page.elements.map(({ ref }) => ref));
  const isFillingForm = history.some(
    ({ result }) => result.ok && result.element?.editable && refs.has(result.element.ref),
  );
  return (
    wholePageBlocker(page) ??
    refusedCredentials(page, history) ??
    (isFillingForm || ABOUT_SIGNING_IN.test(step) ? undefined : signInBlocker(page)) ??
    (step ? undefined : captchaOn(page))
  );
}
