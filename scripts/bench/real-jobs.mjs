// Five tasks of the real-app suite, one in each of five apps. This product is given the suite's own steps, and the
// others a `route`. `signIn` is the route from the app's sign-in page, and `undo(app)` puts its store back.
import { renameSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { PASSWORD } from '../apps/task.mjs';
import { click, doubleClick, fill, key, onNextPage, press, until } from './route.mjs';

const variant = (row, name, code) => [
  { ...fill(`#id_variant_set-${row}-name`, 'textbox', name), nth: -4 + 2 * row },
  { ...fill(`#id_variant_set-${row}-code`, 'textbox', code), nth: -3 + 2 * row },
];

const django = {
  task: 'add a record with inline rows',
  signIn: [
    onNextPage(until('[type=submit]')),
    fill('#id_username', 'textbox "Username', 'boss'),
    fill('#id_password', 'textbox "Password', PASSWORD),
    click('[type=submit]', 'button "Log in"'),
  ],
  route: () => [
    onNextPage(until('body:has(.select2) .add-row a')),
    click('.select2-selection', 'combobox'),
    until('.select2-results__option:nth-child(3)'),
    { ...click('.select2-results__option:nth-child(3)', 'option "Cobalt Works"'), verbose: true },
    click('.add-row a', 'link "Add another Variant"'),
    click('.add-row a', 'link "Add another Variant"'),
    fill('#id_name', 'textbox "Name', 'Gadget'),
    fill('#id_price', 'spinbutton "Price', '19.99'),
    ...variant(0, 'Small', 'G-S'),
    ...variant(1, 'Large', 'G-L'),
    click('[name=_save]', 'button "Save"'),
  ],
  navigates: true,
  undo: (app) => app.sql("delete from shop_variant; delete from shop_product where name = 'Gadget'"),
};

const dokuwiki = {
  task: 'create a page',
  signIn: [
    onNextPage(until('.login a')),
    click('.login a', 'link "Log In"'),
    onNextPage(until('#dw__login [type=submit]', 'Remember me')),
    fill('[name=u]', 'textbox "Username', 'boss'),
    fill('[name=p]', 'textbox "Password', PASSWORD),
    click('#dw__login [type=submit]', 'button "Log In"'),
  ],
  route: ({ text }) => [
    onNextPage(until('#dokuwiki__pagetools .create a')),
    key('#dokuwiki__pagetools .create a', 'link "Create this page', 'Enter'),
    onNextPage(until('#edit__summary', 'Edit summary')),
    fill('#wiki__text', 'textbox .*multiline', text),
    fill('#edit__summary', 'textbox "Edit summary', 'first draft'),
    key('#edbtn__save', 'button "Save"', 'Enter'),
  ],
  navigates: true,
  undo({ store }) {
    for (const file of ['pages/minutes.txt', 'meta/minutes.changes', 'meta/minutes.meta', 'meta/minutes.indexed'])
      rmSync(join(store, 'data', file), { force: true });
  },
};

const picker = (field) => `.issue-sidebar-combo:has([name=${field}]) .dropdown`;

const gitea = {
  task: 'file an issue with label and milestone',
  signIn: [
    onNextPage(until('form .primary.button')),
    fill('#user_name', 'textbox "Username', 'boss'),
    fill('#password', 'textbox "Password', PASSWORD),
    click('form .primary.button', 'button "Sign In"'),
  ],
  route: () => [
    onNextPage(until('.issue-list-new')),
    key('.issue-list-new', 'link "New Issue"', 'Enter'),
    onNextPage(until(`${picker('milestone_id')}[role=combobox]`, 'No Milestone')),
    // The lower list goes first, since the list of labels stays open and would cover it.
    click(picker('milestone_id'), 'combobox .*value="Milestone"'),
    until(`${picker('milestone_id')} .item[data-value="1"]`, 'Spring'),
    click(`${picker('milestone_id')} .item[data-value="1"]`, 'link " ?Spring"'),
    click(picker('label_ids'), 'combobox .*value="Labels"'),
    until(`${picker('label_ids')} .item[data-value="3"]`, 'urgent'),
    click(`${picker('label_ids')} .item[data-value="3"]`, 'link " ?urgent'),
    fill('#issue_title', 'textbox "Title"', 'Login is slow'),
    fill('textarea[name=content]', 'textbox "Leave a comment"', 'It takes 9 seconds'),
    key('#new-issue .primary.button', 'button "Create Issue"', 'Enter'),
  ],
  navigates: true,
  undo: (app) =>
    app.sql(`delete from issue where id > 25; update issue_index set max_index = 25;
      update sqlite_sequence set seq = 25 where name = 'issue';
      ${['issue_label', 'issue_user', 'comment'].map((table) => `delete from ${table} where issue_id > 25;`).join('')}`),
};

const nodered = {
  task: 'rename the flow',
  route: () => [
    onNextPage(until('body:has(#red-ui-loading-progress[style*=none]) #red-ui-tab-f1', 'Ticker')),
    doubleClick('#red-ui-tab-f1 a', 'link "Flow 1"'),
    until('#node-input-name', 'Edit flow'),
    fill('#node-input-name', 'textbox .*value="Flow 1"', 'Sensors'),
    key('#node-dialog-ok', 'button "Done"', 'Enter'),
    until('#red-ui-header:has(#red-ui-header-shade[style*=none]) #red-ui-header-button-deploy:not(.disabled)'),
    click('#red-ui-header-button-deploy', 'link ".*Deploy"'),
  ],
  undo(app) {
    const flows = JSON.parse(app.file('flows.json'));
    return app.api(
      '/flows',
      flows.map((node) => (node.type === 'tab' ? { ...node, label: 'Flow 1' } : node)),
    );
  },
};

const DRAFT = '.jp-DirListing-item[title*="draft.txt"]';

const jupyter = {
  task: 'rename a file',
  signIn: [
    onNextPage(until('#login_submit')),
    fill('#password_input', 'textbox "Password', 't0ken'),
    click('#login_submit', 'button "Log in"'),
  ],
  route: () => [
    onNextPage(until(`body:not(:has(#jupyterlab-splash)) ${DRAFT}`, 'draft.txt')),
    click(DRAFT, '"draft.txt"'),
    press('F2', '.lm-Menu-item[data-command="filebrowser:rename"]'),
    until('.jp-DirListing-editor'),
    fill('.jp-DirListing-editor', 'textbox .*value="draft.txt"', 'final.txt'),
    press('Enter'),
  ],
  undo(app) {
    if (app.file('files/final.txt')) renameSync(join(app.store, 'files/final.txt'), join(app.store, 'files/draft.txt'));
  },
};

/** By the app's name in the suite. `navigates` says that the proof shows in a new document. */
export const REAL_JOBS = { django, dokuwiki, gitea, nodered, jupyter };
