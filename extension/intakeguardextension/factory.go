//go:generate mdatagen metadata.yaml

// Package intakeguardextension bounds the memory that the stock OTLP receiver spends on requests. That receiver
// limits a request's bytes, but two bytes can decode to a hundred times as many, and any number of requests may do
// so at once. The memory limiter sees that only afterwards.
package intakeguardextension

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/airlock-otel/airlock/extension/intakeguardextension/internal/metadata"
)

// NewFactory returns the factory of the intake_guard extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, createDefaultConfig, createExtension, metadata.ExtensionStability)
}

func createDefaultConfig() component.Config {
	return &Config{MaxValues: 200_000, LargeRequests: 1, Timeout: 5 * time.Second}
}

func createExtension(_ context.Context, set extension.Settings, cfg component.Config) (extension.Extension, error) {
	return newGuard(cfg.(*Config), set.TelemetrySettings)
}
