// The usual labels of common fields in other languages, so that `first_name` is known to belong in "Vorname".

import { UNSPACED, wordsOf } from '../observer/wording.js';

/**
 * German, French, Spanish, Italian, Portuguese, Dutch, Polish, Swedish, Turkish, Russian, Japanese, Chinese and Korean.
 * A word that is also English, or that names another field in another language, is left out.
 */
const WORDINGS = {
  'first name': 'vorname|prénom|nombre de pila|primeiro nome|voornaam|imię|förnamn|名',
  'last name':
    'nachname|familienname|nom de famille|apellido|apellidos|cognome|sobrenome|achternaam|nazwisko|efternamn|soyad|soyadı|фамилия|姓|苗字|姓氏|성',
  name: 'nom|nombre|nome|naam|namn|adı|имя|фио|名前|氏名|姓名|이름|성명',
  user: "benutzername|benutzer|nutzername|nom d'utilisateur|identifiant|nombre de usuario|nome de usuário|usuario|nome utente|utente|gebruikersnaam|nazwa użytkownika|användarnamn|kullanıcı adı|имя пользователя|логин|ユーザー名|用户名|아이디",
  password:
    'passwort|kennwort|mot de passe|contraseña|senha|wachtwoord|hasło|lösenord|şifre|пароль|パスワード|密码|密碼|비밀번호',
  email:
    'e-mail-adresse|adresse e-mail|courriel|correo|correo electrónico|indirizzo email|e-mailadres|adres e-mail|e-post|e-posta|почта|электронная почта|メールアドレス|メール|邮箱|电子邮件|이메일|이메일 주소',
  phone:
    'telefon|telefonnummer|handynummer|mobilnummer|teléfono|móvil|celular|cellulare|telefone|telefoon|telefoonnummer|телефон|電話番号|電話|电话|手机|전화번호|휴대폰',
  address: 'adresse|anschrift|dirección|indirizzo|endereço|adres|adress|адрес|住所|地址|주소',
  street: 'straße|strasse|rue|calle|rua|straat|ulica|gata|sokak|улица|番地|街道',
  postcode:
    'plz|postleitzahl|code postal|código postal|codice postale|cep|kod pocztowy|postnummer|posta kodu|индекс|郵便番号|邮编|邮政编码|우편번호',
  city: 'ort|stadt|wohnort|ville|ciudad|città|cidade|plaats|woonplaats|miasto|miejscowość|stad|şehir|город|市区町村|城市|도시',
  country: 'país|paese|kraj|ülke|страна|国|国家|국가',
  company:
    'firma|unternehmen|société|entreprise|empresa|azienda|bedrijf|företag|şirket|компания|организация|会社名|公司|회사',
  'birth date':
    'geburtsdatum|geburtstag|date de naissance|fecha de nacimiento|data di nascita|data de nascimento|geboortedatum|data urodzenia|födelsedatum|doğum tarihi|дата рождения|生年月日|出生日期|생년월일',
  date: 'datum|fecha|tarih|дата|日付|日期|날짜',
  title:
    'titel|betreff|titre|objet|título|asunto|titolo|oggetto|assunto|onderwerp|tytuł|temat|тема|件名|タイトル|标题|제목',
  message: 'nachricht|mensaje|messaggio|mensagem|bericht|wiadomość|meddelande|mesaj|сообщение|メッセージ|留言|메시지',
  comment: 'kommentar|commentaire|comentario|commento|opmerking|komentarz|yorum|комментарий|コメント|评论|댓글',
  description:
    'beschreibung|descripción|descrizione|descrição|omschrijving|opis|beskrivning|açıklama|описание|説明|描述|설명',
  quantity: 'menge|anzahl|quantité|cantidad|quantità|quantidade|aantal|ilość|antal|adet|количество|数量|수량',
  price: 'preis|prix|precio|prezzo|preço|prijs|cena|pris|fiyat|цена|価格|价格|가격',
  amount: 'betrag|montant|importe|importo|bedrag|kwota|belopp|tutar|сумма|金額|金额|금액',
  'card number':
    'kartennummer|numéro de carte|número de tarjeta|numero della carta|número do cartão|kaartnummer|numer karty|kortnummer|kart numarası|номер карты|カード番号|卡号|카드 번호',
  search: 'suche|suchen|recherche|rechercher|buscar|cerca|pesquisar|zoeken|szukaj|sök|поиск|検索|搜索|검색',
};

const plain = (text: string): string => wordsOf(text).join(' ');

/** Where the wording stands in a plain text. One character alone is part of too many other words. */
const sourceFor = (wording: string): string =>
  wording.length > 1 && UNSPACED.test(wording) ? wording : `(?<=^| )${wording}(?= |$)`;

let known: { meanings: [wording: string, english: string][]; pattern: RegExp } | undefined;

function compile(): NonNullable<typeof known> {
  const meanings = Object.entries(WORDINGS).flatMap(([english, wordings]) =>
    wordings.split('|').map((wording): [string, string] => [plain(wording), english]),
  );
  const longestFirst = meanings.map(([wording]) => wording).sort((a, b) => b.length - a.length);
  return { meanings, pattern: new RegExp(longestFirst.map(sourceFor).join('|'), 'g') };
}

/** The label with the known wordings in English, and the rest as it was. */
export function inEnglish(label: string): string {
  known ??= compile();
  const { meanings, pattern } = known;
  return plain(label).replace(pattern, (found) => ` ${meanings.find(([wording]) => wording === found)?.[1]} `);
}
