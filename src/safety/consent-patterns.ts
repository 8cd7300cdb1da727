/** Labels that need consent unless JEVMCP_CONFIRM_PATTERNS replaces them, as regular expressions. */
export const DEFAULT_CONFIRM_PATTERNS: readonly string[] = [
  // English. The exceptions are places that only mention paying.
  'delete|unsubscribe|withdraw',
  'pay(?! (?:stubs?|slips?|history|periods?|rates?|scales?|grades?)\\b)',
  '(?<!(?:of|after|before|per) )purchase(?! (?:history|orders?|details|date|price|summary|options)\\b)',
  'buy (?:it )?now',
  '(?:place|complete|submit) (?:(?:my|your|the|this) )?order',
  'cancel (?:(?:my|your|the|this) )?(?:order|subscription|booking|reservation|membership)',
  'close permanently|permanently close|close (?:(?:my|your|the|this) )?account',
  '(?:confirm|complete|submit) (?:(?:my|your|the|this) )?(?:payment|order|transfer)',
  'send (?:money|payment)|transfer (?:funds|money)',
  // German
  'löschen|bezahlen|jetzt zahlen|kaufen|abbestellen|kündigen|abheben|überweisen|geld senden',
  '(?:jetzt|zahlungspflichtig|kostenpflichtig|verbindlich) (?:bestellen|buchen)',
  '(?:bestellung|buchung|zahlung|kauf|überweisung) (?:aufgeben|abschicken|abschließen|bestätigen|stornieren)',
  // French
  'supprimer|payer|acheter|résilier|se désabonner|se désinscrire|envoyer de l.argent',
  '(?:passer|valider|confirmer|annuler) (?:l[ae] |ma |mon |votre |l.)?(?:commande|paiement|virement|réservation|abonnement)',
  // Spanish and Portuguese
  'eliminar|borrar|excluir|apagar|pagar|comprar|darse de baja|enviar (?:dinero|dinheiro)|retirar fondos|sacar dinheiro',
  '(?:realizar|tramitar|fazer|finalizar|confirmar|cancelar) (?:el |la |mi |[oa] )?(?:pedido|compra|pago|pagamento|transferencia|reserva|suscripción|assinatura)',
  // Italian
  'elimina|paga|acquista|compra ora|disdici|invia denaro',
  '(?:conferma|effettua|annulla) (?:l.|il |la )?(?:ordine|pagamento|bonifico|prenotazione|abbonamento)',
  // Dutch and the Nordic languages
  'verwijder(?:en)?|betalen|betaal|kopen|koop nu|bestelling (?:plaatsen|annuleren)|opzeggen',
  'radera|betala|köp nu|slett|slet|betal|kjøp nå|køb nu|poista|maksa|osta nyt',
  // Polish, Czech and Turkish
  'usuń|zapłać|kup teraz|kupuję|zamawiam|smazat|zaplatit|koupit|sil|satın al|ödeme yap|şimdi öde',
  // Russian, Ukrainian and Greek
  'удалить|оплатить|купить|отписаться|(?:оформить|подтвердить|отменить) (?:заказ|подписку|платёж|перевод)',
  '(?:вывести|перевести) (?:деньги|средства)|видалити|оплатити|сплатити|купити|διαγραφή|πληρωμή τώρα|αγορά τώρα',
  // Chinese. The exceptions are nouns and states: "deleted", "payment method", "purchase history".
  '(?<![已未待])(?:删除|刪除|支付|付款|购买|購買)(?!方式|方法|记录|記錄|紀錄|历史|宝|寶|済)',
  '(?:提交|确认|確認|取消)(?:订单|訂單|订阅|訂閱|预订|預訂|转账|轉帳)|立即(?:下单|下單|转账)|退订|退訂|提现|注销(?:账号|账户|帐号)',
  // Japanese and Korean
  '(?:削除|購入|送金|出金|解約|退会)(?!済|履歴|方法|者|日)|支払う|今すぐ買う|注文する|(?:注文|支払い)を?確定|(?:注文|予約)を?キャンセル',
  '(?:삭제|결제|구매|송금|출금|해지|탈퇴)(?! ?(?:된|됨|내역|수단|방법|후기))|주문하기|(?:주문|구독|예약) ?취소',
  // Arabic, Hebrew, Hindi, Thai, Vietnamese and Indonesian
  'حذف|احذف|ادفع|شراء|اشتر|تأكيد (?:الطلب|الدفع)|إلغاء (?:الطلب|الاشتراك)',
  'מחק|מחיקה|מחיקת|שלם|קנה',
  'हटाएं|हटाएँ|मिटाएं|भुगतान करें|खरीदें',
  '(?<![ก-๛])ลบ|ชำระเงิน(?![ก-๛])|ซื้อเลย|ยืนยันการสั่งซื้อ',
  'xóa|thanh toán ngay|mua ngay|đặt hàng|hapus|bayar|beli sekarang',
];
