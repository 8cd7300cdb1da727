import { parseChord } from '../../../browser/input/keys.js';
import { pollTab } from '../../../browser/query/search.js';
import { Failure } from '../../../core/failure.js';
import { TIMEOUTS } from '../../../core/timeouts.js';
import type { CellPlan } from '../../../observer/page/input/kinds/cell.js';
import type { FieldPlan } from '../../../observer/page/input/kinds/index.js';
import type { OpContext } from '../../op-context.js';
import { pressKey } from '../keys.js';
import { press } from '../pointer.js';
import { type Field, readBack, type Writer, type Written } from './writer.js';

/** A grid answers the focus from outside by selecting its first cell, so it takes a second try to reach another. */
const TRIES = 2;

/** Enter edits the selected cell, so nothing is pressed until the grid says that it is this one. */
async function selectCell(ctx: OpContext, { document, id }: Field): Promise<void> {
  const { deadline, session } = ctx;
  for (let tries = 0; tries < TRIES; tries++) {
    await ctx.send(() => document.call(deadline, 'focusCell', id), document);
    await ctx.settle(document);
    const look = (): Promise<boolean> => document.call(deadline, 'isCellSelected', id);
    if (await pollTab(session, look, { deadline, timeoutMs: TIMEOUTS.optionalTarget, until: Boolean })) return;
  }
  throw new Failure('not_applied', 'the grid did not select the cell', 'Take a screenshot, and double-click the cell');
}

async function openEditor(ctx: OpContext, { document, id }: Field, isPainted: boolean): Promise<void> {
  if (!isPainted) return press(ctx, await ctx.inspect(document, id), { count: 2 });
  await selectCell(ctx, { document, id });
  await pressKey(ctx, parseChord('Enter', false));
}

/** The cell's editor is written by the writer of its own kind, and Enter closes it again. */
export function cellWriter(writerFor: (plan: FieldPlan) => Writer<FieldPlan>): Writer<CellPlan> {
  return {
    async write(ctx, document, { id, isPainted }, typing) {
      const { deadline, session } = ctx;
      const limits = { deadline, timeoutMs: TIMEOUTS.idlePage };
      const before = await document.call(deadline, 'revealCell', id);
      await openEditor(ctx, { document, id }, isPainted);
      const editor = await pollTab(session, () => document.call(deadline, 'editorOfCell', id), {
        ...limits,
        until: (found) => found !== undefined,
      });
      if (editor === undefined)
        throw new Failure('not_applied', 'the cell opened no text editor', 'Read the page for what it opened');
      const text = typing.placement === 'append' ? before + typing.text : typing.text;
      const plan = await document.call(deadline, 'planTyping', editor, text, 'replace');
      const writer = writerFor(plan);
      const entry = { ...typing, text: writer.convert?.(plan, text) ?? text, placement: 'replace' } as const;
      const typed = await writer.write(ctx, document, plan, entry);
      if (typed?.verdict === 'different') {
        await pressKey(ctx, parseChord('Escape', false));
        return typed;
      }
      await document.call(deadline, 'holdBackSubmit', true);
      await pressKey(ctx, parseChord('Enter', false)).finally(() => document.post(deadline, 'holdBackSubmit', false));
      const read = async (): Promise<Written> => {
        const now = isPainted ? id : await document.call(deadline, 'editedCell', id);
        return now === undefined ? null : readBack(ctx, document, { kind: 'cell', ids: [now], typed: text });
      };
      // A grid may draw the new value a little later.
      const isFinal = (reading: Written): boolean => (reading ? reading.verdict !== 'different' : isPainted);
      const reading = await pollTab(session, read, { ...limits, until: isFinal });
      if (reading || isPainted) return reading;
      const cause = 'the text was entered, and the cell cannot be found again to read it back';
      throw new Failure('not_applied', cause, 'Read the grid for what it now holds');
    },
  };
}
