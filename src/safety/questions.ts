// What a button does when its own label does not say: "OK" does what its dialog or form asks about.
import type { Question } from '../observer/question.js';
import type { ConsentRules } from './consent.js';
import { amountsIn, foldBare, lazyWords } from './wording.js';

const agrees = lazyWords([
  '^(?:yes|ok(?:ay)?|sure|confirm|i.?m sure|i am sure|i understand|do it|go ahead|accept$|(?:i )?agree$|remove|empty$|discard$)',
  '^(?:ja|oui|sí|sim|tak|evet|да|bestätigen|confirmer|valider|confirmar|aceptar|conferma|bevestig(?:en)?|potwierdź|onayla|tamam|подтвердить|ок)',
  '^(?:确定|確定|确认|確認|是|はい|확인|예)$',
]);
const goesOn = lazyWords([
  '^(?:continue|proceed|weiter|fortfahren|continuer|continuar|continua|doorgaan|продолжить|继续|続行|계속)(?: anyway)?$',
]);
const sends = lazyWords([
  '^(?:submit|send|finish|complete|(?:ab)?senden|envoyer|enviar|invia|verzenden|wyślij|gönder|отправить|提交|送信)$',
]);
const applies = lazyWords([
  '^(?:apply|go|run|execute|ok|submit)(?: action| to .*)?$',
  '^(?:anwenden|übernehmen|ausführen|los|appliquer|exécuter|aplicar|ejecutar|executar|ir|applica|esegui|vai|toepassen|uitvoeren)$',
  '^(?:zastosuj|wykonaj|uygula|применить|выполнить|应用|执行|適用|実行|적용|실행)$',
]);
const declines = lazyWords([
  '^(?:no|not|never|don.?t|do not|cancel$|close$|dismiss|back|go back|keep|stay|skip|later|maybe|decline|reject|undo|x$)',
  '^(?:nein|abbrechen|zurück|schließen|non|annuler|retour|fermer|cancelar|cerrar|volver|não|fechar|annulla|chiudi|nee|annuleren|sluiten)',
  '^(?:nie|anuluj|zamknij|hayır|iptal|vazgeç|нет|отмена|отменить|закрыть|取消|否|关闭|キャンセル|いいえ|閉じる|취소|아니|닫기)',
  'behalten|conserver|garder|mantener|manter',
]);
const staysHarmless = lazyWords(['^(?:save|edit|learn|help|export|download|archive|show|view|copy)']);
/** Questions that ask for a reason or a way, as help pages and surveys do. */
const asksForFacts = lazyWords(['^(?:how|why|what|where|when|which|who|can i|did you|have you)']);
const asksIfSure = lazyWords([
  'sure|really|confirm|sicher|wirklich|sûre?|vraiment|segur[oa]|certeza|sicuro|zeker|na pewno|emin|уверены|确定|確定|よろしい|정말',
]);
const reports = lazyWords(['could not|couldn.t|unable|failed|error|success(?:ful|fully)?|completed?$|thank']);
const WILL = '(?:will|going to|about to)(?: \\S+){0,3}';
const WARNINGS = {
  delete: lazyWords([
    `${WILL} (?:deleted?|erased?|destroy(?:ed)?|wiped?|purged?|permanently (?:removed?|lost))`,
    '(?:cannot|can.?t|can not) be (?:undone|reversed|recovered)|irreversible|unwiderruflich',
    '(?:wird|werden)(?: \\S+){0,5} gelöscht|(?:sera|seront|va être|vont être)(?: \\S+)? (?:supprimé|effacé)e?s?',
    'se (?:eliminará|borrará)n?|(?:será|serán|serão)(?: \\S+)? (?:eliminad|excluíd|apagad)[oa]s?',
    '(?:verr|sar)(?:à|anno) (?:eliminat|cancellat)[oaie]|(?:wordt|worden)(?: \\S+){0,3} verwijderd',
    'zostan(?:ie|ą)(?: \\S+)? usunię\\S+|silinecek(?:tir)?|буд[еу]т(?: \\S+)? удал[её]н\\S?',
    '将被?(?:永久)?删除|削除されます|삭제됩니다',
  ]),
  pay: lazyWords([`${WILL} (?:charged?|billed|debited|pay)`]),
};
/** With an amount, these say that it is taken. */
const charges = lazyWords([
  '(?:charged|billed|debited) (?:to|from) your|(?:fee|charge)(?: \\S+){0,2} appl(?:y|ies)|(?:costs|incurs) an?(?: \\S+){0,2} (?:fee|charge)',
  '(?:wird|werden)(?: \\S+){0,5} (?:belastet|abgebucht)|(?:sera|serez|seront) (?:débité|prélevé|facturé)e?s?',
  '(?:cobrará|cargará)n?|ser(?:á|ão) cobrad[oa]s?|(?:verr|sar)(?:à|anno) addebitat[oaie]|буд[еу]т списан\\S?',
  '将扣除|請求されます|결제됩니다|청구됩니다',
]);
/** A sentence with one of these tells of what is over, or of what is not going to happen. */
const isNoWarning = lazyWords([
  'will not|won.t|will never|nothing will|(?:was|were|been)(?: \\S+)? (?:charged|billed|debited)',
  '(?:nicht|nichts|keine?|niet)(?: \\S+){0,3} (?:gelöscht|belastet|abgebucht|verwijderd)|ne (?:sera|serez|seront)',
  'no se(?: te| le)? (?:eliminará|borrará|cobrará|cargará)n?|não ser(?:á|ão)|non (?:verr|sar)(?:à|anno)|nie zostan\\S+|не буд[еу]т',
]);
const QUOTED = /"([^"]+)"|“([^”]+)”|„([^“”]+)[“”]|«([^»]+)»|「([^」]+)」|(?<!\p{L})['‘]([^'’]+)['’](?!\p{L})/gu;
/** A question has few answers. A dialog with more buttons is a panel, whose buttons do what they say. */
const MOST_ANSWERS = 4;
/** A heading further up than this is the page's, and says nothing of the form. */
const MOST_LINES_UNDER_TITLE = 4;

export function quotedIn(text: string): string[] {
  return [...text.matchAll(QUOTED)].map(([, ...names]) => names.join('').trim());
}

export function withoutQuoted(text: string): string {
  return text.replace(QUOTED, '_');
}

function sentencesOf({ title, lines }: Question): string[] {
  return [title ?? [], lines].flat().flatMap((line) => line.split(/(?<=[.?!]) |(?<=[。？！])/));
}

/** The sentences that ask for a yes or a no. */
export function askedIn(question: Question): string[] {
  return sentencesOf(question).filter(
    (sentence) => /[?？؟]$/.test(sentence) && !asksForFacts().test(foldBare(sentence)),
  );
}

/** The sentences that say what is going to happen, such as "Your card will be charged". */
export function warningsIn(question: Question): string[] {
  return sentencesOf(question).filter((sentence) => warnedEffects(sentence).length > 0);
}

/** Whether the label turns a question down, or leaves it. */
export function isRefusal(label: string): boolean {
  return declines().test(foldBare(label));
}

function warnedEffects(sentence: string): string[] {
  const text = foldBare(sentence);
  const effects = Object.entries(WARNINGS).flatMap(([effect, pattern]) => (pattern().test(text) ? effect : []));
  if (amountsIn(text).length > 0 && charges().test(text)) effects.push('pay');
  return effects.length > 0 && isNoWarning().test(text) ? [] : effects;
}

/** Whether the question is one of "Are you sure?" and its like. */
export function asksWhetherSure(question: Question): boolean {
  return askedIn(question).some((sentence) => asksIfSure().test(foldBare(sentence)));
}

/** Whether the label leaves it to the words around the button to say what it does. */
export function mayBeAnswer(label: string, isInDialog: boolean): boolean {
  const text = foldBare(label);
  if (!text || declines().test(text) || staysHarmless().test(text)) return false;
  return isInDialog || [agrees, goesOn, sends].some((pattern) => pattern().test(text));
}

/** Whether the label is that of a button which carries out what a list beside it says. */
export function appliesChoice(label: string): boolean {
  return applies().test(foldBare(label));
}

/** The effects that the question is about, whichever button answers it. */
export function effectsAskedAbout(rules: ConsentRules, question: Question): string[] {
  const { place, title, lines } = question;
  const said = place === 'script' ? lines : [...askedIn(question), ...(isCommand(title) ? [title] : [])];
  const warned = rules.isDefault ? warningsIn(question).flatMap(warnedEffects) : [];
  return [...new Set([...said.flatMap((words) => rules.effectsOf(withoutQuoted(words), words !== title)), ...warned])];
}

function isCommand(title: string | undefined): title is string {
  return title !== undefined && !reports().test(foldBare(title)) && !asksForFacts().test(foldBare(title));
}

/** What a press on the button with this label does, by the question that it answers. */
export function effectsOfAnswer(rules: ConsentRules, question: Question, label: string): string[] {
  const { place, title, lines, buttons, fields, takesCard } = question;
  const text = foldBare(label);
  const [isYes, isOnward, isSubmit] = [agrees, goesOn, sends].map((pattern) => pattern().test(text));
  const asked = askedIn(question).flatMap((sentence) => rules.effectsOf(withoutQuoted(sentence)));
  if (!isYes && !isOnward && !isSubmit) {
    const isQuestion = place === 'dialog' && buttons <= MOST_ANSWERS && (asked.length > 0 || asksWhetherSure(question));
    return isQuestion ? effectsAskedAbout(rules, question) : [];
  }
  const paysByCard = rules.isDefault && takesCard && !isOnward && amountsIn([title, ...lines].join(' ')).length > 0;
  if (paysByCard) return ['pay'];
  // A dialog with one button and no question only informs.
  if (place === 'dialog') return buttons === 1 && !fields && !asked.length ? [] : effectsAskedAbout(rules, question);
  const isTitleNear = lines.length <= MOST_LINES_UNDER_TITLE;
  // A form's text asks all sorts of things, so only its title counts for the button that sends it.
  const own = {
    ...question,
    title: isTitleNear ? title : undefined,
    lines: isSubmit && !asksWhetherSure(question) ? [] : lines,
  };
  // "Continue" under "Buy tickets" leads to the next page of a checkout.
  return effectsAskedAbout(rules, own).filter((effect) => !isOnward || effect !== 'pay' || asked.includes(effect));
}

/** Whether the page asks for a second yes, rather than going on to something else with a button of the same kind. */
export function isConfirmation(rules: ConsentRules, question: Question): boolean {
  if (question.buttons > MOST_ANSWERS) return false;
  if (question.place === 'script' || asksWhetherSure(question)) return true;
  return effectsAskedAbout(rules, question).length > 0;
}

/** The question in a line, for whoever is asked to consent. */
export function gistOf(question: Question): string {
  const said = [
    ...askedIn(question),
    ...warningsIn(question),
    ...question.lines.filter((line) => amountsIn(line).length),
  ];
  return [...new Set([question.title ?? [], said].flat())].join(' · ');
}
