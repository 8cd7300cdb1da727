import { describeFailure, toFailure } from '../../core/failure.js';
import { plural } from '../../core/text.js';
import type { Macro } from '../../macros/file/macro.js';
import { fileNameOf } from '../../macros/file/names.js';
import { requiredParametersOf } from '../../macros/file/parameters.js';
import { wordsOfStep } from '../../macros/wording.js';
import { soundsSensitive } from '../../runner/sensitive.js';
import type { Values } from '../../runner/step.js';
import { deleteMacro, type ExtensionMacro, importMacro, listMacros, macroIn, onStoreChange } from '../macro-store.js';
import { assertStaysInTab } from '../supported-steps.js';
import { button, byId, create, handler, showProblem } from './dom.js';

type StartReplay = (macro: Macro, values: Values) => Promise<void>;

function exportLink(label: string, name: string, source: string): HTMLElement {
  const href = `data:application/json;charset=utf-8,${encodeURIComponent(source)}`;
  return create('a', { href, download: fileNameOf(name) }, label);
}

function replayForm(macro: Macro, replay: StartReplay): HTMLElement {
  const fields = requiredParametersOf(macro).map((name) => {
    const value = Object.hasOwn(macro.defaults ?? {}, name) ? macro.defaults?.[name] : undefined;
    const type = soundsSensitive(name.replaceAll('_', ' ')) ? 'password' : 'text';
    return create('input', { name, type, value: value ?? '', required: value === undefined, autocomplete: 'off' });
  });
  const values = (): Values => Object.fromEntries(fields.map(({ name, value }) => [name, value]));
  return create(
    'form',
    { onsubmit: handler(() => replay(macro, values())) },
    ...fields.map((field) => create('label', {}, field.name, field)),
    create('button', {}, 'Replay'),
  );
}

/** A macro that cannot run here is still listed, with the reason, and can be exported. */
function contentsOf(stored: ExtensionMacro, replay: StartReplay): HTMLElement[] {
  const parts: HTMLElement[] = [];
  try {
    const macro = macroIn(stored);
    const steps = create('ol', {}, ...macro.steps.map((step) => create('li', {}, wordsOfStep(step))));
    const summary = [plural(macro.steps.length, 'step'), macro.goal, macro.start_url].filter(Boolean).join(' · ');
    parts.push(create('details', {}, create('summary', {}, summary), steps));
    assertStaysInTab(macro);
    parts.push(replayForm(macro, replay));
  } catch (error) {
    parts.push(create('p', { className: 'warning' }, describeFailure(toFailure(error).report())));
  }
  return parts;
}

function entryOf(stored: ExtensionMacro, replay: StartReplay): HTMLElement {
  const { name, source, previous } = stored;
  const header = create(
    'header',
    {},
    create('h3', {}, name),
    exportLink('Export', name, source),
    ...(previous ? [exportLink('Export the version before', name, previous)] : []),
    button('Delete', () => confirm(`Delete the macro "${name}" from the extension?`) && deleteMacro(name)),
  );
  return create('article', {}, header, ...contentsOf(stored, replay));
}

export async function showMacros(replay: StartReplay): Promise<void> {
  const draw = async (): Promise<void> => {
    const entries = (await listMacros()).map((stored) => entryOf(stored, replay));
    byId('macros').replaceChildren(...entries);
  };
  const picker = byId<HTMLInputElement>('import');
  picker.onchange = handler(async () => {
    // One bad file does not keep the others out.
    for (const file of picker.files ?? []) await importMacro(file).catch(showProblem);
    picker.value = '';
  });
  onStoreChange(() => draw().catch(showProblem));
  await draw();
}
