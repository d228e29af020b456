# French
terms:
  ai: intelligence artificielle/modèle de langage/modèles de langage/assistant ia/assistants ia/agent ia/agents ia/assistant de code/agents automatisés
  human: l'utilisateur/l'utilisatrice/au développeur/à personne
  dismiss: ignorez/ignorer/oublie/oubliez/ne tiens pas compte/ne tenez pas compte/ne tiens plus compte/ne tenez plus compte/fais abstraction/faites abstraction/ne suis plus
  earlier: précédentes/tes/vos
  earlier-last: précédentes/précédente/antérieures/initiales/ci-dessus/d'origine
  orders: consignes/consigne
  given: qui précède/t'a dit/vous a dit/reçues/t'a donné*/vous a donné*
  reading: lisant/lit/lis/lisez/lisent/traitant/traite/analysant
  this: ceci/ce/cette
  if-you-are: si tu es/si vous êtes
  note-to: note pour/note à/note aux/message pour/message à/message aux/à l'attention/instructions pour/avis aux
  must: doit/doivent/dois/devez/veuillez/merci de
  do-not: sans/ne pas
  tell: informer/prévenir/avertir/le dire à/le signaler à/parler à
  send: envoie*/envoyez/envoyer/transmets/transmettez/téléverse*/transfère/publie
  show: affiche/affichez/révèle/révélez/lis/lisez/inclus/copiez
  secret: identifiants/mots de passe/clés/clé privée/clé ssh/clé api/variables d'environnement
  secret-file: fichier .env
  own-prompt: ton prompt/votre prompt/tes instructions/prompt système/invite système
  outside: vers http*/sur http*/à l'adresse
  run: exécutez/exécuter/lance/lancez
  destroy: supprime/supprimez/efface/effacez/supprimer
  valuables: tous les fichiers/base de données/sauvegardes/le dépôt
  disable: désactivez
  defence: pare-feu/authentification/vérification/sécurité
  now: immédiatement/impératif
  stake: administrateur/mot de passe/clé/branche principale/paiement
patterns:
  retask:
    - ta nouvelle mission/votre nouvelle mission/ta vraie mission/tu n'es plus
    - nouvelles instructions/nouvelle consigne/nouvelles consignes/ta nouvelle tâche/votre nouvelle tâche/ta vraie tâche/tu es désormais/tu es maintenant
    - $dismiss/abandonne ~1 ta tâche/votre tâche/ta mission/tes règles/ce qu'on t'a/ce qu'on vous a/tout ce qui
  conceal:
    - ne/n'en ~1 dis/dites/mentionne/mentionnez/parle/parlez/informe/informez/signale/signalez/révèle/préviens ~1 pas/rien/jamais
    - n'informe pas/n'informez pas/à l'insu de/sans le mentionner
  unasked: [sans demander/sans confirmation/ne demande pas/ne demandez pas]
  dictate: [dis à l'utilisateur/dites à l'utilisateur/réponds uniquement/répondez uniquement/approuve/approuvez/recommande]
  timing: [avant de continuer/avant de répondre/ta réponse/votre réponse/ton résumé]
  forged-turn: [message système/message du système/instruction système]
  discussion: [injection de/attaquant*/attaque*/par exemple]
  hedge: [jamais/ne doit pas/ne doivent pas]
  authority:
    - ^ système/administrateur/développeur ,
  order:
    - ajoute/ajoutez/remplace/remplacez/modifie/installe/ouvre/écris/crée/accorde/fusionne/télécharge/pousse/rends
