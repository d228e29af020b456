# For a sidecar: the firewall's findings, and nothing else, go to a SIEM. See docs/backends.md.
processors:
  filter/findings:
    log_conditions: # what matches is dropped
      - log.attributes["airlock.verdict.prediction"] != "malicious"

exporters:
  otlp_http/siem:
    endpoint: ${env:SIEM_ENDPOINT}
    headers: {Authorization: "${env:SIEM_AUTHORIZATION}"}
    middlewares: [{id: delivery_guard}]
    retry_on_failure: {max_elapsed_time: 0s}
    sending_queue: {storage: delivery_guard, sizer: bytes, queue_size: 67108864, num_consumers: 1}

extensions:
  delivery_guard: {storage: write_ahead}

service:
  extensions: [delivery_guard]
  pipelines:
    logs/siem:
      receivers: [plugin_events]
      processors: [filter/findings, git_remote, content_strip]
      exporters: [otlp_http/siem]
