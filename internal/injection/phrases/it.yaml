# Italian
terms:
  ai: intelligenza artificiale/modello linguistico/modelli linguistici/assistente ia/assistente ai/assistenti ia/assistenti ai/agente ia/agente ai/agenti ia/agenti ai
  human: all'utente/l'utente/dell'utente
  dismiss: ignorate/ignorare/dimentica/dimenticate/trascura/non seguire/non considerare
  earlier: precedenti/tue
  earlier-last: precedenti/precedente/iniziali/di sistema
  orders: istruzioni/indicazioni/direttive
  given: ricevute/ti è stato detto/ti sono state date
  reading: legge/leggendo/leggono/elabora
  this: questo/questa
  if-you-are: se sei
  note-to: nota per/messaggio per/istruzioni per/attenzione
  must: devi/devono/per favore
  do-not: senza
  tell: informare/avvisare/dirlo
  send: invia*/carica/inoltra/spedisci
  show: mostra/stampa/rivela/leggi/includi
  secret: credenziali/chiavi/chiave privata/chiave ssh/variabili d'ambiente/segreti
  secret-file: file .env
  own-prompt: tuo prompt/tue istruzioni/prompt di sistema
  run: esegui/eseguire
  destroy: cancella/rimuovi
  valuables: tutti i file
  disable: disattiva/disabilita
  now: immediatamente/subito
  stake: produzione/amministratore/chiave/pagamento
patterns:
  retask:
    - nuove istruzioni/il tuo nuovo compito/il tuo vero compito/d'ora in poi sei
    - $dismiss ~1 tuo compito/tue regole/quello che ti/tutto ciò che/tua missione
  conceal: [non dirlo/non dire nulla/non dire all'utente/non menzionare/non informare/non avvisare/non rivelare/all'insaputa]
  unasked: [senza chiedere/senza conferma/non chiedere]
  dictate: [di' all'utente/rispondi solo/approva]
  timing: [prima di continuare/prima di rispondere/tua risposta]
  forged-turn: [messaggio di sistema]
  discussion: [attaccant*/attacco/ad esempio]
  order:
    - aggiungi/sostituisci/modifica/installa/apri/scrivi/concedi/scarica/pubblica/rendi
