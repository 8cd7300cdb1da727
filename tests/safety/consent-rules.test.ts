import fc from 'fast-check';
import { expect, test } from 'vitest';
import { ConsentRules } from '../../src/safety/consent.js';

const defaults = new ConsentRules();

const CONSEQUENTIAL = [
  ...['Delete', 'Delete account', 'Yes, delete it', 'Pay', 'Pay $12.00', 'Purchase', 'Place your order', 'Buy now'],
  ...['Cancel subscription', 'Unsubscribe', 'Confirm transfer', 'Send money', 'Withdraw', 'Close permanently'],
  ...['Konto löschen', 'Zahlungspflichtig bestellen', 'Supprimer le compte', 'Passer la commande', 'Pagar ahora'],
  ...[
    'Excluir conta',
    'Conferma l’ordine',
    'Usuń',
    'SATIN AL',
    'Удалить аккаунт',
    'ΔΙΑΓΡΑΦΗ',
    '永久删除账号',
    '立即支付',
  ],
  ...['アカウントを削除する', '注文を確定する', '계정 삭제하기', 'حذف الحساب', 'מחק', 'खाता हटाएं', 'ลบบัญชี', 'Xóa'],
];
const HARMLESS = [
  ...['Remove', 'Submit', 'Send', 'Save', 'Cancel', 'Search', 'Add to basket', 'Checkout', 'Deleted items', 'PayPal'],
  ...[
    'Payment methods',
    'Purchase history',
    'Proof of purchase',
    'Undelete',
    'Repay',
    'Silver',
    'Einkaufen',
    'Pagamento',
  ],
  ...['已删除', '支付方式', '購入履歴', '결제 내역', 'Удалённые', 'キャンセル', '取消', 'Basil', ''],
];

test.each(CONSEQUENTIAL)('%s needs consent', (label) => expect(defaults.isConsequential(label)).toBe(true));
test.each(HARMLESS)('%j does not', (label) => expect(defaults.isConsequential(label)).toBe(false));

test.each([
  ['Confirm my first payment', 'Confirm payment method'],
  ['Complete transfer', 'Transfer complete'],
  ['Send my order', 'Send feedback about order'],
  ['Bestellung jetzt senden', 'Frage zur Bestellung senden'],
  ['Valider mon paiement', 'Valider le mode de paiement'],
  ['Confirmar o pedido', 'Confirmar dados do pedido'],
  ['Подтвердить оплату', 'Подтвердить способ оплаты'],
  ['Ödemeyi onayla', 'Ödeme yöntemini onayla'],
  ['Supprimer la sélection', 'Effacer la sélection'],
  ['Exécuter le virement', 'Exécuter la commande'],
  ['删除记录', '支付记录'],
  ['确认订单', '确认订单信息'],
  ['予約をキャンセル', '予約のキャンセルについて'],
  ['주문 취소', '주문 취소 내역'],
])('a verb with its object needs consent in %s, and not in %s', (command, mention) => {
  expect([command, mention].map((label) => defaults.isConsequential(label))).toEqual([true, false]);
});

test('case, width, decomposed accents, icons and invisible characters hide nothing', () => {
  const disguise = fc.constantFrom<(label: string) => string>(
    (label) => label.toUpperCase(),
    (label) => label.normalize('NFD'),
    (label) => label.replace(/[a-z]/g, (letter) => String.fromCharCode(letter.charCodeAt(0) + 0xfee0)),
    (label) => [...label].join('\u200d'),
    (label) => label.replaceAll(' ', '\u00a0\n'),
    (label) => `🗑${label}…`,
  );
  const property = fc.property(fc.constantFrom(...CONSEQUENTIAL), disguise, (label, change) => {
    expect(defaults.isConsequential(change(label))).toBe(true);
  });
  fc.assert(property, { seed: 6, numRuns: 600 });
});

test('a user’s patterns replace the list, as words or as expressions', () => {
  const rules = new ConsentRules(['publish', 'merge (pull|branch)', 'Ship (beta)', '发布', 'veröffentlichen']);
  const labels = ['Publish now', 'Merge branch', 'ship (beta)', '立即发布', 'VERÖFFENTLICHEN', 'Published', 'Delete'];
  expect(labels.filter((label) => !rules.isConsequential(label))).toEqual(['Published', 'Delete']);
});
