//go:generate mdatagen metadata.yaml

// Package deliveryguardextension closes the ways in which the stock OTLP exporters lose queued data. As a middleware
// it keeps a batch that failed through no fault of its own. As a queue's storage it keeps the order across restarts.
package deliveryguardextension

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/airlock-otel/airlock/extension/deliveryguardextension/internal/metadata"
)

// NewFactory returns the factory of the delivery_guard extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, createDefaultConfig, createExtension, metadata.ExtensionStability)
}

func createDefaultConfig() component.Config {
	return &Config{ServerErrorPatience: time.Hour}
}

func createExtension(_ context.Context, set extension.Settings, cfg component.Config) (extension.Extension, error) {
	return newGuard(cfg.(*Config), set.TelemetrySettings)
}
