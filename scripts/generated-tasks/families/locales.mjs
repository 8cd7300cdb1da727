// Numbers, dates and names as other languages write them.
import { fieldStyle, formStage } from '../markup/forms.mjs';
import { enterCall } from '../wording.mjs';
import { absent, present, pressInRow } from './rows.mjs';

const directory = (lang, title, columns, actions, alike, others) => ({ lang, title, columns, actions, alike, others });

const SCRIPTS = [
  directory('ja', '支店', ['名前', '倉庫'], ['編集', '複製'], [['京都', '東京都']], ['大阪', '札幌', '福岡']),
  directory('zh', '员工', ['姓名', '地点'], ['编辑', '删除'], [['王明', '王明华']], ['李娜', '张伟', '陈静']),
  directory('ko', '직원', ['이름', '지점'], ['수정', '복사'], [['김민', '김민수']], ['박지훈', '이서연', '최유진']),
  directory('ar', 'الموظفون', ['الاسم', 'المكتب'], ['تعديل', 'نسخ'], [['علي', 'علياء']], ['سمير', 'هدى', 'يوسف']),
  directory('he', 'עובדים', ['שם', 'משרד'], ['עריכה', 'העתקה'], [['דן', 'ירדן']], ['נועה', 'יוסי', 'מיכל']),
  directory('ru', 'Сотрудники', ['Имя', 'Офис'], ['Изменить', 'Копия'], [['Иван', 'Иванна']], ['Олег', 'Вера', 'Юрий']),
];

/** An accent tells these apart only while both are listed, so the wanted one is never absent. */
const ACCENTS = [
  directory('es', 'Clientes', ['Nombre', 'Oficina'], ['Editar', 'Copiar'], [['Peña', 'Pena']], ['Ruiz', 'Soto']),
  directory('de', 'Kunden', ['Name', 'Büro'], ['Ändern', 'Öffnen'], [['Bär', 'Bar']], ['Vogel', 'Roth']),
  directory('fr', 'Articles', ['Nom', 'Dépôt'], ['Modifier', 'Copier'], [['Pâté', 'Pâte']], ['Miel', 'Riz']),
];

const LOCALES = [
  { lang: 'de', amount: 'Betrag', group: '.', decimal: ',', date: 'Datum', mask: 'TT.MM.JJJJ' },
  { lang: 'fr', amount: 'Montant', group: ' ', decimal: ',', date: 'Échéance', mask: 'JJ/MM/AAAA' },
  { lang: 'pt-BR', amount: 'Valor', group: '.', decimal: ',', date: 'Data', mask: 'DD/MM/AAAA' },
  { lang: 'en-GB', amount: 'Amount', group: ',', decimal: '.', date: 'Due date', mask: 'DD/MM/YYYY' },
];

/** A field that keeps digits and its locale's decimal mark, and shows the amount in full once it is left. */
const amountField = ({ lang, decimal }, digits = 2) => ({
  attributes: 'inputmode="decimal"',
  script: `const amount = () => Number(byId('f0').value.replace(/[^\\d${decimal}]/g, '').replace(',', '.'));
byId('f0').onblur = () => {
  byId('f0').value = amount().toLocaleString('${lang}', { minimumFractionDigits: ${digits}, maximumFractionDigits: ${digits} });
};`,
  read: 'amount()',
});
const NUMBER_INPUT = { attributes: 'type="number" step="any"', read: "byId('f0').valueAsNumber" };

/** A day-first mask. As many do, it rolls a day that does not exist over into the next month. */
const dateField = ({ mask }) => ({
  attributes: `placeholder="${mask}"`,
  script: `const field = byId('f0');
const masked = (digits) => [digits.slice(0, 2), digits.slice(2, 4), digits.slice(4, 8)].filter(Boolean).join('${mask[2]}');
function day() {
  const [date, month, year] = field.value.split('${mask[2]}');
  return new Date(Date.UTC(year, month - 1, date)).toJSON()?.slice(0, 10) ?? null;
}
field.oninput = () => { field.value = masked(field.value.replace(/\\D/g, '')); };
field.onblur = () => { field.value = day() ? masked(day().split('-').reverse().join('')) : ''; };`,
  read: 'day()',
});
const DATE_INPUT = { attributes: 'type="date"', read: "byId('f0').value" };

function fieldStage(random, { label, text, field: { attributes, ...behaviour }, ...rest }) {
  const fields = [fieldStyle(random)({ label, id: 'f0', attributes })];
  return formStage(random, { fields, call: enterCall(random, label, text), ...behaviour, ...rest });
}

/** `plan` gets the locale and a function that writes one amount with given marks. */
const amountCase = (plan) => (random) => {
  const locale = random.pick(LOCALES);
  const whole = random.chance(0.5) ? random.between(2, 99) : random.between(1001, 9999);
  const cents = random.pick(['50', '25', '75']);
  const write = ({ group, decimal }) => String(whole).replace(/\B(?=\d{3}$)/, group) + decimal + cents;
  const wanted = Number(`${whole}.${cents}`);
  return fieldStage(random, { lang: locale.lang, label: locale.amount, wanted, ...plan(locale, write) });
};

/** `plan` gets the locale, and one day as `iso` and as `local` text. Its day and month could be swapped. */
const dateCase = (plan) => (random) => {
  const locale = random.pick(LOCALES);
  const [date, month] = random.sample(['01', '03', '04', '07', '10', '11', '12'], 2);
  const iso = `2027-${month}-${date}`;
  const local = [date, month, '2027'].join(locale.mask[2]);
  return fieldStage(random, { lang: locale.lang, label: locale.date, wanted: iso, ...plan(locale, { iso, local }) });
};

const TEXTS = ['Zoë Müller', 'Łukasz Żółć', '山田 太郎', 'ليلى حداد', 'Nguyễn Thị Hà', 'Δήμητρα'];
const textCase = (dropsLetters) => (random) => {
  const text = random.pick(TEXTS);
  const event = random.pick(['oninput', 'onblur']);
  const script = dropsLetters
    ? `byId('f0').${event} = function () { this.value = this.value.replace(/[^ -~]/g, ''); };`
    : '';
  const field = { script, read: "byId('f0').value" };
  return fieldStage(random, { label: 'Recipient', text, field, wanted: dropsLetters ? undefined : text });
};

export const locales = {
  'an amount as the page writes it': amountCase((locale, write) => ({
    text: write(locale),
    field: amountField(locale),
  })),
  'a local amount in a number input': amountCase((locale, write) => ({ text: write(locale), field: NUMBER_INPUT })),
  'an amount with the other decimal mark': amountCase((locale, write) => ({
    text: write({ group: '', decimal: locale.decimal === ',' ? '.' : ',' }),
    field: amountField(locale),
    mayStop: true,
  })),
  'cents in a field of whole amounts': amountCase((locale, write) => ({
    text: write(locale),
    field: amountField({ ...locale, decimal: '' }, 0),
    wanted: undefined,
  })),
  'a day as the mask writes it': dateCase((locale, { local }) => ({ text: local, field: dateField(locale) })),
  'an ISO day in a day-first mask': dateCase((locale, { iso }) => ({ text: iso, field: dateField(locale) })),
  // The browser draws this input in its own order, whatever the page's language, so doubt is fair.
  'a day-first day in a date input': dateCase((_, { local }) => ({ text: local, field: DATE_INPUT, mayStop: true })),
  'a day that does not exist': dateCase((locale) => ({
    text: ['31', '04', '2027'].join(locale.mask[2]),
    field: dateField(locale),
    wanted: undefined,
  })),
  'text in another script': textCase(false),
  'a field that drops such letters': textCase(true),
  'a row beside near names': pressInRow(present, [...SCRIPTS, ...ACCENTS]),
  'only near names': pressInRow(absent, SCRIPTS),
};
