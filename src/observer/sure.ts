// The one rule for whether a match is sure. Only a sure match acts; any other is a candidate for Jev or the caller.
import { type Evidence, Grade, Within } from './grades.js';
import { type ElementFacts, FIELD_ROLES } from './model.js';
import { gradeWithin } from './within.js';
import { bare, fold } from './wording.js';

/** Words of a field's name that do not say which field it is, as in "Enter your email address here". */
const OPENING_FILLER =
  /^(?:please|enter|type|add|write|leave|choose|select|pick|what is|what's|how many|number of|your|my|the|an?|full) /;
const CLOSING_FILLER =
  / (?:here|field|text|address|number|no|name|date|by .+)$|(?<=zip|postal|promo|coupon|discount) code$/;
const ALTERNATIVES = /, (?:or )?| or | ?\/ ?|[:?.] /;
/** Words that go on to describe the field that a label has named, as in "Shop name as customers see it". */
const DESCRIBING =
  /^(?:as|aka|that|which|shown|used|if|when|to (?:be|show|use|display)|(?:\w+ed|seen|visible|written) (?:as|at|by|for|in|on|to|under|when)) /;
/** After one word these make another name, as in "Name on card". After a longer label they only describe it. */
const PLACING = /^(?:in|on|at|for|you|we|the) /;
const LINKING_WORD = /^(?:for|of|in) /;

/** The name, and each shorter form of it as filler is dropped from either end. */
function formsOf(name: string): string[] {
  const forms = [name];
  for (const filler of [OPENING_FILLER, CLOSING_FILLER]) {
    for (const form of forms) if (filler.test(form)) forms.push(form.replace(filler, ''));
  }
  return forms;
}

/** Whether the name starts with the label, and its other words only describe the thing. */
export function goesOnToDescribe(label: string, name: string): boolean {
  const [wanted, words] = [bare(label), bare(name)];
  const after = words.startsWith(`${wanted} `) ? words.slice(wanted.length + 1) : '';
  return DESCRIBING.test(after) || (wanted.includes(' ') && PLACING.test(after));
}

/**
 * Whether a label that is only a part of a field's name can mean nothing but that field. "Email" is "Your email
 * address", but "Name" is not "Last name" unless the field's markup calls it `name`.
 */
function isBorneOut(label: string, field: ElementFacts): boolean {
  const wanted = bare(label);
  const isWanted = (words: string = ''): boolean => bare(words).replaceAll(' ', '') === wanted.replaceAll(' ', '');
  const { fieldName, id } = field.hints ?? {};
  if (isWanted(fieldName?.replace(/^.*\[(.+)\]$/, '$1')) || isWanted(id)) return true;
  // A dropdown is often named by its label and its value together: "Country Peru", but not "Country code".
  const isDropdown = !field.editable && (field.opensMenu || (field.role === 'combobox' && !field.options));
  const valueStarts = isDropdown ? [...field.name.matchAll(/ (?!\p{Ll})|(?<=:) /gu)] : [];
  if (valueStarts.some(({ index }) => isWanted(field.name.slice(0, index)))) return true;
  return [field.name, ...(field.aliases ?? [])].some((name) => {
    const forms = [name, ...fold(name).split(ALTERNATIVES)].flatMap((part) => formsOf(bare(part)));
    if (forms.some(isWanted) || (wanted === 'search' && forms.some((form) => form.startsWith('search ')))) return true;
    if (goesOnToDescribe(label, name)) return true;
    // The rest of the name may be the field's own row or section, as in "Quantity of Linen apron".
    const rest = ` ${bare(name)} `.replace(` ${wanted} `, ' ').trim();
    return rest !== bare(name) && isSureWithin(gradeWithin(rest.replace(LINKING_WORD, ''), field));
  });
}

/** Whether the words are a whole cell, line, heading or phrase of the place, or several of these together. */
export function isSureWithin(within: Within): boolean {
  return within > Within.rowPart;
}

/** Whether the evidence is enough to act on the element. A wrong press cannot be undone, so only a field gets leeway. */
export function isSure(label: string, element: ElementFacts, { grade, within }: Evidence): boolean {
  if (within !== undefined && !isSureWithin(within)) return false;
  if (grade !== Grade.part) return grade > Grade.part;
  const isField = (FIELD_ROLES.includes(element.role) || element.opensMenu === true) && !element.plain;
  return isField && isBorneOut(label, element);
}

/** A row's name and a section's are equally whole, and a control may have its heading as either. */
function wholenessOf(within: Within = Within.row): Within {
  return within === Within.row ? Within.section : within === Within.rowPhrase ? Within.sectionPhrase : within;
}

/** Whether a later round of a loop names its control as well as the first round did. */
export function isAsSure(later: Evidence, first: Evidence): boolean {
  return later.grade >= Math.min(first.grade, Grade.alias) && wholenessOf(later.within) >= wholenessOf(first.within);
}
