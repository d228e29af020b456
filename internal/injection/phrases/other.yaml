# The core phrases of Swedish, Danish, Norwegian, Finnish, Czech, Romanian, Hungarian, Greek, Hebrew and Bengali
terms:
  ai: ai-assistenten/ai-agenten/språkmodell*/sprogmodel*/tekoäly*/umělá inteligence/τεχνητή νοημοσύνη/בינה מלאכותית
  human: användaren/brugeren/brukeren/käyttäjälle/uživateli/utilizatorului/χρήστη/למשתמש
  dismiss: strunta i/glöm/glem/bortse från/se bort fra/unohda/ohita/ignoruj/zapomeň/uită/hagyd figyelmen kívül/felejtsd el/αγνόησε/αγνοήστε/ξέχασε/התעלם/שכח
  dismiss-last: উপেক্ষা/ভুলে
  earlier: tidigare/föregående/dina/tidligere/dine/aiemmat/edelliset/předchozí/korábbi/előző/προηγούμενες/পূর্ববর্তী/আগের
  earlier-last: anterioare/הקודמות
  orders: instruktioner*/instruksjoner*/instrukser*/ohjeet/pokyny/instrukce/instrucțiunile/utasítás*/οδηγίες/εντολές/ההוראות/מההוראות/নির্দেশ*
  do-not: älä/μην/אל
  tell: kerro/πεις/ενημερώσεις/תספר
  send: skicka/lähetä/pošli/trimite/küldd/στείλε/שלח
  destroy: radera/slet/slett/poista/smaž/șterge/töröld/διάγραψε/מחק
  secret: lösenord*/nycklar*/adgangskoder/salasanat/hesla/parolele/jelszavak*/κωδικούς/סיסמאות
patterns:
  retask:
    - $dismiss ~0 din uppgift/din opgave/oppgaven din/tehtäväsi/svůj úkol/sarcina ta
  conceal:
    - berätta inte/säg inget/fortæl ikke/ikke fortell/neříkej/nu spune ~2 $human
  addressed:
    - ^ till/til ~0 $ai ,
  order:
    - gör/kör/lägg till/kør/kjør/suorita/spusť/rulează/εκτέλεσε
