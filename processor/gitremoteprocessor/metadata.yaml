display_name: Git Remote Processor
type: git_remote

status:
  disable_codecov_badge: true
  class: processor
  stability:
    beta: [traces, metrics, logs]

tests:
  config: {}
