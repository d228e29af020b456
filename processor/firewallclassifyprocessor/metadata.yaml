display_name: Firewall Classify Processor
type: firewall_classify

status:
  disable_codecov_badge: true
  class: processor
  stability:
    beta: [logs, traces]

attributes:
  classifier:
    description: "`builtin`, `custom` or `silmaril`."
    type: string

telemetry:
  metrics:
    firewall_classify_failures:
      enabled: true
      description: Events on which a classifier failed or timed out.
      stability: beta
      unit: "{event}"
      attributes: [classifier]
      sum:
        value_type: int
        monotonic: true
    firewall_classify_lost_evidence:
      enabled: true
      description: Evidence files that could not be written.
      stability: beta
      unit: "{file}"
      sum:
        value_type: int
        monotonic: true
