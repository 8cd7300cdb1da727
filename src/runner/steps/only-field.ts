// A page's only field is meant by any name for a field, unless it is plainly for something else.
import { FIELD_ROLES } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { fold, wordsOf } from '../../observer/wording.js';
import { soundsSensitive } from '../sensitive.js';
import type { SetStep } from '../step.js';
import type { StepContext } from '../step-context.js';

const FIELD_NAME = /^the (.+?) (?:(?:text |input )?(?:field|box)|input)$/i;
const SAYS_NOTHING = /^(?:new|add|main|only|entry|text|item)$/;
/** A field or a name with one of these words is for that purpose alone. */
const PURPOSE =
  /\b(?:search|find|filter|e-?mail|(?:user)?name|phone|address|city|town|code|url|link|date|time|amount|price|number|title|subject)\b/i;
/** A placeholder that invites typing, and does not name the field. */
const PROMPT = /^$|[?…]$|\.\.\.$/;

export async function onlyFieldFor(ctx: StepContext, { queries, verb }: SetStep): Promise<PageElement | undefined> {
  const [, words] = FIELD_NAME.exec(queries[0]?.label ?? '') ?? [];
  const isOneReading = queries.every(({ value, within, nth }) => value === queries[0]?.value && !within && !nth);
  if (!words || verb === 'select' || !isOneReading || /["“{]/.test(words)) return undefined;
  const [field, other] = await ctx.controls(FIELD_ROLES);
  if (!field?.editable || other || field.role !== 'textbox' || field.inputType || field.inSearch || field.sensitive)
    return undefined;
  const hasLabel = field.name !== '' && field.name !== field.hints?.placeholder;
  if (hasLabel || soundsSensitive(words) || PURPOSE.test(`${words} ${field.name}`)) return undefined;
  // A field that holds text may be the one that an earlier step meant by another name.
  if (field.value) return undefined;
  const { title, headings } = await ctx.snapshot();
  const around = fold([title, ...headings, field.name, field.hints?.id, field.hints?.fieldName].join(' '));
  const isBorneOut = wordsOf(words).every((word) => SAYS_NOTHING.test(word) || around.includes(word));
  return isBorneOut || PROMPT.test(field.name) ? field : undefined;
}
