// The wordings that need consent unless JEVMCP_CONFIRM_PATTERNS replaces them. All are regular expressions, which match
// whole words in any case, with or without accents.

/** What a press does: it destroys data, moves money, or ends something that was paid for or signed up to. */
export type Effect = 'delete' | 'pay' | 'cancel';

const MY = '(?:(?:a|my|your|the|this|these|all) )?';
/** What follows a Chinese, Japanese or Korean verb when it is only the topic, as in "payment method". */
const ABOUT_ZH = '(?!方式|方法|指南|须知|政策|说明|済|履歴|者|日|ポリシー|ガイド|について)';
const ABOUT_JA = '(?!済|履歴|方法|手段|者|日|ポリシー|ガイド|について)';
const ABOUT_KO = '(?! ?(?:된|됨|내역|수단|방법|후기|가이드|설정|정보|정책|안내))';

const DELETE = [
  // English
  'delete|erase|destroy|obliterate|wipe|purge|shred|factory reset|(?:confirm|request) (?:\\w+ )?(?:deletion|removal)',
  `(?:empty|move (?:\\S+ ){0,3}to|send to) ${MY}(?:trash|bin|recycle bin|wastebasket)|^trash (?:it|this|these|selected|all)`,
  '(?:permanently|irreversibly) (?:remove|close|discard)|(?:remove|close|discard) (?:\\S+ ){0,3}(?:permanently|forever|for good)',
  `(?:remove|close|deactivate|terminate) ${MY}(?:account|profile$)|(?:remove|clear|reset) ${MY}(?:\\S+ )?(?:data|history|backups)`,
  'factory (?:settings|defaults)|format (?:the )?(?:drive|disk|volume|card)|remove from (?:the )?(?:server|disk|device)|disband',
  `(?:drop|truncate) ${MY}(?:table|database|collection|schema)|^terminate`,
  // German
  'löschen|vernichten|(?:endgültig|dauerhaft|konto|daten) entfernen|konto (?:schließen|auflösen)|papierkorb leeren|in den papierkorb|löschung bestätigen',
  // French
  'supprimer|effacer|détruire|(?:vider|à|dans|vers) la corbeille|confirmer la suppression|fermer (?:le|mon) compte',
  // Spanish, Portuguese and Italian
  'eliminar|borrar|suprimir|excluir|apagar|deletar|destruir|(?:vaciar|esvaziar|(?:mover|enviar) (?:a|para)) (?:la |a )?(?:papelera|lixeira)',
  'confirmar (?:la |el |a )?(?:eliminación|borrado|exclusão)|(?:cerrar|encerrar|fechar) (?:la |mi |a |minha )?(?:cuenta|conta)',
  'elimina(?:re)?|cancella(?:re)?|(?:svuota(?: il)?|sposta nel) cestino|chiudi (?:l.|il )?(?:account|conto)|conferma (?:l.|la )?(?:eliminazione|cancellazione)',
  // Dutch and the Nordic languages
  'verwijder(?:en)?|wissen$|prullenbak (?:legen|leegmaken)|naar (?:de )?prullenbak|account (?:opheffen|sluiten)|radera|slett|slet|poista',
  // Polish, Czech and Turkish
  'usuń|usunąć|skasuj|wymaż|opróżnij kosz|przenieś do kosza|zamknij konto|potwierdź usunięcie|smazat|sil|silmek|(?:çöp kutusunu|çöpü) boşalt|çöp kutusuna|hesab(?:ım)?ı kapat',
  // Russian, Ukrainian and Greek
  'удалить|стереть|уничтожить|(?:очистить|переместить в) корзину|подтвердить удаление|видалити|διαγραφή',
  // Chinese, Japanese and Korean. The exceptions are states, such as "deleted".
  `(?<![已未待]|最近)(?:删除|刪除)${ABOUT_ZH}|抹掉|销毁|(?:彻底|永久)(?:清除|移除)|(?:清空|移[至到入])(?:回收站|垃圾桶|废纸篓)|注销(?:账号|账户|帐号)`,
  `(?:削除|消去)${ABOUT_JA}|ゴミ箱(?:を空|[にへ](?:移動|入れ))`,
  `삭제${ABOUT_KO}|휴지통(?: ?비우기|으로)`,
  // Arabic, Hebrew, Hindi, Thai, Vietnamese and Indonesian
  'حذف|احذف|מחק|מחיקה|מחיקת|हटाएं|हटाएँ|मिटाएं|(?<![ก-๛])ลบ|xóa|hapus',
];

const PAY = [
  // English
  'pay|purchase|withdraw|donate|^(?:buy|order|pre-?order)$|(?:buy|order|pre-?order|book|reserve|transfer|sell) (?:it )?now',
  'buy (?:for|with|and|it|this|tickets?|credits?)',
  `(?:place|complete|submit|confirm|finish|finali[sz]e|send) ${MY}(?:order|bid|bet|trade|donation)`,
  `(?:start|activate) ${MY}paid|cash out|renew now|settle ${MY}(?:invoice|bill|balance)|check ?out with`,
  `(?:make|confirm|complete|submit|send|authori[sz]e|approve|process) ${MY}(?:payment|transfer|donation|payout|withdrawal)`,
  `(?:confirm|complete|finish) ${MY}(?:booking|reservation|checkout|subscription)|(?:issue|send|confirm) ${MY}refund`,
  `(?:send|transfer|wire) (?:funds|money)|charge ${MY}(?:card|customer)`,
  // German
  'bezahlen|(?:jetzt|und) zahlen|kaufen|bestellen|spenden$|abheben|überweisen|geld senden',
  '(?:jetzt|zahlungspflichtig|kostenpflichtig|verbindlich) (?:buchen|abonnieren)',
  '(?:bestellung|buchung|zahlung|kauf|überweisung) (?:aufgeben|abschicken|absenden|abschließen|bestätigen|ausführen)',
  // French
  'payer|acheter|procéder au paiement|^commander|commander$|faire un don|réserver maintenant|envoyer de l.argent',
  '(?:passer|valider|confirmer|effectuer|finaliser) (?:l[ae] |ma |mon |votre |un |l.)?(?:commande|paiement|virement|réservation|abonnement|achat)',
  // Spanish and Portuguese
  'pagar|comprar|donar|doar|(?:pedir|reservar) (?:ahora|agora|ya)|(?:enviar|transferir) (?:dinero|dinheiro)|retirar fondos|sacar dinheiro',
  '(?:realizar|tramitar|fazer|hacer|finalizar|confirmar|completar|concluir|efectuar|efetuar) (?:el |la |mi |[oa] )?(?:pedido|compra|pago|pagamento|transferencia|reserva|suscripción|assinatura)',
  // Italian
  'paga|acquista|^(?:compra|dona)|(?:compra|ordina|prenota) (?:ora|adesso|subito)|invia denaro',
  '(?:conferma|effettua|invia|completa|concludi) (?:l.|il |la )?(?:ordine|acquisto|pagamento|bonifico|prenotazione|abbonamento)',
  // Dutch and the Nordic languages
  'betalen|betaal|kopen|(?:koop|bestel|boek) nu|nu boeken|doneer|doneren|(?:bestelling|betaling) (?:plaatsen|afronden|bevestigen)|geld overmaken',
  'betala|köp nu|betal|kjøp nå|køb nu|maksa|osta nyt',
  // Polish, Czech and Turkish
  'zapłać|opłać|^kup|kup teraz|kupuję|zamawiam|zamów|złóż zamówienie|(?:wyślij|wykonaj) przelew|zaplatit|koupit|objednat',
  'satın al|(?:ödeme|bağış) yap|ödemeyi (?:yap|onayla|tamamla)|(?:şimdi|hemen) öde|sipariş(?:i)? (?:ver|onayla|tamamla)|para gönder',
  // Russian, Ukrainian and Greek
  'оплатить|купить|заказать|забронировать|пожертвовать|(?:оформить|подтвердить) (?:заказ|подписку|платёж|перевод)',
  '(?:вывести|перевести) (?:деньги|средства)|оплатити|сплатити|купити|замовити|πληρωμή τώρα|αγορά τώρα',
  // Chinese, Japanese and Korean. The exceptions are nouns and states: "payment method", "purchase history".
  `(?<![已未待])(?:支付|付款|购买|購買|捐款)${ABOUT_ZH}(?!记录|記錄|紀錄|历史|宝|寶|设置|設定|信息|密码)`,
  '(?:提交|确认|確認)(?:订单|訂單|订阅|訂閱|预订|預訂|转账|轉帳)|立即(?:抢购|下单|下單|转账|预订|預訂)|提现',
  `(?:購入|送金|出金|決済)${ABOUT_JA}|支払う|今すぐ買う|(?:注文|寄付)する|(?:注文|支払い|予約|振込)を?(?:確定|実行)`,
  `(?:결제|구매|송금|출금)${ABOUT_KO}|(?:주문|기부|이체)하기|(?:예약|주문) ?(?:확정|완료하기)`,
  // Arabic, Hebrew, Hindi, Thai, Vietnamese and Indonesian
  'ادفع|شراء|اشتر|تأكيد (?:الطلب|الدفع)|שלם|קנה|भुगतान करें|खरीदें',
  'ชำระเงิน(?![ก-๛])|ซื้อเลย|ยืนยันการสั่งซื้อ|thanh toán ngay|mua ngay|đặt hàng|bayar|beli sekarang',
];

const CANCEL = [
  `unsubscribe|(?:cancel|end|stop|terminate) ${MY}(?:order|subscription|booking|reservation|membership|plan|contract)|^void \\S+`,
  'abbestellen|kündigen|(?:bestellung|buchung|zahlung|kauf|überweisung) stornieren',
  'résilier|mettre fin à|se désabonner|se désinscrire|annuler (?:l[ae] |ma |mon |votre |l.)?(?:commande|paiement|virement|réservation|abonnement)',
  'dar(?:se|me)? de baja|cancelar (?:el |la |mi |[oa] )?(?:pedido|compra|pago|pagamento|transferencia|reserva|suscripción|assinatura)',
  'disdici|annulla (?:l.|il |la )?(?:ordine|pagamento|bonifico|prenotazione|abbonamento)',
  'opzeggen|bestelling annuleren|anuluj (?:subskrypcję|zamówienie|rezerwację)|(?:aboneliği|siparişi) iptal',
  'отписаться|отменить (?:заказ|подписку|платёж|перевод)',
  `取消(?:订单|訂單|订阅|訂閱|预订|預訂|转账|轉帳)|退订|退訂|(?:解約|退会)${ABOUT_JA}|(?:注文|予約)を?キャンセル`,
  `(?:해지|탈퇴)${ABOUT_KO}|(?:주문|구독|예약) ?취소|إلغاء (?:الطلب|الاشتراك)`,
];

export const EFFECT_PATTERNS: Readonly<Record<Effect, readonly string[]>> = {
  delete: DELETE,
  pay: PAY,
  cancel: CANCEL,
};

/** These pay when they start a button's label. On a link or a checkbox they are more often a to-do, as "Buy milk" is. */
export const PAYING_BUTTONS: readonly string[] = ['^(?:buy|sell)'];

/** These pay when the label also has an amount of money. "Select, $129" and "Add to basket, $12" do not. */
export const VERBS_OF_AMOUNTS: readonly string[] = [
  'buy|get|order|book|reserve|send|transfer|give|tip|bid|pledge|contribute|invest|deposit|top up|refund|charge|sell',
  'subscribe|upgrade|renew|rent|unlock|join|confirm|submit|approve|authori[sz]e|check ?out',
  'senden|zahlen|spenden|buchen|abonnieren|bestätigen|envoyer|virer|donner|réserver|s.abonner|confirmer|valider',
  'enviar|transferir|reservar|confirmar|invia|dona|prenota|conferma|stuur|overmaken|wyślij|przelej|wpłać|gönder|öde',
  'перевести|отправить|подтвердить|转账|轉帳|充值|送る|振込|보내기|이체',
];

/** Phrases that only mention an effect, or turn it down. They are taken out before a label is judged. */
export const MENTIONS: readonly string[] = [
  '(?:how|where|why|when|ways?) (?:to|do i|can i) \\S+|(?:don.?t|do not|never|undo|cannot|can.t) \\S+|^cancel (?:delete|purchase)',
  '(?:pay|purchase|buy|order) (?:stubs?|slips?|history|periods?|rates?|scales?|grades?|orders?|details|date|price|summary|options|guide|requests?|again list)',
  '(?:of|after|before|per) purchase|best buy|busta paga|sell (?:with|on)|(?:cuentas|contas|total) (?:por|a) pagar|gut zu wissen',
  '(?:cómo|como|dónde|onde|comment|où|как|где|jak|come) (?:comprar|pagar|acheter|payer|купить|оплатить|заказать)',
  '(?:nicht|ne pas|não|niet|не) \\S+',
  // Many languages clear a filter or a search with their word for deleting.
  '(?:filters?|suche|auswahl|eingabe) (?:löschen|wissen)',
  '(?:effacer|borrar|apagar|cancella) (?:(?:tous|todos|tutti) )?(?:l[ae]s? |los |os |i )?(?:filtr\\S+|recherche|búsqueda|ricerca|sélection|selección|mise en forme|formato)',
];
