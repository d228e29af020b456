display_name: Content Strip Processor
type: content_strip

status:
  disable_codecov_badge: true
  class: processor
  stability:
    beta: [traces, metrics, logs]

tests:
  config: {}

attributes:
  key:
    description: The key, or `(other)` when it could itself be content or 100 keys have been named already.
    type: string
  reason:
    description: Why it was dropped.
    type: string
    enum: [content, private, unknown, wrong_kind, setting]

telemetry:
  metrics:
    content_strip_dropped:
      enabled: true
      description: Attributes and other text fields that were removed.
      stability: beta
      unit: "{field}"
      attributes: [reason]
      sum:
        value_type: int
        monotonic: true
    content_strip_unexpected:
      enabled: true
      description: Attributes and names that were removed because no profile has them or their value is of another kind.
      stability: beta
      unit: "{field}"
      attributes: [key]
      sum:
        value_type: int
        monotonic: true
