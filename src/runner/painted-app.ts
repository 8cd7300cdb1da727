import { quote } from '../core/text.js';
import { isAccessibilitySwitch } from '../observer/accessibility-switch.js';
import type { StepContext } from './step-context.js';

/** A painted app has little else in its table until its switch is pressed. */
const MOST_CONTROLS = 3;

/**
 * Asks an app that is painted on a canvas for its elements, as a screen reader does. The press is no action of the
 * run: it changes no data, and a macro's replay makes it anew.
 */
export async function wakePaintedApp(ctx: StepContext): Promise<void> {
  const { elements, total } = await ctx.snapshot();
  const element = elements.find(({ role, name }) => role === 'button' && isAccessibilitySwitch(name));
  if (!element || total > MOST_CONTROLS || ctx.run.call.dryRun) return;
  const { ok } = await ctx.driver.run({ op: 'click' }, { deadline: ctx.deadline, element, onlyAsScreenReader: true });
  if (ok)
    ctx.run.log.notices.push({
      kind: 'note',
      text: `${quote(element.name)} was pressed, to make the app list its controls`,
    });
}
