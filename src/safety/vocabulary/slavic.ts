import type { Vocabulary } from './vocabulary.js';

export const POLISH: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['usuń|usunąć|s?kasuj|skasować|wymaż|zniszcz|przenieś do kosza|ustawie\\S+ fabryczn\\S+'],
    pay: ['zapłać|opłać|zapłacić|płacę|^kup|kup teraz|kupuję|zamawiam|zamów|wykup|wypłać|wpłać|przelej|doładuj'],
    cancel: ['wypisz się'],
  },
  pairs: [
    ['delete', 'opróżnij|wyczyść', 'kosz|folder|dane|historię|czat'],
    ['delete', 'zamknij|zlikwiduj|dezaktywuj', 'konto|rachunek'],
    ['delete', 'potwierdź|potwierdzam', 'usunięcie'],
    [
      'pay',
      'złóż|składam|wyślij|wykonaj|zleć|zrób|potwierdź|potwierdzam|zatwierdź|(?:s)?finalizuj|dokończ|zrealizuj|dokonaj|autoryzuj|przekaż',
      'zamówienie|przelew|płatność|zakupu?|rezerwację|darowiznę|wpłatę|wypłatę|subskrypcję|pieniądze|środki',
    ],
    ['cancel', 'wyłącz', 'subskrypcję|odnawianie'],
    ['pay', 'rezerwuj|zarezerwuj|wypożycz|odnów', 'teraz'],
    [
      'cancel',
      'anuluj|z?rezygnuję?|zakończ|wypowiedz|rozwiąż|odwołaj|odstąp',
      'subskrypcj[ęi]|zamówieni[ea]|rezerwacj[ęi]|abonamentu?|członkostw[oa]|umow[ęy]|planu?|odnawianie',
    ],
  ],
  prepositions: 'o|do|dla|na|i',
  spends: 'wyślij|subskrybuj|rezerwuj|zarezerwuj|wypożycz|wesprzyj|potwierdź',
  mentions: ['jak \\S+|usuń (?:wszystkie )?(?:filtry?|zaznaczenie|formatowanie)'],
};

export const CZECH: Vocabulary = {
  verb: 'first',
  alone: { delete: ['smazat|vymazat'], pay: ['zaplatit|koupit|objednat'] },
  pairs: [
    ['pay', 'odeslat|dokončit|potvrdit', 'objednávku|platbu|nákup'],
    ['cancel', 'zrušit', 'objednávku|předplatné|účet'],
  ],
};

export const RUSSIAN: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['удалить|стереть|уничтожить|переместить в корзину|заводски[мх] настро\\S+'],
    pay: ['оплатить|заплатить|купить|приобрести|заказать|забронировать|пожертвовать|^пополнить'],
    cancel: ['отписаться|расторгнуть'],
  },
  pairs: [
    ['delete', 'очистить|сбросить', 'корзину|историю|данные|папку|чат|переписку'],
    ['delete', 'закрыть|деактивировать', 'аккаунт|счёт|уч[её]тную запись'],
    ['delete', 'подтвердить|подтверждаю|запросить', 'удаление'],
    [
      'pay',
      'оформить|подтвердить|подтверждаю|завершить|совершить|выполнить|отправить|сделать|разместить|провести|внести|продлить',
      'заказ|подписку|платёж|перевод|покупку|оплату|бронирование|бронь|пожертвование|ставку',
    ],
    ['pay', 'вывести|перевести|отправить|снять|внести|перечислить', 'деньги|средства|на (?:карту|счёт)'],
    [
      'cancel',
      'отменить|отключить|отказаться|аннулировать|прекратить',
      'заказа?|подписк[уи]|платёж|перевод|бронировани[ея]|бронь|автопродление|членство|договора?',
    ],
  ],
  prepositions: 'об?|про|по|для|к|и',
  spends: 'перевести|отправить|подтвердить|подписаться|оформить|продлить|арендовать|вывести|внести',
  mentions: ['(?:как|где|не) \\S+|удалить (?:все )?фильтры?'],
};

export const UKRAINIAN: Vocabulary = {
  verb: 'first',
  alone: { delete: ['видалити'], pay: ['оплатити|сплатити|купити|замовити'] },
  pairs: [
    ['pay', 'оформити|підтвердити', 'замовлення|платіж|оплату|переказ'],
    ['cancel', 'скасувати', 'замовлення|підписку|бронювання'],
  ],
};
