import { parseChord } from '../../../browser/input/keys.js';
import { pollTab } from '../../../browser/query/search.js';
import { Failure } from '../../../core/failure.js';
import { TIMEOUTS } from '../../../core/timeouts.js';
import type { CellPlan } from '../../../observer/page/input/kinds/cell.js';
import type { FieldPlan } from '../../../observer/page/input/kinds/index.js';
import { pressKey } from '../keys.js';
import { readBack, type Writer } from './writer.js';

/** Enter opens the cell's editor, which is written by the writer of its own kind, and Enter closes it again. */
export function cellWriter(writerFor: (plan: FieldPlan) => Writer<FieldPlan>): Writer<CellPlan> {
  return {
    async write(ctx, document, { id }, typing) {
      const { deadline, session } = ctx;
      const pressEnter = (): Promise<void> => pressKey(ctx, parseChord('Enter', false));
      const limits = { deadline, timeoutMs: TIMEOUTS.idlePage };
      const before = await document.call(deadline, 'revealCell', id);
      await document.call(deadline, 'focusElement', id);
      await ctx.settle(document);
      await pressEnter();
      const editor = await pollTab(session, () => document.call(deadline, 'editorOfCell', id), {
        ...limits,
        until: (found) => found !== undefined,
      });
      if (editor === undefined)
        throw new Failure('not_applied', 'the cell opened no text editor at Enter', 'Read the page for what it opened');
      const text = typing.placement === 'append' ? before + typing.text : typing.text;
      const plan = await document.call(deadline, 'planTyping', editor, text, 'replace');
      const writer = writerFor(plan);
      const entry = { ...typing, text: writer.convert?.(plan, text) ?? text, placement: 'replace' } as const;
      const typed = await writer.write(ctx, document, plan, entry);
      if (typed?.verdict === 'different') {
        await pressKey(ctx, parseChord('Escape', false));
        return typed;
      }
      await pressEnter();
      // The table for screen readers follows the canvas a little later.
      return pollTab(session, () => readBack(ctx, document, { kind: 'cell', ids: [id], typed: text }), {
        ...limits,
        until: (reading) => reading?.verdict !== 'different',
      });
    },
  };
}
