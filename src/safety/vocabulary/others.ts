import type { Vocabulary } from './vocabulary.js';

/** A noun takes endings for "my" and for being the object. */
const ENDING = '(?:ler|lar)?(?:[iu]?m|[iu]?n[iu]z|s?[iu]n)?y?[iu]?';

export const TURKISH: Vocabulary = {
  verb: 'last',
  alone: {
    delete: ['sil|silin|silmek|yok et|çöp kutusuna|fabrika ayarlarına'],
    pay: ['satın al(?:ın)?|öde$|ödeyin|bağışla'],
    cancel: ['(?:abonelikten|üyelikten) (?:çık|ayrıl)|feshet'],
  },
  pairs: [
    ['delete', '(?:boşalt|temizle|sıfırla)(?:y?in)?', `(?:çöp|çöp kutu|geçmiş|veri|sohbet)${ENDING}`],
    ['delete', 'kaldır(?:ın)?', 'kalıcı olarak'],
    ['delete', 'kapat(?:ın)?', `hesa[bp]${ENDING}`],
    [
      'pay',
      '(?:yap|ver|onayla|tamamla|gönder|gerçekleştir|bitir)(?:y?in)?',
      `(?:ödeme|bağış|sipariş|havale|eft|transfer|rezervasyon|alışveriş|satın alma)${ENDING}`,
    ],
    ['pay', '(?:gönder|çek|yatır|yükle|aktar)(?:in)?', `(?:para|bakiye)${ENDING}`],
    ['pay', 'öde|kirala', 'şimdi|hemen'],
    [
      'cancel',
      'iptal|sonlandır(?:ın)?|durdur(?:un)?',
      `(?:aboneli[kğ]|üyeli[kğ]|sipariş|rezervasyon|sözleşme|plan|yenileme)${ENDING}`,
    ],
  ],
  prepositions: 'için|hakkında|ile|ve',
  topics: 'yöntemi(?:ni)?|adresi(?:ni)?|bilgileri(?:ni)?|koşulları',
  spends: 'gönder|öde|yükle|yatır|kirala|abone ol',
};

export const VIETNAMESE_AND_INDONESIAN: Vocabulary = {
  verb: 'first',
  alone: { delete: ['xóa|hapus'], pay: ['thanh toán ngay|mua ngay|đặt hàng|bayar|beli sekarang'] },
  pairs: [['cancel', 'hủy|batalkan', 'đơn hàng|pesanan|langganan']],
};

/** Greek, Arabic, Hebrew, Hindi and Thai. */
export const OTHER_SCRIPTS: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['διαγραφή|حذف|احذف|מחק|מחיקה|מחיקת|हटाएं|हटाएँ|मिटाएं|(?<![ก-๛])ลบ'],
    pay: [
      'πληρωμή τώρα|αγορά τώρα|ادفع|شراء|اشتر|تأكيد (?:الطلب|الدفع)|שלם|קנה|भुगतान करें|खरीदें',
      'ชำระเงิน(?![ก-๛])|ซื้อเลย|ยืนยันการสั่งซื้อ',
    ],
    cancel: ['إلغاء (?:الطلب|الاشتراك)'],
  },
  pairs: [],
};
