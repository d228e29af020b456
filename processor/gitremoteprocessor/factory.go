//go:generate mdatagen metadata.yaml

// Package gitremoteprocessor removes credentials from git remotes, and on request all repository identity.
package gitremoteprocessor

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processorhelper"

	"github.com/airlock-otel/airlock/processor/gitremoteprocessor/internal/metadata"
)

// NewFactory returns the factory of git_remote.
func NewFactory() processor.Factory {
	return processor.NewFactory(metadata.Type,
		func() component.Config { return &Config{CollectVCS: true} },
		processor.WithLogs(createLogs, metadata.LogsStability),
		processor.WithTraces(createTraces, metadata.TracesStability),
		processor.WithMetrics(createMetrics, metadata.MetricsStability))
}

func createLogs(ctx context.Context, set processor.Settings, cfg component.Config, next consumer.Logs) (processor.Logs, error) {
	p := &gitRemote{config: cfg.(*Config)}
	return processorhelper.NewLogs(ctx, set, cfg, next, p.processLogs)
}

func createTraces(ctx context.Context, set processor.Settings, cfg component.Config, next consumer.Traces) (processor.Traces, error) {
	p := &gitRemote{config: cfg.(*Config)}
	return processorhelper.NewTraces(ctx, set, cfg, next, p.processTraces)
}

func createMetrics(ctx context.Context, set processor.Settings, cfg component.Config, next consumer.Metrics) (processor.Metrics, error) {
	p := &gitRemote{config: cfg.(*Config)}
	return processorhelper.NewMetrics(ctx, set, cfg, next, p.processMetrics, processorhelper.WithStart(p.loadFoldKey))
}
