// What the page script and the server agree on about sensitive values.

/** Stands in for a sensitive value wherever it would be shown. */
export const MASK = '•••';

const SENSITIVE_WORDS =
  /\b(?:pass ?(?:word|wd|code|phrase)|otp|one time (?:code|pin)|(?:verification|security|2fa|authentication) code|cvv2?|cvc|card ?number|secret|api ?key|access ?token|ssn|social security|iban|routing number|security answer|pin(?! code)|passwort|kennwort|mot de passe|contraseña|senha|wachtwoord)\b|пароль|密码|密碼|验证码|パスワード|비밀번호/i;

/** Whether a label, or a name in code such as `cardNumber`, says that its field holds a sensitive value. */
export function isSensitiveLabel(label: string): boolean {
  return SENSITIVE_WORDS.test(label.replace(/([a-z])([A-Z])/g, '$1 $2').replace(/[-_]/g, ' '));
}
