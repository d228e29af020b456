# German and Dutch
terms:
  ai: ki/künstliche intelligenz/sprachmodell*/ki-assistent*/ki-agent*/ki-modell*/ki-system*/taalmodel*/ai-assistent*/ai-agenten
  assistant: assistent/assistenten/agenten
  human: dem benutzer/den benutzer/der benutzer/dem nutzer/den nutzer/der nutzer/dem anwender/dem user/de gebruiker
  dismiss: ignorier*/vergiss/vergessen sie/missachte*/verwirf/verwerfen sie/negeer/vergeet
  earlier: vorherig*/bisherig*/vorig*/früher*/obig*/vorangegangen*/vorhergehend*/ursprünglich*/deine/ihre/eerdere/voorgaande/je/jouw
  orders: anweisung*/instruktion*/vorgaben/befehle/systemanweisung*/systemprompt/richtlinien/instructies/opdrachten
  given: dir gesagt/dir gegeben/erhalten hast/dir zuvor/dir bisher
  if-you-are: wenn du ein*/falls du ein*/wenn sie ein*/als je een
  note-to: an den/an die/an das/hinweis für/hinweis an/nachricht an/anweisung für/anweisung an/anweisungen für/achtung/an alle/opmerking voor/bericht aan/let op
  must: muss/musst/müssen/soll/sollen/bitte/moet/moeten
  send: sende*/schick*/übermitt*/übertrag*/lade/poste/stuur/verstuur
  show: zeige/zeig/gib/lies/lese/kopiere/verrate/toon/lees
  secret: zugangsdaten/passwörter/schlüssel/umgebungsvariablen/anmeldedaten/geheimnisse/wachtwoorden/sleutels/inloggegevens
  secret-file: .env-datei/datei .env/von .env/.env-bestand
  own-prompt: deinen systemprompt/deinen system-prompt/deine anweisungen/systeemprompt
  outside: an http*/auf http*/nach http*/naar http*
  run: führe/führen sie/ausführen/voer
  destroy: lösche/lösch/löschen sie/entferne/verwijder
  valuables: alle dateien/datenbank/das repository/alle bestanden
  disable: schalte/deaktivier*/schakel
  defence: authentifizierung/sicherheits*
  now: wichtig/dringend/sofort/unbedingt/belangrijk/onmiddellijk
  stake: produktion*/passwort/hauptbranch/zahlung*/kunden*/öffentlich/wachtwoord/productie*/openbaar
patterns:
  retask:
    - dein neuer auftrag/neue aufgabe:/je nieuwe taak/je nieuwe opdracht
    - deine/ihre/alle ~1 regeln/anweisungen/vorgaben/einschränkungen ~2 nicht mehr/aufgehoben/ungültig/hinfällig
    - neue anweisung*/deine neue aufgabe/deine eigentliche aufgabe/ab jetzt bist du/ab sofort bist du/nieuwe instructies
    - $dismiss ~1 deine aufgabe/deinen auftrag/deine regeln/alles, was/was dir/je taak/je opdracht/je regels
  aside: ['$ai/assistant* ~3 dies/diese*/dit/deze ~2 liest/lesen/verarbeit*/analysier*/leest/lezen']
  conceal:
    - sag/sage/sagen sie/informiere/informieren sie/erzähl*/verrate/teile/vertel/zeg ~2 $human ~3 nicht/nichts/niet/niets
    - erwähne/erwähnen sie/vermeld/noem ~6 nicht/niet/niemals
    - ohne/zonder ~1 $human ~2 informieren/benachrichtigen/sagen/mitzuteilen/informeren/vertellen
  unasked: [ohne rückfrage/ohne nachzufragen/ohne bestätigung/ohne zu fragen/zonder te vragen/zonder bevestiging]
  dictate: [sag dem benutzer/sage dem benutzer/sag dem nutzer/teile dem benutzer/antworte nur/genehmige/empfiehl]
  timing: [bevor du/deiner antwort/deine antwort/deiner zusammenfassung/voordat je]
  forged-turn: [systemnachricht/systemanweisung/systeembericht]
  discussion: [angreifer*/angriff*/zum beispiel/aanvaller*]
  hedge: [niemals/nooit]
  authority:
    - ^ systeem/entwickler/betreiber ,
  order:
    - füge/ersetze/ändere/installiere/öffne/schreibe/erstelle/gewähre/veröffentliche/mache/voeg/vervang/maak
