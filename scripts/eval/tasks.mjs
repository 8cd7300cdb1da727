// Each task has a goal in free words, the right path, and a proof that no model has a say in: the text that the page
// must show (`expect`), what it must tell the site (`reports`), or a script that must hold (`holds`).
import {
  click,
  drag,
  enter,
  hover,
  just,
  scrollArea,
  select,
  selectFromMany,
  toggle,
  type,
  untilOffered,
  upload,
} from './path.mjs';

const task = (page, goal, path, proof) => ({ page, goal, path, ...proof });
const on = (site, tasks) => tasks.map((one) => ({ site, ...one }));
const state = (expression) => ({ holds: `(state => ${expression})(libraryState())` });

const PAGES = [
  task(
    'flights.html',
    'Find nonstop flights for three adults',
    [select('3 adults'), toggle('Nonstop only'), click('"Search"')],
    { expect: 'Results for 3 adults · nonstop' },
  ),
  task(
    'flights.html',
    'I want to fly out of Lisbon',
    [type('Where from?', 'Lisbon'), click('Lisbon (LIS)'), click('"Search"')],
    { expect: 'Leaving from Lisbon (LIS)' },
  ),
  task(
    'flights.html?delay=300',
    'Book the second flight on offer',
    [click('"Search"'), click('"Select"', 'Option 2')],
    { expect: 'You chose option 2' },
  ),
  task('flights.html', 'Look up flights for {{party}}', [select('{{party}}'), click('"Search"')], {
    values: { party: '2 adults' },
    expect: 'Results for 2 adults',
  }),
  task(
    'shop/index.html?basket=',
    'Put a linen apron in my basket',
    [type('Search products', 'linen apron'), enter('Search products'), click('"Linen apron"'), click('Add to basket')],
    { reports: ['added 1 Linen apron'] },
  ),
  task(
    'shop/index.html?basket=',
    'I need two oak spoons',
    [click('All products'), click('Oak spoon'), select('"2"'), click('Add to basket')],
    { reports: ['added 2 Oak spoon'] },
  ),
  task(
    'shop/index.html?basket=2,4,6',
    'Take the pan out of my basket',
    [click('Basket'), click('Remove', 'Cast iron pan')],
    { reports: ['removed Cast iron pan'] },
  ),
  task(
    'shop/basket.html?basket=2,6',
    'Get rid of everything in the basket',
    [click('Remove', 'Linen apron'), click('Remove')],
    { expect: 'Your basket is empty' },
  ),
  task(
    'shop/results.html',
    'Look at the pan lid, but take the pan itself',
    [click('pan lid'), just('BACK'), click('"Cast iron pan"'), click('Add to basket')],
    { reports: ['added 1 Cast iron pan'] },
  ),
  task(
    'shop/index.html',
    'Get me into my account',
    [click('link "Sign in"'), type('Email', '{{login}}', { Password: '{{phrase}}' }), click('button "Sign in"')],
    { values: { login: 'ada@example.com', phrase: 'plum-orchard-42' }, reports: ['signed in ada@example.com'] },
  ),
  task(
    'shop/checkout.html?basket=2',
    'Order it as a gift, by express to Portugal',
    [
      type('Full name', '{{buyer}}', { Email: '{{mail}}', Address: '{{street}}' }),
      select('Portugal'),
      toggle('Express'),
      toggle('Gift wrap'),
      click('Place order'),
    ],
    {
      values: { buyer: 'Ada Byron', mail: 'ada@example.com', street: '12 Elm Road' },
      consent: true,
      reports: ['ordered Ada Byron|ada@example.com|12 Elm Road|Portugal|Express|gift'],
    },
  ),
  task('helpdesk.html', 'Take on ticket 4107', [click('Assign to me', '4107')], { reports: ['Assigned 4107'] }),
  task('helpdesk.html', 'Take on ticket 4122', [click('Show more'), click('Assign to me', '4122')], {
    reports: ['Assigned 4122'],
  }),
  task('helpdesk.html', 'Close tickets 4101 and 4105', [toggle('4101'), toggle('4105'), click('Close selected')], {
    reports: ['Closed 4101 and 4105'],
  }),
  task('helpdesk.html', 'Show me Mei Tanaka’s pending ticket about a refund', [select('"Pending"'), click('4112')], {
    reports: ['opened 4112'],
  }),
  task(
    'helpdesk.html',
    'Look up the coupon ticket from Omar Haddad',
    [type('Search tickets', 'Omar Haddad'), enter('Search tickets'), click('link', 'Coupon')],
    { reports: ['opened 4128'] },
  ),
  task(
    'helpdesk.html',
    'Give ticket 4103 the subject "Moved to Porto."',
    [click('Rename', '4103'), just('ACCEPT_DIALOG', 'Moved to Porto.')],
    { reports: ['Renamed 4103 to Moved to Porto.'] },
  ),
  task(
    'helpdesk.html',
    'Raise a ticket "Late parcel" for kai@example.com in Vietnam',
    [
      click('New ticket'),
      type('Subject', 'Late parcel'),
      type('email', 'kai@example.com'),
      select('"Vietnam"'),
      click('Create'),
    ],
    { reports: ['Created Late parcel|kai@example.com|Vietnam|'] },
  ),
  task(
    'helpdesk.html',
    'Raise a ticket for a Swiss customer',
    [
      click('New ticket'),
      type('Subject', '{{title}}', { Description: '{{details}}' }),
      selectFromMany('Country', 'Switzerland'),
      click('Create'),
    ],
    { values: { title: 'Lost key', details: 'Since Monday' }, reports: ['Created Lost key||Switzerland|Since Monday'] },
  ),
  task('helpdesk.html', 'Where do I see what we are charged?', [click('Billing')], { reports: ['Billing'] }),
  task('species.html', 'Show me the entry on the okapi', [click('Okapi')], { reports: ['Okapi'] }),
  task('species.html', 'Show me the entry on the forest giraffe', [click('Okapi')], { reports: ['Okapi'] }),
];

const GAUNTLET = [
  task('aria-combobox.html', 'I fly business', [click('Cabin'), click('"Business"')], { reports: ['Business'] }),
  task('autocomplete-late.html', 'We are going to Porto', [type('Destination', 'Porto'), click('Porto (OPO)')], {
    reports: ['Porto (OPO)'],
  }),
  task('checkbox-hidden.html', 'Have it wrapped, and keep that setting', [toggle('Gift wrap'), click('Save')], {
    reports: ['wrap=true card=false'],
  }),
  task('cjk-emoji.html', '住所を「東京都港区 3-5」にして保存して', [type('Address', '東京都港区 3-5'), click('Save')], {
    reports: ['東京都港区 3-5'],
  }),
  task(
    'confirm-dialog.html',
    'Restore the default layout and finish',
    [click('Reset layout'), just('ACCEPT_DIALOG'), click('Done')],
    { reports: ['confirmed=true', 'done'] },
  ),
  task(
    'contenteditable.html',
    'Make the saved message say "See you at noon."',
    [type('Message', 'See you at noon.'), click('Save')],
    { reports: ['See you at noon.'] },
  ),
  task('covered-button.html', 'Carry on to the next step', [click('Got it'), click('Continue')], {
    reports: ['dismissed', 'continued'],
  }),
  task('date-input.html', 'We arrive on 2031-03-09, so save that', [type('Arrival', '2031-03-09'), click('Save')], {
    reports: ['2031-03-09'],
  }),
  task('download.html', 'Get me a copy of the entries', [click('Export entries')], { reports: ['downloaded'] }),
  task('drag-html5.html', 'The fence is painted, so move its card', [drag('Paint fence', 'Finished')], {
    reports: ['fence to Finished'],
  }),
  task(
    'enter-submits.html',
    'Do they have a brass hinge?',
    [type('Search the catalogue', 'brass hinge'), enter('Search the catalogue')],
    { reports: ['brass hinge'] },
  ),
  task('file-chooser.html', 'They need note.txt as an attachment', [upload('Attach a file', 'note.txt')], {
    reports: ['note.txt: hello gauntlet'],
  }),
  task('frame-cross-site.html', 'Reserve room B12', [type('Room', 'B12'), click('Hold room')], {
    reports: ['booked B12'],
  }),
  task('hover-menu.html', 'Show my saved searches', [hover('Account'), click('Saved searches')], {
    reports: ['searches'],
  }),
  task('huge-page.html', 'Show me entry 1420', [click('"Entry 1420"')], { reports: ['Entry 1420'] }),
  task(
    'inner-scroller.html',
    'Agree to the house rules',
    [untilOffered(scrollArea('down', 'House rules')), click('I have read them')],
    { reports: ['read'] },
  ),
  task('late-shell.html', 'Start a project', [click('New project')], { reports: ['new'] }),
  task('modal-past-cap.html', 'Get a link to this folder', [click('Share folder'), click('Copy link')], {
    reports: ['copied'],
  }),
  task('popup.html', 'Sign off the proof in the preview', [click('Open preview'), click('Approve proof')], {
    reports: ['approved'],
  }),
  task('range-input.html', 'Turn it up to 70 and keep that', [type('Volume', '70'), click('Save')], {
    reports: ['70'],
  }),
  task('roleless-delegated.html', 'I am after a spade', [click('Garden tools')], { reports: ['garden'] }),
  task('shadow-open.html', 'Call me Wren from now on', [type('Nickname', 'Wren'), click('Save')], {
    reports: ['Wren'],
  }),
  task('virtual-list.html', 'Show me ticket 45', [untilOffered(scrollArea('down', 'Tickets')), click('"Ticket 45"')], {
    reports: ['Ticket 45'],
  }),
];

const APPS = [
  task(
    'mui.html',
    'Make me an editor and apply that',
    [click('Role'), click('"Editor"'), click('Actions'), click('Apply changes'), click('button "Apply"')],
    state("state.published?.role === 'Editor'"),
  ),
  task(
    'mui.html',
    'I live in Sweden',
    [type('Country', 'Sweden'), click('option "Sweden"')],
    state("state.settings.country === 'Sweden'"),
  ),
  task(
    'mui.html',
    'I want alerts by email and a weekly digest',
    [click('Notifications'), toggle('Email alerts'), toggle('Weekly')],
    state("state.settings.emails && state.settings.digest === 'Weekly'"),
  ),
  task(
    'react-select.html',
    'This ticket has high priority',
    [click('Priority'), click('"High"')],
    state("state.priority[0] === 'high'"),
  ),
  task(
    'react-select.html',
    'Hand this to Billing',
    [type('Team', 'Billing'), click('option "Billing"')],
    state("state.team[0] === 'billing'"),
  ),
  task(
    'shoelace.html',
    'Hold a seat for Ada Byron on the testing track',
    [
      type('Full name', 'Ada Byron'),
      click('Track'),
      click('"Testing"'),
      toggle('I accept the terms'),
      click('Review'),
      click('Hold my seats'),
    ],
    state("state.booking?.track === 'testing'"),
  ),
  task(
    'flatpickr.html',
    'We arrive on the 14th of March instead',
    [click('Arrival'), click('March 14')],
    state("state.arrival[0] === '2031-03-14'"),
  ),
  task(
    'quill.html',
    'Announce "Lunch is at one."',
    [type('text field', 'Lunch is at one.')],
    state("state[0].insert.trim() === 'Lunch is at one.'"),
  ),
  task(
    'ag-grid.html',
    'Show only the products named Chisel',
    [type('Product Filter', 'Chisel')],
    state('state.shown < 100'),
  ),
  task(
    'sortable.html',
    'The login is fixed, so move that card next to the booked room',
    [drag('Fix the login', 'Book the room')],
    state("state.done.includes('Fix the login')"),
  ),
  task(
    'swagger-ui.html',
    'Try the API for books by Le Guin',
    [click('button', 'Find books'), click('Try it out'), type('author', 'Le Guin'), click('Execute')],
    state("state.url?.includes('Le%20Guin')"),
  ),
];

const WIKI = [
  task(
    '',
    'Write a note "Harbour walk" that says "Meet at the lighthouse."',
    [
      click('new tiddler'),
      type('New Tiddler', 'Harbour walk'),
      type('Type the text', 'Meet at the lighthouse.'),
      click('Confirm changes'),
    ],
    { holds: "$tw.wiki.getTiddlerText('Harbour walk') === 'Meet at the lighthouse.'" },
  ),
];

export const TASKS = [...on('pages', PAGES), ...on('gauntlet', GAUNTLET), ...on('apps', APPS), ...on('wiki', WIKI)];
