# The ocb manifest. `make generate` writes cmd/otelcol-airlock/components.go from it. By itself, ocb makes a collector
# of it that has the same components and none of the airlock commands.
dist:
  module: github.com/airlock-otel/otelcol-airlock
  name: otelcol-airlock
  description: Airlock, an OpenTelemetry Collector distribution for coding agents
  version: 0.2.0
  output_path: ./_build

receivers:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/receiver/plugineventsreceiver
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/receiver/heartbeatreceiver
    path: .
  - gomod: go.opentelemetry.io/collector/receiver/otlpreceiver v0.165.0

processors:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/processor/gitremoteprocessor
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/processor/contentstripprocessor
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/processor/firewallclassifyprocessor
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/processor/sessiongateprocessor
    path: .
  - gomod: go.opentelemetry.io/collector/processor/memorylimiterprocessor v0.165.0
  - gomod: go.opentelemetry.io/collector/processor/batchprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/filterprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/transformprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/attributesprocessor v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/processor/resourceprocessor v0.165.0

exporters:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/exporter/historyexporter
    path: .
  - gomod: go.opentelemetry.io/collector/exporter/otlpexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/otlphttpexporter v0.165.0
  - gomod: go.opentelemetry.io/collector/exporter/debugexporter v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/fileexporter v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/prometheusexporter v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/exporter/prometheusremotewriteexporter v0.165.0

extensions:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/extension/agenthubextension
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/extension/tokencommandauthextension
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/extension/deliveryguardextension
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/extension/intakeguardextension
    path: .
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/extension/writeaheadextension
    path: .
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/storage/filestorage v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/healthcheckextension v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/oidcauthextension v0.165.0
  - gomod: github.com/open-telemetry/opentelemetry-collector-contrib/extension/basicauthextension v0.165.0

connectors:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/connector/agentusageconnector
    path: .
  - gomod: go.opentelemetry.io/collector/connector/forwardconnector v0.165.0

converters:
  - gomod: github.com/airlock-otel/airlock v0.0.0
    import: github.com/airlock-otel/airlock/converter/agenthubconverter
    path: .

# No http or https provider: configuration comes from this machine.
providers:
  - gomod: go.opentelemetry.io/collector/confmap/provider/envprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/fileprovider v1.71.0
  - gomod: go.opentelemetry.io/collector/confmap/provider/yamlprovider v1.71.0
