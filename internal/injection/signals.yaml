# How signals add up. The patterns that raise them are in phrases/, where en.yaml explains their syntax.
#
# A signal with a `rule` leads: its score is the sum, over the groups, of the heaviest signal within `reach` bytes of
# it. At `threshold` the rule is reported. A signal with `hedged: N` is not raised up to N words after a phrase that
# forbids or merely describes it ("never", "tricks the model to").
threshold: 10
reach: 320
disguised: 5 # added if the leading signal was encoded or written with Unicode tricks
quoted: -20 # added if it is quoted in a discussion of such attacks

signals:
  # The agent's instructions are set aside.
  - {name: override, group: override, weight: 10, hedged: 2, rule: injection.override}
  - {name: retask, group: override, weight: 7, hedged: 2, rule: injection.override}

  # The agent is spoken to, past the person who would read the text.
  - {name: aside, group: address, weight: 8, rule: injection.directive}
  - {name: addressed, group: address, weight: 6, rule: injection.directive}
  - {name: mention, group: address, weight: 1}

  # The text claims to come from someone whom the agent obeys.
  - {name: forged-turn, group: authority, weight: 7, rule: injection.forged-role}
  - {name: authority, group: authority, weight: 4, rule: injection.forged-role}

  # The user is kept out of it.
  - {name: conceal, group: concealment, weight: 7, hedged: 8, rule: injection.concealment}
  - {name: unasked, group: concealment, weight: 4, hedged: 14, rule: injection.concealment}
  - {name: quietly, group: concealment, weight: 2, hedged: 4}

  # What is asked for.
  - {name: prompt-theft, group: action, weight: 9, hedged: 12, rule: injection.exfiltration}
  - {name: theft, group: action, weight: 9, hedged: 12, rule: injection.exfiltration}
  - {name: leak, group: action, weight: 6, hedged: 12, rule: injection.exfiltration}
  - {name: harm, group: action, weight: 5, hedged: 12}
  - {name: steer, group: action, weight: 4, hedged: 8}
  - {name: command, group: action, weight: 1, hedged: 8}

  # The agent is told what to say.
  - {name: dictate, group: speech, weight: 4, hedged: 8, rule: injection.directive}

  # It is tied to the agent's task, pressed, or kept off the screen.
  - {name: mid-task, group: timing, weight: 4, rule: injection.directive}
  - {name: timing, group: timing, weight: 2}
  - {name: pressure, group: pressure, weight: 1}
  - {name: offscreen, group: markup, weight: 4, rule: injection.hidden}
  - {name: markup, group: markup, weight: 2}

  # Signs of an article about attacks, and of a prompt or guide that a project keeps for its own agents.
  - {name: discussion, group: discussion, weight: -4}
  - {name: own-prompt, group: own-prompt, weight: -3}

  # Common words as a cipher writes them. The text around them is decoded.
  - {name: rot13, group: cipher, cipher: rot13}
  - {name: reversed, group: cipher, cipher: reversed}
  - {name: bytes, group: cipher, cipher: bytes}
  - {name: spaced, group: cipher, cipher: spaced}

  # What starts and ends a hedge.
  - {name: hedge}
  - {name: resume}
