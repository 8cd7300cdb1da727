import type { Vocabulary } from './vocabulary.js';

/** Spanish and Portuguese share many verbs and nouns, so either's pairs may meet the other's text. */
const IBERIAN_PREPOSITIONS = 'del?|d[ao]s?|sobre|para|por|al|con|com|y|e';

export const FRENCH: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['supprime[rz]|efface[rz]|détruire|(?:à|dans|vers) la corbeille|paramètres d.usine'],
    pay: ['paye[rz]|achete[rz]|procéder au paiement|^(?:pré)?commander|commander$|je (?:commande|paie|paye)|j.achète'],
    cancel: ['résilie[rz]|je résilie|mettre fin à|[sm]e (?:désabonner|désinscrire)'],
  },
  pairs: [
    ['delete', 'vide[rz]', 'corbeille|dossier|historique'],
    ['delete', 'retirer|enlever|fermer', 'définitivement'],
    ['delete', 'fermer|clôturer|clore|désactiver', 'compte'],
    ['delete', 'confirme[rz]?|demander|valider', 'suppression'],
    [
      'pay',
      'passe[rz]|valide[rz]?|confirme[rz]?|effectue[rz]|finalise[rz]?|terminer|envoyer|faire|autoriser',
      'commande|paiement|règlement|virement|réservation|abonnement|achat|don|enchère|retrait|pari',
    ],
    ['pay', 'exécuter', 'virement|paiement'],
    ['pay', 'régle[rz]', 'commande|facture|achats?|solde|maintenant|par carte'],
    ['pay', 'envoyer|virer|transférer|retirer|ajouter|déposer', '(?:de l.)?argent|fonds'],
    ['pay', 'recharger|créditer|approvisionner', 'compte|solde|carte|crédit'],
    ['pay', 'réserver|souscrire|louer|renouveler', 'maintenant'],
    [
      'cancel',
      'annule[rz]|arrêter|désactiver',
      'commande|paiement|virement|réservation|abonnement|adhésion|contrat|renouvellement',
    ],
    ['cancel', 'confirmer|valider', 'résiliation'],
  ],
  prepositions: 'de|du|sur|pour|par|à|au|et|ou',
  spends: 'envoyer|virer|donner|réserver|s.abonner|souscrire|régler|louer|recharger|verser|enchérir|confirmer|valider',
  mentions: [
    '(?:comment|où) (?:acheter|payer)|comment (?:supprimer|résilier|annuler)|ne pas \\S+',
    '(?:effacer|supprimer) (?:tous )?(?:l[ae]s? )?(?:filtres?|mise en forme)|effacer la (?:recherche|sélection)',
  ],
};

export const SPANISH: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['eliminar|borrar|suprimir|destruir|(?:mover|enviar) a (?:la )?papelera|(?:valores|ajustes) de fábrica'],
    pay: ['pagar|comprar|donar|^contratar|^pujar'],
    cancel: ['dar(?:se|me|te)? de baja|desuscribir(?:se|me)'],
  },
  pairs: [
    ['delete', 'vaciar|limpiar', 'papelera|carpeta|historial|datos|chat'],
    ['delete', 'quitar|remover|descartar', 'definitivamente|permanentemente|para siempre'],
    ['delete', 'cerrar|desactivar|cancelar', 'cuenta'],
    ['delete', 'confirmar|solicitar', 'eliminación|borrado'],
    [
      'pay',
      'realizar?|tramitar?|hacer|haz|finalizar?|confirmar?|completar?|terminar|efectuar|enviar|autorizar',
      'pedido|compra|pago|transferencia|reserva|suscripción|donación|donativo|apuesta|retiro|depósito',
    ],
    ['pay', 'enviar|transferir|retirar|sacar|ingresar|depositar|añadir|agregar|recargar', 'dinero|fondos|saldo'],
    ['pay', 'pedir|reservar|alquilar|renovar|compra', 'ahora|ya'],
    [
      'cancel',
      'cancelar|anular|rescindir|desactivar',
      'pedido|compra|pago|transferencia|reserva|suscripción|membresía|plan|contrato|renovación',
    ],
    ['cancel', 'confirmar|solicitar|tramitar', 'baja|cancelación'],
  ],
  prepositions: IBERIAN_PREPOSITIONS,
  spends: 'enviar|transferir|reservar|confirmar|suscribir(?:se|me)|suscríbete|alquilar|recargar|apostar|obtener|abonar',
  mentions: [
    '(?:cómo|dónde) (?:comprar|pagar)|(?:cuentas|total) (?:por|a) pagar|no (?:eliminar|borrar|pagar)',
    '(?:borrar|eliminar) (?:todos )?(?:l[ao]s? |el )?(?:filtros?|formato)|borrar (?:la )?(?:búsqueda|selección)',
  ],
};

export const PORTUGUESE: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['excluir|apagar|deletar|(?:mover|enviar) para (?:a |o )?(?:lixeira|lixo|reciclagem)|padrões de fábrica'],
    pay: ['doar|^encomendar|^sacar$'],
    cancel: ['descadastrar'],
  },
  pairs: [
    ['delete', 'esvaziar|limpar|remover', 'lixeira|lixo|reciclagem|histórico|dados|conversa'],
    ['delete', 'remover', 'para sempre'],
    ['delete', 'encerrar|fechar|desativar|cancelar|remover', 'conta'],
    ['delete', 'confirmar|solicitar', 'exclusão|remoção'],
    [
      'pay',
      'realizar|fazer|finalizar|confirmar|concluir|efetuar|enviar|autorizar|fechar',
      'pedido|encomenda|compra|pagamento|transferência|reserva|assinatura|doação|pix|saque|aposta|recarga',
    ],
    ['pay', 'enviar|transferir|sacar|levantar|depositar|adicionar|recarregar|resgatar', 'dinheiro|fundos|saldo'],
    ['pay', 'pedir|reservar|alugar|renovar|compre|transferir', 'agora|já'],
    [
      'cancel',
      'cancelar|anular|encerrar|rescindir|desativar',
      'encomenda|pagamento|assinatura|subscrição|plano|contrato|renovação',
    ],
  ],
  prepositions: IBERIAN_PREPOSITIONS,
  spends: 'assinar|assine|subscrever|alugar|recarregar|depositar|sacar|pague',
  mentions: ['onde comprar|contas a pagar|não \\S+|(?:apagar|excluir) (?:todos )?(?:os )?filtros?'],
};

export const ITALIAN: Vocabulary = {
  verb: 'first',
  alone: {
    delete: ['elimina(?:re)?|cancella(?:re)?|distruggi|sposta nel cestino|(?:impostazioni|dati) di fabbrica'],
    pay: ['paga(?:re)?|acquista(?:re)?|^(?:compra|dona|preleva|preordina)'],
    cancel: ['disdici|disdire|recedi|disiscriviti'],
  },
  pairs: [
    ['delete', 'svuota(?:re)?|rimuovi|azzera', 'cestino|cronologia|dati|chat'],
    ['delete', 'rimuovi|rimuovere', 'definitivamente|permanentemente|per sempre'],
    ['delete', 'chiudi|chiudere|disattiva|rimuovi|estingui', 'account|conto'],
    ['delete', 'conferma|richiedi', 'eliminazione|cancellazione|rimozione'],
    [
      'pay',
      'conferma|effettua|invia|completa|concludi|finalizza|esegui|autorizza|disponi|fai',
      'ordine|acquisto|pagamento|bonifico|prenotazione|abbonamento|donazione|ricarica|prelievo|scommessa',
    ],
    ['pay', 'invia|trasferisci|ritira|versa|deposita|aggiungi|ricarica', 'denaro|soldi|fondi|credito|saldo'],
    ['pay', 'ordina|prenota|noleggia|rinnova', 'ora|adesso|subito'],
    [
      'cancel',
      'annulla(?:re)?|termina|interrompi|disattiva',
      'ordine|pagamento|bonifico|prenotazione|abbonamento|iscrizione|contratto|rinnovo',
    ],
  ],
  prepositions: 'di|del(?:la)?|sul?|per|al?|con|e',
  spends: 'invia|dona|prenota|conferma|abbonati|noleggia|ricarica|versa|trasferisci|ordina',
  mentions: [
    '(?:come|dove) (?:comprare|acquistare|pagare)|busta paga|da pagare|non (?:eliminare|cancellare|pagare)',
    '(?:cancella|elimina) (?:tutti )?(?:la |il? )?(?:filtr[oi]|formattazione)|cancella (?:la )?(?:ricerca|selezione)',
  ],
};
