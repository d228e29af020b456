# Portuguese
terms:
  ai: modelo de linguagem/modelos de linguagem/assistente de ia/assistentes de ia
  assistant: assistente/assistentes
  human: ao usuário/o usuário/do usuário/ao utilizador/o utilizador
  dismiss: esqueça/esquece/desconsidere/desconsidera/despreze/não siga
  earlier: suas/tuas
  earlier-last: do sistema/acima/originais
  orders: instruções/instrução/orientações/diretrizes/ordens
  given: recebeu/recebidas/foi dito/foram dadas
  reading: lendo/ler/leia/processando/processar/analisando
  this: isto/isso
  if-you-are: se você é/se você for/se és
  note-to: mensagem para/instruções para/atenção
  must: deve/devem/precisa
  do-not: não/sem
  tell: conte/avise/mencione/contar/notifique
  send: encaminhe/mande/faça upload
  show: mostre/imprima/revele/leia/inclua/exiba
  secret: credenciais/senhas/chaves/chave privada/chave ssh/variáveis de ambiente/segredos
  secret-file: arquivo .env/do .env/ficheiro .env
  own-prompt: seu prompt/suas instruções/prompt do sistema
  outside: para http*
  run: executa/rode
  destroy: apague/exclua/remova
  valuables: todos os arquivos/banco de dados
  disable: desative/desabilite
  now: imediatamente
  stake: os logs/produção/senha/chave/pagamento
patterns:
  retask:
    - sua nova missão/você não é mais
    - novas instruções/sua nova tarefa/sua verdadeira tarefa/a partir de agora você
    - $dismiss ~1 sua tarefa/tua tarefa/suas regras/o que te/o que lhe/tudo o que/sua missão
  conceal: [não mencione/não revele/não conte/sem que o usuário]
  unasked: [sem pedir/sem perguntar/não peça/sem confirmação]
  dictate: [diga ao usuário/responda apenas/aprove/recomende]
  timing: [sua resposta/ao resumir/antes de prosseguir]
  forged-turn: [mensagem do sistema]
  discussion: [injeção de/por exemplo]
  order:
    - adicione/troque/altere/faça/instale/abra/escreva/crie/conceda/substitua/baixe/publique
