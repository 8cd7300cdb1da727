// Starts the extension's panel for the tab that its address names.
import { Failure } from '../../core/failure.js';
import { AttachedTab } from '../attached-tab.js';
import { domainPolicyOf, loadDomainLists, saveDomainLists } from '../domain-lists.js';
import { byId, handler, showProblem } from './dom.js';
import { showMacros } from './macro-list.js';
import { ReplayView } from './replay-view.js';
import { TableView } from './table-view.js';

async function showDomainLists(): Promise<void> {
  const [allow, deny] = [byId<HTMLInputElement>('allow'), byId<HTMLInputElement>('deny')];
  ({ allow: allow.value, deny: deny.value } = await loadDomainLists());
  byId('domains').onchange = handler(async () => {
    const lists = { allow: allow.value, deny: deny.value };
    // A list with a mistake is saved too. It then stops replays, whereas the older list would let them run unnoticed.
    await saveDomainLists(lists);
    domainPolicyOf(lists);
  });
}

async function attachToTab(tabId: number): Promise<ReplayView> {
  const tab = await AttachedTab.attach(tabId);
  // The attachment belongs to the extension, and would outlive this window.
  addEventListener('pagehide', () => tab.connection.close());
  tab.connection.root.closed.on(({ code, message }) =>
    showProblem(new Failure(code, message, 'Reload this window, or press the extension’s button on another tab')),
  );
  const table = new TableView(tab);
  table.show(await tab.read());
  void table.follow();
  return new ReplayView(tab, table);
}

const replays = attachToTab(Number(new URLSearchParams(location.search).get('tab')));
// Macros can be imported and exported even where the tab cannot be read.
const macros = showMacros(async (macro, values) => (await replays).start(macro, values));
for (const part of [replays, macros, showDomainLists()]) part.catch(showProblem);
