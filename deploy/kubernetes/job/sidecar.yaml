# Merged over the default of `airlock serve`.
extensions:
  health_check:
    endpoint: ":14320"

processors:
  session_gate:
    flush_interval: 0s # so that an empty queue means that all has been delivered

service:
  extensions: [health_check]
