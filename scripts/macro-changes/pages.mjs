// Pages as data, so that a change can say exactly which control is still the recorded one.
// A page has sections, a section has rows, and a row has cells and controls. Each control reports its key when used.

const press = (label, tag = 'button') => ({ id: label, label, tag });
const field = (label, tag = 'input') => ({ id: label, label, tag });
const row = (cells, ...controls) => ({ id: cells.join('/') || controls[0].id, cells, controls });
const section = (title, layout, rows) => ({ id: title, title, layout, rows });

const GOODS = [
  ['Wool scarf', '€31.00', '12 in stock'],
  ['Linen apron', '€24.00', '3 in stock'],
  ['Oak board', '€48.50', '7 in stock'],
  ['Clay mug', '€9.00', '40 in stock'],
];
const goods = (...labels) => GOODS.map((cells) => row([...cells], ...labels.map((label) => press(label))));
const address = () => [
  row([], field('Street')),
  row([], field('Town')),
  row([], field('Leave at the door', 'checkbox')),
];

/** `aims` are the recorded controls, in order, each as its section, row and place in the row. */
export const PAGES = {
  'product table': () => ({
    sections: [section('Catalogue', 'table', goods('Add to basket', 'Compare'))],
    aims: [[0, 1, 0]],
  }),
  'product cards': () => ({
    sections: [section('New this week', 'cards', goods('Add to basket'))],
    aims: [[0, 1, 0]],
  }),
  'two lists': () => ({
    sections: [
      section('Basket', 'list', goods('Remove').slice(0, 3)),
      section('Saved for later', 'list', goods('Remove').slice(1)),
    ],
    aims: [[1, 0, 0]],
  }),
  invoices: () => ({
    sections: [
      section('Invoices', 'table', [
        row(['Acme', 'Invoice 1040', '2 Dec 2026', '€120.00'], press('Archive')),
        row(['Acme', 'Invoice 1041', '9 Dec 2026', '€80.00'], press('Archive')),
        row(['Globex', 'Invoice 1042', '9 Dec 2026', '€80.00'], press('Archive')),
      ]),
    ],
    aims: [[0, 1, 0]],
  }),
  'lone row': () => ({
    sections: [
      section('Requests', 'table', [
        row(['Ada Lovelace', 'Editor access', '2 hours ago'], press('Approve'), press('Decline')),
      ]),
    ],
    aims: [[0, 0, 0]],
  }),
  'named links': () => ({
    sections: [
      section(
        'Results',
        'list',
        GOODS.map(([name, price]) => row([price], { ...press(name, 'a'), namesItem: true })),
      ),
    ],
    aims: [[0, 1, 0]],
  }),
  'icon buttons': () => ({
    sections: [
      section(
        'Files',
        'list',
        ['Budget', 'Minutes', 'Roadmap'].map((name) =>
          row([name, '5 Dec 2026'], press('star', 'icon'), press('trash', 'icon')),
        ),
      ),
    ],
    aims: [[0, 1, 0]],
  }),
  toolbar: () => ({
    sections: [
      section('Mail', 'plain', [row([], press('Inbox (3)'), press('Drafts (1)'), press('Notifications 12'))]),
      section('Today', 'plain', [row([], press('Check in for 26 Dec 2026'), press('Show 14 comments'))]),
    ],
    aims: [
      [0, 0, 0],
      [1, 0, 0],
      [1, 0, 1],
    ],
  }),
  'address form': () => ({
    sections: [
      section('Billing address', 'fields', address()),
      section('Delivery address', 'fields', address()),
      section('Finish', 'plain', [row([], press('Save address'), press('Discard'))]),
    ],
    aims: [
      [1, 0, 0],
      [1, 2, 0],
      [2, 0, 0],
    ],
  }),
  'Chinese list': () => ({
    sections: [
      section(
        '商品',
        'list',
        ['羊毛围巾', '亚麻围裙', '橡木砧板'].map((name) => row([name, '¥120', '3件'], press('加入购物车'))),
      ),
    ],
    aims: [[0, 1, 0]],
  }),
};

export const keyOf = ({ section, row, control }) => [section.id, row.id, control.id].join(' > ');

/** A fresh copy of a page, whose aims hold the very objects that a change then moves or alters. */
export function build(name) {
  const { sections, aims } = PAGES[name]();
  const aimAt = ([s, r, c]) => ({
    section: sections[s],
    row: sections[s].rows[r],
    control: sections[s].rows[r].controls[c],
  });
  return { sections, aims: aims.map(aimAt), style: { prefix: 'ui', wrappers: 0 } };
}

/** `tag` goes before every report. Ids are positions, as many frameworks make them. */
export function render({ sections, style, banner = '' }, tag) {
  const keys = [];
  const wrap = (html) => '<span>'.repeat(style.wrappers) + html + '</span>'.repeat(style.wrappers);
  const named = (kind) => `class="${style.prefix}-${kind}"`;

  function controlHtml(place) {
    const { label, tag: kind } = place.control;
    const own = `id="${style.prefix}-${keys.push(keyOf(place)) - 1}" ${named('control')}`;
    if (kind === 'input') return `<label>${label} <input ${own}></label>`;
    if (kind === 'checkbox') return `<label><input type="checkbox" ${own}> ${label}</label>`;
    if (kind === 'icon') return `<button ${own}><i class="icon-${label}"></i></button>`;
    return kind === 'a' ? `<a href="#" ${own}>${label}</a>` : `<button ${own}>${label}</button>`;
  }

  function rowHtml(section, row) {
    const controls = row.controls.map((control) => wrap(controlHtml({ section, row, control }))).join(' ');
    const cells = (open, close) => row.cells.map((cell) => open + wrap(cell) + close);
    if (section.layout === 'table')
      return `<tr ${named('row')}>${cells('<td>', '</td>').join('')}<td>${controls}</td></tr>`;
    const lines = cells('<div>', '</div>');
    if (section.layout === 'list') return `<li ${named('row')}>${lines.join('')}${controls}</li>`;
    if (section.layout === 'cards' && lines.length) lines[0] = cells('<h3>', '</h3>')[0];
    return `<div ${named('row')}>${lines.join('')}${controls}</div>`;
  }

  function sectionHtml(section) {
    const rows = section.rows.map((row) => rowHtml(section, row)).join('');
    if (section.layout === 'fields') return `<fieldset><legend>${section.title}</legend>${rows}</fieldset>`;
    const box = { table: 'table', list: 'ul' }[section.layout] ?? 'div';
    const list = `<${box} ${named('rows')}>${rows}</${box}>`;
    return `<section><h2>${section.title}</h2>${'<div>'.repeat(style.wrappers)}${list}${'</div>'.repeat(style.wrappers)}</section>`;
  }

  const body = sections.map(sectionHtml).join('');
  return `<title>Fixture</title><style>button { min-width: 24px; min-height: 24px }</style>${banner}<main>${body}</main><p id="log"></p>
    <script>
      ${JSON.stringify(keys)}.forEach((key, at) => {
        const control = byId('${style.prefix}-' + at);
        control.addEventListener(control.type === 'text' ? 'input' : 'click', (event) => {
          if (control.localName === 'a') event.preventDefault();
          byId('log').textContent = 'Done';
          report(${JSON.stringify(tag)} + ' ' + key);
        });
      });
    </script>`;
}
