# The default of `airlock serve`: hooks and the agents' own OTLP in, shape-only history out.
# To change it, merge a fragment over it instead of copying it: see docs/configuration.md.

receivers:
  plugin_events:
    state_directory: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}
    storage: write_ahead
  # Off 4317 and 4318, where a developer's own applications send.
  otlp:
    protocols:
      grpc:
        endpoint: 127.0.0.1:14317
        max_recv_msg_size_mib: 20
        middlewares: [{id: intake_guard}]
      http:
        endpoint: 127.0.0.1:14318
        read_timeout: 30s
        middlewares: [{id: intake_guard}]

processors:
  firewall_classify:
    annotate_otlp: false # the hooks have judged the same content
  git_remote:
    fold_key_file: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/fold.key
  content_strip:
    drop_own_hook_logs: true
    fold_key_file: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/fold.key
  session_gate:
    storage: write_ahead

connectors:
  agent_usage:

exporters:
  history:
    directory: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/telemetry
  # These are off until a fragment names them, as deploy/otlp-files.yaml does.
  file/logs:
    path: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/telemetry/logs.jsonl
    rotation: {max_megabytes: 32, max_backups: 31}
    create_directory: true
    directory_permissions: "0700"
  file/traces:
    path: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/telemetry/traces.jsonl
    rotation: {max_megabytes: 32, max_backups: 3}
    create_directory: true
    directory_permissions: "0700"
  file/metrics:
    path: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/telemetry/metrics.jsonl
    rotation: {max_megabytes: 32, max_backups: 1}
    create_directory: true
    directory_permissions: "0700"

extensions:
  agent_hub:
  intake_guard:
    own_user_only: true
  write_ahead:
    storage: file_storage
    directory: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/storage/recent
  file_storage:
    directory: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/storage
    create_directory: true
    directory_permissions: "0700"
    recreate: true
    fsync: true
    # Gives the disk, and the memory that maps it, back once a backlog has been delivered.
    compaction:
      directory: ${env:AIRLOCK_STATE_DIR:-${env:HOME:-.}/.local/state/airlock}/storage
      on_rebound: true
      rebound_needed_threshold_mib: 8
      rebound_trigger_threshold_mib: 2
      check_interval: 10s
      cleanup_on_start: true

service:
  extensions: [agent_hub, intake_guard, file_storage, write_ahead]
  pipelines:
    logs/agent_usage:
      receivers: [otlp]
      exporters: [agent_usage]
    logs:
      receivers: [plugin_events, otlp, agent_usage]
      processors: [firewall_classify, git_remote, content_strip]
      exporters: [history]
    traces:
      receivers: [plugin_events, otlp, agent_usage]
      processors: [git_remote, content_strip]
      exporters: [history]
    metrics:
      receivers: [plugin_events, otlp, agent_usage]
      processors: [git_remote, content_strip, session_gate]
      exporters: [history]
  telemetry:
    logs:
      disable_stacktrace: true
      disable_caller: true
      disable_zap_resource: true
      # The exporters log every retry and every lost batch. The counters stay exact.
      sampling: {enabled: true, tick: 5m, initial: 10, thereafter: 1000}
    metrics:
      readers:
        - pull:
            exporter:
              prometheus:
                host: 127.0.0.1
                port: 14319
                without_scope_info: true
                without_type_suffix: true
                without_units: true
