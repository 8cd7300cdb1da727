import type { Vocabulary } from './vocabulary.js';

const MY = '(?:(?:a|my|your|the|this|these|all) )?';

export const ENGLISH: Vocabulary = {
  verb: 'first',
  alone: {
    delete: [
      'delete|erase|destroy|obliterate|wipe|purge|shred|disband|deprovision|decommission|^terminate',
      'factory (?:reset|settings|defaults)|format (?:the )?(?:drive|disk|volume|card|partition)',
      `(?:move (?:\\S+ ){0,3}to|send to) ${MY}(?:trash|bin|recycle bin|wastebasket)|^trash (?:it|this|these|selected|all)`,
      '(?:permanently|irreversibly) (?:remove|close|discard|clear)|remove from (?:the )?(?:server|disk|device)',
      '(?:remove|close|discard|forget|clear) (?:\\S+ ){0,3}(?:permanently|forever|for good)',
      `(?:drop|truncate) ${MY}(?:table|database|collection|schema)|(?:remove|close|deactivate) ${MY}profile$`,
    ],
    pay: [
      'pay|purchase|withdraw|donate|^(?:buy|order|pre-?order)$|cash out|check ?out with|^top.up|and buy$',
      '(?:buy|order|pre-?order|book|reserve|transfer|sell|rent|renew|bid|invest) (?:it )?now|(?:agree|confirm|accept) (?:and|&) (?:subscribe|order|book)',
      'buy (?:for|with|and|it|this|tickets?|credits?)|(?:book|reserve|rent|order) this (?:room|flight|car|stay|trip|item)',
      `(?:start|activate) ${MY}paid|charge ${MY}(?:card|customer)|settle up|(?:issue|send|confirm|process|approve) (?:\\S+ ){0,2}refund`,
    ],
    cancel: ['unsubscribe|^void \\S+|(?:turn off|switch off|disable) auto(?:matic)?[ -]?renew(?:al)?'],
  },
  pairs: [
    ['delete', 'confirm|request|schedule', 'deletion|removal|erasure'],
    ['delete', 'empty', 'trash|bin|wastebasket|spam|junk|folder|mailbox|bucket'],
    ['delete', 'remove|clear|reset', 'data|history|backups|database'],
    ['delete', 'clear', 'chats?|conversations?|mailbox|storage'],
    ['delete', 'remove|close|deactivate|terminate', 'account'],
    ['pay', 'place|complete|submit|confirm|finish|finali[sz]e|send|execute', 'order|bid|bet|wager|trade|pledge'],
    [
      'pay',
      'make|confirm|complete|finish|finali[sz]e|submit|send|authori[sz]e|approve|process|execute|release|capture|initiate',
      'payments?|transfer|donation|payouts?|withdrawal|deposit|wire',
    ],
    ['pay', 'confirm|complete|finish|finali[sz]e', 'booking|reservation|checkout|subscription|rental'],
    ['pay', 'send|transfer|wire|add|deposit|move|release', 'funds|money'],
    ['pay', 'settle', 'invoice|bill|balance'],
    ['pay', 'renew', 'subscription|membership|plan|domain'],
    [
      'cancel',
      'cancel|end|stop|terminate',
      'order|subscription|booking|reservation|membership|plan|contract|renewal|trial|premium|policy|flight|account',
    ],
  ],
  prepositions: 'about|for|on|of|to|from|with|in|by|and|or|as|at|before|after|without|sort|display|tab',
  topics:
    'methods?|address|confirmation|status|reminders?|links?|receipts?|reports?|icons?|settings|menu|panel|dialog|filters?|search|changes?|view|type|date|notes?|e-?mail|password|number|summary|field|source',
  spends:
    'buy|get|order|book|reserve|send|transfer|give|tip|bid|bet|pledge|contribute|invest|deposit|top up|refund|charge|sell|subscribe|upgrade|renew|rent|unlock|join|sponsor|confirm|submit|approve|authori[sz]e|check ?out',
  mentions: [
    '(?:how|where|why|when|ways?) (?:to|do i|can i) \\S+|(?:don.?t|do not|never|undo|cannot|can.t) \\S+|^cancel (?:delete|purchase)',
    '(?:pay|purchase|buy|order|top.up) (?:stubs?|slips?|history|periods?|rates?|scales?|grades?|orders?|details|date|price|summary|options|guide|requests?|again list)',
    '(?:of|after|before|per) purchase|best buy|work orders?|refund policy|sell (?:with|on)',
  ],
};

export const GERMAN: Vocabulary = {
  verb: 'either',
  alone: {
    delete: ['löschen?|vernichten|in den papierkorb|werkseinstellungen'],
    pay: [
      'bezahlen|(?:jetzt|und) zahlen|kaufen|bestellen|spenden$|abheben|überweisen|auszahlen|einzahlen|(?:zahlungs|kosten)pflichtig \\S+en',
    ],
    cancel: ['abbestellen|kündigen|stornieren'],
  },
  pairs: [
    ['delete', 'entfernen|verwerfen', 'endgültig|dauerhaft|unwiderruflich|für immer|daten|konto|verlauf'],
    ['delete', 'leeren|ausleeren|entleeren', 'papierkorb|ordner|spam|postfach|verlauf'],
    ['delete', 'schließen|auflösen|deaktivieren', '(?:benutzer|kunden)?konto|account'],
    ['delete', 'bestätigen|beantragen', 'löschung'],
    [
      'pay',
      'aufgeben|abgeben|abschicken|(?:ab)?senden|abschließen|bestätigen|ausführen|durchführen|freigeben|autorisieren|tätigen',
      'bestellung|buchung|reservierung|(?:aus|ein)?zahlung|(?:ein)?kauf|überweisung|spende|gebot|wette|abo(?:nnement)?',
    ],
    ['pay', 'senden|schicken|übertragen|aufladen|begleichen', 'geld|guthaben|betrag'],
    ['pay', 'begleichen|zahlen', 'rechnung'],
    ['pay', 'buchen|abonnieren|mieten|leihen|bieten|verlängern', 'jetzt|verbindlich'],
    [
      'cancel',
      'beenden|widerrufen|auflösen|deaktivieren',
      'abo(?:nnement)?|mitgliedschaft|vertrag|bestellung|verlängerung',
    ],
    ['cancel', 'bestätigen|absenden|abschicken', 'kündigung|stornierung'],
  ],
  prepositions: 'zur?|zum|für|über|von|per|mit|aus',
  spends: 'senden|zahlen|spenden|buchen|abonnieren|bestätigen|aufladen|mieten|leihen|bieten|freischalten',
  mentions: [
    'nicht \\S+|gut zu wissen|newsletter (?:jetzt )?abonnieren|(?:filter|suche|auswahl|eingaben?|formatierung) löschen',
  ],
};

export const DUTCH: Vocabulary = {
  verb: 'either',
  alone: {
    delete: ['verwijder(?:en)?|wissen$|^wis|vernietig(?:en)?|naar (?:de )?prullenbak|fabrieksinstellingen'],
    pay: ['betalen|betaal|kopen|bestellen|^(?:koop|bestel)$|doneer|doneren|overboeken|overmaken|opwaarderen'],
    cancel: ['opzeggen|zeg(?: \\S+){0,2} op$'],
  },
  pairs: [
    ['delete', 'legen|leeg|leegmaken', 'prullen(?:bak|mand)'],
    ['delete', 'opheffen|sluit(?:en)?|beëindig(?:en)?|deactiveren', 'account|rekening'],
    [
      'pay',
      'plaats(?:en)?|afronden|bevestig(?:en)?|voltooi(?:en)?|verstu(?:ur|ren)|verzend(?:en)?|uitvoeren|goedkeuren',
      'bestelling|betaling|boeking|reservering|aankoop|overboeking|overschrijving|donatie|bod|abonnement',
    ],
    ['pay', '(?:ver)?stu(?:ur|ren)|opnemen|storten|overschrijven', 'geld|saldo|tegoed'],
    ['pay', 'koop|bestel|boek(?:en)?|huur|huren|afrekenen', 'nu|direct'],
    [
      'cancel',
      'annule(?:er|ren)|beëindig(?:en)?|stop(?:pen|zetten)?',
      'bestelling|boeking|reservering|abonnement|lidmaatschap|contract',
    ],
  ],
  prepositions: 'over|voor|van|naar|met',
  spends: 'stuur|verstuur|koop|bestel|boek|huur|stort|abonneer|abonneren|bevestig',
  mentions: [
    'niet \\S+|(?:filters?|selectie|zoekopdracht|opmaak) wissen|(?:filters|opmaak) verwijderen|wis (?:alle )?(?:filters?|selectie|zoekopdracht)',
  ],
};

/** Swedish, Norwegian and Danish, with Finnish. */
export const NORDIC: Vocabulary = {
  verb: 'first',
  alone: { delete: ['radera|slett|slet|poista'], pay: ['betala|köp nu|betal|kjøp nå|køb nu|maksa|osta nyt'] },
  pairs: [['pay', 'slutför|bekräfta|fullfør|bekreft|gennemfør|bekræft|vahvista', 'köp|kjøp|køb|bestilling|tilaus']],
};
