display_name: Token Command Authenticator
type: token_command

status:
  disable_codecov_badge: true
  class: extension
  stability:
    beta: [extension]

tests:
  config:
    command: [print-token]

attributes:
  outcome:
    description: "`ok`, or the kind of failure."
    type: string
  reason:
    description: "The kind of the command's failure, `refused` or `cleartext`."
    type: string

telemetry:
  metrics:
    token_command_faults:
      enabled: true
      description: Faults that are present now. Zero when the command works and the backend accepts its token.
      stability: beta
      unit: "{fault}"
      attributes: [reason]
      sum:
        value_type: int
        monotonic: false
    token_command_refusals:
      enabled: true
      description: Requests whose token the backend refused.
      stability: beta
      unit: "{request}"
      sum:
        value_type: int
        monotonic: true
    token_command_runs:
      enabled: true
      description: Runs of the command.
      stability: beta
      unit: "{run}"
      attributes: [outcome]
      sum:
        value_type: int
        monotonic: true
