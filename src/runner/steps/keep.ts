// `read <thing> as <name>`: finds the one value that the words name, and keeps it as `{{name}}`.
import { quote } from '../../core/text.js';
import { warnOfGaps } from '../../observer/gaps.js';
import { Grade } from '../../observer/grades.js';
import { CHECKABLE_ROLES, FIELD_ROLES, hasWords } from '../../observer/matcher.js';
import { Phrase } from '../../observer/naming/phrase.js';
import { ARTICLE, queriesOf } from '../../observer/naming/queries.js';
import { isRef, selectorIn } from '../../observer/naming/selectors.js';
import type { Observation } from '../../observer/observation.js';
import type { FoundText, TextQuery } from '../../observer/scope.js';
import { saysLoading } from '../../observer/wording.js';
import { detectBlocker } from '../blockers.js';
import { failed, Halted } from '../interrupts.js';
import { elementsOf, explain, gradeOf, MOST_OPTIONS, matchQueries } from '../resolve-target.js';
import type { KeepStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { doRead } from './read.js';
import { pdfLines, valuesInPdfs } from './read-pdf.js';

const PAGE_PART = /^(?:current )?(page(?:['’]s)? )?(title|(?:main )?heading|headline|url|address)( of the page)?$/i;
const VALUE_OF = /^(?:value|text|contents?) (?:of|in) (?:the )?/i;
const FIELDS = [...FIELD_ROLES, ...CHECKABLE_ROLES.filter((role) => role !== 'radio')];
const HOW_TO_NAME = '. A step can name it by its label and row, or by css=<selector>';

type Reading = FoundText & { isField?: boolean };

/** The ways to read "the total of Order 7": as one label, or as a label and its place. */
function textQueriesOf(words: string): TextQuery[] {
  const placed = Phrase.of(words)
    .splits('of|for|in|under')
    .map(([label, within]) => ({ label: label.text, within: within.trim(ARTICLE).trim(/\s(?:row|section)$/i).text }));
  return [{ label: words }, ...placed];
}

async function inFields(ctx: StepContext, words: string): Promise<Reading[]> {
  const queries = queriesOf(Phrase.of(words)).map((query) => (isRef(words) ? query : { roles: FIELDS, ...query }));
  const { match, query } = await matchQueries(ctx, queries);
  const isUnsure = gradeOf(match) < Grade.lead && !query?.kind;
  const found: Reading[] = [];
  for (const { ref, name, context } of elementsOf(match).slice(0, MOST_OPTIONS)) {
    const [held] = await ctx.driver.findTexts({ isWhole: true, scope: { refs: [ref] } }, ctx.deadline);
    const place = [name, context].filter(Boolean).join(' · ');
    if (held) found.push({ text: held.text, context: place, isUnsure, isField: true });
  }
  return found;
}

/** "the title" may also be a label on the page, so the page's own title is sure only where the words say "page". */
function partOf(words: string, { title, headings, url }: Observation): { text: string; isNamed: boolean } | undefined {
  const [, before, part = '', after] = PAGE_PART.exec(words) ?? [];
  const isNamed = Boolean(before ?? after);
  if (/^title$/i.test(part)) return { text: title, isNamed };
  if (/^url$/i.test(part) || (/^address$/i.test(part) && isNamed)) return { text: url, isNamed };
  return /head/i.test(part) && headings[0] ? { text: headings[0], isNamed } : undefined;
}

async function readingsOf(ctx: StepContext, given: string): Promise<Reading[]> {
  const { driver, deadline, run } = ctx;
  const words = given.replace(VALUE_OF, '');
  const selector = selectorIn(fill(words, run.values));
  if (selector) return driver.findTexts({ selector }, deadline);
  const part = PAGE_PART.test(words) ? partOf(words, await ctx.snapshot()) : undefined;
  if (part?.isNamed) return [{ text: part.text }];
  const found = await inFields(ctx, words);
  for (const { label = '', within } of [...new Set([given, words])].flatMap(textQueriesOf)) {
    const query = { label: fill(label, run.values), within: within && fill(within, run.values) };
    found.push(...(await driver.findTexts(query, deadline)));
  }
  found.push(...(await valuesInPdfs(ctx, fill(words, run.values))));
  return part && !found.length ? [{ text: part.text }] : found;
}

/** The readings that differ, of the best grade. An empty field does not rival a value. */
function rivalsAmong(readings: Reading[]): Reading[] {
  const sure = readings.filter(({ isUnsure }) => !isUnsure);
  const isEmptyField = ({ text, isField }: Reading): boolean => !text && isField === true;
  const filled = sure.filter((reading) => !isEmptyField(reading));
  const best = [filled, readings.filter((reading) => !isEmptyField(reading)), readings].find(({ length }) => length);
  return [...new Map(best?.toReversed().map((reading) => [reading.text, reading])).values()].reverse();
}

/** "read Known as Bob" keeps nothing if the page has those very words and no step or check uses `{{Bob}}`. */
async function isPlainRead({ driver, deadline, run }: StepContext, { literal, name }: KeepStep): Promise<boolean> {
  if (!literal || run.namedValues.includes(name)) return false;
  return (await driver.text(deadline)).some((block) => hasWords(block, literal));
}

export async function doKeep(ctx: StepContext, step: KeepStep): Promise<void> {
  const { run } = ctx;
  if (await isPlainRead(ctx, step)) return doRead(ctx, { kind: 'read', text: step.text, words: step.literal ?? '' });
  let rivals: FoundText[] = [];
  const look = async (): Promise<true | undefined> => {
    rivals = rivalsAmong(await readingsOf(ctx, step.words));
    return (
      rivals.some(({ text, isUnsure }) => !isUnsure && /[\p{L}\p{N}]/u.test(text) && !saysLoading(text)) || undefined
    );
  };
  if (!(await look())) await ctx.poll(ctx.targetTimeoutMs, look);
  const wanted = quote(run.conceal(fill(step.words, run.values)));
  const [first] = rivals;
  if (!first) {
    const page = await ctx.snapshot();
    const pdfs = await ctx.driver.downloadedPdfs('proving', ctx.deadline);
    const warning = warnOfGaps([...(await ctx.driver.gaps(ctx.deadline)), ...pdfs.flatMap(({ gaps }) => gaps)]);
    const value = `a value for ${wanted}${warning ? ` (${warning})` : ''}`;
    // A tab that shows only a PDF has no text of its own, and would pass for a page that is still loading.
    if (!page.total && (await pdfLines(ctx, 'PDF', []))?.length)
      throw new Halted(
        failed('no_match', `the PDF has no line with ${value}`, 'Resume with "read the PDF" to see its words'),
      );
    throw new Halted(detectBlocker(page, run.log.history, step.text) ?? explain(page, value, 'no_match'));
  }
  const isSure = rivals.length === 1 && !first.isUnsure && !saysLoading(first.text);
  const cause =
    rivals.length > 1 ? `${rivals.length} texts fit ${wanted}` : `no text clearly fits ${wanted}; this comes closest`;
  const describe = ({ text, context }: FoundText): { does: string } => ({
    does: `keep ${quote(text, 120)}${context ? `, from ${quote(context, 120)}` : ''}`,
  });
  const { text } = isSure ? first : await ctx.ask(cause, rivals.slice(0, MOST_OPTIONS), describe, HOW_TO_NAME);
  run.found.set(step.name, text);
  const detail = `kept as {{${step.name}}}`;
  run.log.add(ctx.entry({ op: 'read', subject: step.words, output: [text], detail, by: isSure ? 'local' : 'caller' }));
}
