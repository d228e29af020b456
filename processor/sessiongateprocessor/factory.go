//go:generate mdatagen metadata.yaml

// Package sessiongateprocessor takes session ids off metrics and keeps the totals exact.
package sessiongateprocessor

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/metadata"
)

// NewFactory returns the factory of session_gate.
func NewFactory() processor.Factory {
	return processor.NewFactory(metadata.Type, createDefaultConfig, processor.WithMetrics(createMetrics, metadata.MetricsStability))
}

func createMetrics(_ context.Context, set processor.Settings, config component.Config, next consumer.Metrics) (processor.Metrics, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set.TelemetrySettings)
	if err != nil {
		return nil, err
	}
	return newGate(set, config.(*Config), telemetry, next), nil
}
