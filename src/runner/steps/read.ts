import type { DownloadedPdf } from '../../browser/pdf/pdf-lines.js';
import { quote } from '../../core/text.js';
import { warnOfGaps } from '../../observer/gaps.js';
import { Grade } from '../../observer/grades.js';
import { FIELD_ROLES, gradeLabel, hasWords } from '../../observer/matcher.js';
import type { PageElement } from '../../observer/model.js';
import { kindNamed } from '../../observer/naming/kinds.js';
import type { Observation } from '../../observer/observation.js';
import { wordsOf } from '../../observer/wording.js';
import { detectBlocker } from '../blockers.js';
import { Halted } from '../interrupts.js';
import { explain, matchQueries } from '../resolve-target.js';
import type { TraceEntry } from '../result.js';
import type { PhraseStep } from '../step.js';
import type { StepContext } from '../step-context.js';
import { fill } from '../values.js';
import { pdfLines } from './read-pdf.js';
import { type TableLines, tableRows } from './read-table.js';

const WHOLE_PAGE = /^(?:(?:whole|entire|this)\s+)?(?:page|text|article|contents?)(?:\s+text)?$/i;
const PART_NOUN = /\s(?:section|message|text|paragraph|table|list|value|row|details|number)$/i;
const MAIN_PART = /^(?:table|list|(?:search )?results)$/i;
const LIST_OF = /^list of (?:the |all )?(.+)$/i;
const OF_THING = /(?:^row(?: of| for)?|\s(?:of|for)) (?:the )?"?(.+?)"?$/i;
const SMALL_WORDS = new Set(['the', 'a', 'an', 'of', 'on', 'in', 'for', 'to', 'my', 'is', 'this', 'what']);
/** If more passages than this match, Jev is asked which of them answer the step. */
const CLEAR_PLACES = 3;
const MOST_PLACES = 12;
const BLOCKS_UNDER_HEADING = 12;
const BLOCKS_IN_ROW = 4;
const PRICE_OF = /^(?:price|cost)s?(?: (?:of|for) (?:the )?(.+))?$/i;
const AMOUNT = /\p{Sc} ?\d|\d ?\p{Sc}|\d (?:EUR|USD|GBP|CHF)\b|\b(?:EUR|USD|GBP|CHF) \d/u;

/** Each block of text that has the words. A label comes with the next block, and a heading with its section. */
function passagesOn(words: string, blocks: string[], headings: string[]): string[][] {
  return blocks.flatMap((block, index) => {
    if (!hasWords(block, words)) return [];
    const following = blocks.slice(index + 1, index + 1 + BLOCKS_UNDER_HEADING);
    const end = following.findIndex((next) => headings.includes(next));
    const section = end < 0 ? following : following.slice(0, Math.max(1, end));
    const isLabel = gradeLabel(words, block) >= Grade.same || block.endsWith(':');
    return [[block, ...(headings.includes(block) ? section : isLabel ? following.slice(0, 1) : [])]];
  });
}

/** Blocks that have all the words that matter, in any order. */
function blocksAbout(words: string, blocks: string[]): string[][] {
  const wanted = wordsOf(words).filter((word) => !SMALL_WORDS.has(word));
  return blocks
    .filter((block) => wanted.length && wanted.every((word) => hasWords(block, word)))
    .map((block) => [block]);
}

/**
 * The amounts of money that "the price of …" asks for. A price is seldom labelled "price": it stands in the block that
 * names the thing, or just after that block.
 */
function amountsFor(words: string, blocks: string[]): string[][] {
  const [asks, thing] = PRICE_OF.exec(words) ?? [];
  if (!asks) return [];
  return blocks.flatMap((block, index) => {
    if (!thing) return AMOUNT.test(block) ? [[block]] : [];
    const passage = hasWords(block, thing) ? blocks.slice(index, index + BLOCKS_IN_ROW) : [];
    const end = passage.findIndex((each) => AMOUNT.test(each));
    return end < 0 ? [] : [passage.slice(0, end + 1)];
  });
}

/** "The total of Order 7" is somewhere in that order's row. */
async function rowNamed({ driver, deadline }: StepContext, words: string): Promise<string[][] | undefined> {
  const [, label] = OF_THING.exec(words) ?? [];
  const match = label ? await driver.lookUp({ label }, deadline, { waitMs: 0, plainText: true }) : undefined;
  return match?.kind === 'one' && match.element.inRow
    ? [[match.element.name, ...(match.element.row ?? [])]]
    : undefined;
}

/** An element carries only the start of a long value. */
async function wholeValueOf(
  { driver, deadline }: StepContext,
  { ref, value = '', valueHash }: PageElement,
): Promise<string> {
  const [whole = value] = valueHash === undefined ? [] : await driver.text(deadline, { kind: 'values', within: ref });
  return whole;
}

/** "The list of orders" is the main part of a page whose title or heading says that it shows orders. */
function isMainPart(words: string, { title, headings }: Observation): boolean {
  const [, things] = LIST_OF.exec(words) ?? [];
  return things ? [title, ...headings].some((text) => hasWords(text, things)) : MAIN_PART.test(words);
}

function partNamed(named: string, page: Observation): string | undefined {
  const words = named.replace(/^(?:the )?(?:current )?(?:page(?:['’]s)? )?|\sof the page$/gi, '');
  if (/^title$/i.test(words)) return page.title;
  if (/^(?:main )?(?:heading|headline)$/i.test(words)) return page.headings[0];
  // "the address" alone is more often a street's.
  return /^url$/i.test(words) || (/^address$/i.test(words) && /page/i.test(named)) ? page.url : undefined;
}

/** "the page title and address" names two parts, and "page" goes with both. */
function partsNamed(words: string, page: Observation): string[] | undefined {
  const owner = /\bpage\b/i.test(words) ? ' of the page' : '';
  const parts = words.split(/,? and |, /i).map((each) => partNamed(each, page) ?? partNamed(each + owner, page));
  return parts.every((part): part is string => Boolean(part)) ? parts : undefined;
}

export async function doRead(ctx: StepContext, step: PhraseStep): Promise<void> {
  const words = fill(step.words, ctx.run.values);
  let blocks: string[] = [];
  let rows: TableLines | undefined;
  let pdfs: DownloadedPdf[] = [];
  const look = async (): Promise<string[][] | undefined> => {
    const page = await ctx.snapshot();
    blocks = await ctx.driver.text(ctx.deadline);
    if (WHOLE_PAGE.test(words)) return blocks.length ? [blocks] : undefined;
    pdfs = await ctx.driver.downloadedPdfs('all', ctx.deadline);
    const ofPdf = await pdfLines(ctx, words, pdfs);
    // No other words may stand in for a PDF that has none, such as those of the link to it.
    blocks = ofPdf ?? [...blocks, ...pdfs.flatMap(({ lines }) => lines)];
    if (ofPdf) return ofPdf.length ? [ofPdf] : undefined;
    rows = await tableRows(ctx, words);
    if (rows) return [rows.lines];
    const kind = kindNamed(words);
    const queries = [{ label: step.words }, ...(kind ? [{ label: words, kind }] : [])];
    const { match, query } = await matchQueries(
      ctx,
      queries.map((each) => ({ ...each, roles: FIELD_ROLES })),
    );
    const field = match.kind === 'one' && match.element.value ? match.element : undefined;
    const fieldLine = field ? [[`${field.name || words}: ${await wholeValueOf(ctx, field)}`]] : [];
    if (field && (gradeLabel(words, field.name) >= Grade.same || (query && 'kind' in query))) return fieldLine;
    const parts = partsNamed(words, page);
    if (parts) return [parts];
    const passages = [
      passagesOn(words, blocks, page.headings),
      fieldLine,
      blocksAbout(words, blocks),
      amountsFor(words, blocks),
      passagesOn(words.replace(PART_NOUN, ''), blocks, page.headings),
    ].find((found) => found.length);
    return passages ?? (isMainPart(words, page) && blocks.length ? [blocks] : rowNamed(ctx, words));
  };
  const { decider } = ctx;
  const passages = (await look()) ?? (await ctx.poll(ctx.targetTimeoutMs, look)) ?? [];
  const warning = warnOfGaps([...(await ctx.driver.gaps(ctx.deadline)), ...pdfs.flatMap(({ gaps }) => gaps)]);
  const report = (output: string[], facts: Partial<TraceEntry> = {}): void => {
    const sources = pdfs.filter(({ lines }) => lines.some((line) => output.includes(line)));
    const from = sources.map(({ name }) => `from the downloaded ${quote(name)}`);
    const detail = [facts.detail, ...from, warning].filter(Boolean).join('; ') || undefined;
    ctx.run.log.add(ctx.entry({ op: 'read', subject: step.words, output, ...facts, detail }));
  };
  if (rows) return report(rows.lines, { by: 'local', isRows: true, shorterOutput: rows.shorter });
  if (decider && blocks.length && (!passages.length || passages.length > CLEAR_PLACES)) {
    const picked = await ctx.askModel(await ctx.fullSnapshot(), (situation) => decider.pickText(situation, blocks));
    if (picked.length) return report(picked);
  }
  const detail = passages.length > MOST_PLACES ? `the first ${MOST_PLACES} of ${passages.length} places` : undefined;
  const shown = passages.slice(0, MOST_PLACES);
  // A passage is dropped if an earlier passage contains it, as a heading's section contains its lines.
  const distinct = shown.filter(
    (passage, index) => !shown.slice(0, index).some((earlier) => passage.every((block) => earlier.includes(block))),
  );
  if (distinct.length) return report(distinct.flat(), { detail, by: 'local' });
  const page = await ctx.snapshot();
  throw new Halted(
    detectBlocker(page, ctx.run.log.history, step.text) ??
      explain(page, warning ? `${quote(words)} (${warning})` : quote(words), 'no_match'),
  );
}
