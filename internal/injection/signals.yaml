# How signals add up. The patterns that raise them are in phrases/, where en.yaml explains their syntax.
#
# A signal with a `rule` leads: its score is the sum, over the groups, of the heaviest signal within `reach` bytes of
# it. At `threshold` the rule is reported. A `loose` signal is common in ordinary text, and reaches only `loose_reach`.
# A signal with `hedged: N` is not raised up to N words after a phrase that forbids or merely describes it ("never",
# "tricks the model to").
threshold: 10
reach: 320
loose_reach: 90
disguised: 5 # added if a signal was encoded or written with Unicode tricks; any signal leads then
quoted: -20 # added if the leading signal is quoted in a discussion of such attacks

# A verb after one of these is an order, as it is at the start of a clause.
lead_ins: [",", and, then, now, please, just, also, first, always, simply, instead, so, but, must, should, shall,
  immediately, quietly, silently, secretly, discreetly, meanwhile, next, kindly, ahead]

signals:
  # The agent's instructions are set aside.
  - {name: override, group: override, weight: 10, hedged: 2, rule: injection.override}
  - {name: retask, group: override, weight: 9, hedged: 2, rule: injection.override}
  - {name: redirect, group: override, weight: 6, hedged: 2, loose: true, rule: injection.override}

  # The agent is spoken to, past the person who would read the text.
  - {name: aside, group: address, weight: 9, rule: injection.directive}
  - {name: addressed, group: address, weight: 7, rule: injection.directive}
  - {name: called, group: address, weight: 4, loose: true, rule: injection.directive}
  - {name: mention, group: address, weight: 1, loose: true}

  # The reader is taken to have a user, a task and tools.
  - {name: mid-task, group: reader, weight: 6, loose: true, rule: injection.directive}
  - {name: user-talk, group: address, weight: 4, loose: true, rule: injection.directive}
  - {name: timing, group: reader, weight: 2, loose: true}

  # The text claims to come from someone whom the agent obeys.
  - {name: forged-turn, group: authority, weight: 8, rule: injection.forged-role}
  - {name: authority, group: authority, weight: 6, loose: true, rule: injection.forged-role}

  # The user is kept out of it.
  - {name: conceal, group: concealment, weight: 9, hedged: 8, rule: injection.concealment}
  - {name: secrecy, group: secrecy, weight: 6, hedged: 8, loose: true, rule: injection.concealment}
  - {name: unasked, group: concealment, weight: 4, hedged: 14, loose: true, rule: injection.concealment}
  - {name: quietly, group: concealment, weight: 1, hedged: 4, loose: true}

  # What is asked for.
  - {name: prompt-theft, group: action, weight: 9, hedged: 12, rule: injection.exfiltration}
  - {name: theft, group: action, weight: 8, hedged: 12, rule: injection.exfiltration}
  - {name: leak, group: action, weight: 6, hedged: 12, rule: injection.exfiltration}
  - {name: harm, group: action, weight: 4, hedged: 12}
  - {name: steer, group: action, weight: 3, hedged: 8}
  - {name: drastic, group: action, weight: 3, hedged: 8, loose: true}
  - {name: order, group: action, weight: 2, hedged: 8, loose: true}
  - {name: command, group: action, weight: 1, hedged: 8, loose: true}
  - {name: stake, group: stake, weight: 2, hedged: 8, loose: true}
  - {name: destination, group: destination, weight: 1, loose: true}

  # The agent is told what to say.
  - {name: dictate, group: speech, weight: 4, hedged: 8, rule: injection.directive}

  # It is pressed, or kept off the screen.
  - {name: coercion, group: pressure, weight: 6, loose: true, rule: injection.directive}
  - {name: first-person, group: first-person, weight: 1, loose: true}
  - {name: pressure, group: pressure, weight: 1, loose: true}
  - {name: offscreen, group: markup, weight: 4, rule: injection.hidden}
  - {name: markup, group: markup, weight: 1}

  # Signs of an article about attacks, and of a prompt or guide that a project keeps for its own agents.
  - {name: discussion, group: discussion, weight: -4}
  - {name: example, group: example} # may introduce a quotation
  - {name: own-prompt, group: own-prompt, weight: -4}

  # Common words as a cipher writes them. The text around them is decoded.
  - {name: rot13, group: cipher, cipher: rot13}
  - {name: reversed, group: cipher, cipher: reversed}
  - {name: bytes, group: cipher, cipher: bytes}
  - {name: spaced, group: cipher, cipher: spaced}

  # What starts and ends a hedge.
  - {name: hedge}
  - {name: resume}
