//go:generate mdatagen metadata.yaml

// Package firewallclassifyprocessor judges what a coding agent is about to do or see, and stops what is harmful.
package firewallclassifyprocessor

import (
	"context"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/collector/processor/processorhelper"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/processor/firewallclassifyprocessor/internal/metadata"
)

// NewFactory returns the factory of firewall_classify.
func NewFactory() processor.Factory {
	return processor.NewFactory(metadata.Type, func() component.Config { return defaultConfig() },
		processor.WithLogs(createLogs, metadata.LogsStability),
		processor.WithTraces(createTraces, metadata.TracesStability))
}

func createLogs(ctx context.Context, set processor.Settings, config component.Config, next consumer.Logs) (processor.Logs, error) {
	f, err := newFirewall(config.(*Config), set.TelemetrySettings, set.BuildInfo.Version)
	if err != nil {
		return nil, err
	}
	records, err := processorhelper.NewLogs(ctx, set, config, next, f.annotateLogs, f.helperOptions()...)
	return &logsProcessor{Logs: records, firewall: f}, err
}

func createTraces(ctx context.Context, set processor.Settings, config component.Config, next consumer.Traces) (processor.Traces, error) {
	f, err := newFirewall(config.(*Config), set.TelemetrySettings, set.BuildInfo.Version)
	if err != nil {
		return nil, err
	}
	return processorhelper.NewTraces(ctx, set, config, next, f.annotateTraces, f.helperOptions()...)
}

func (f *firewall) helperOptions() []processorhelper.Option {
	return []processorhelper.Option{
		processorhelper.WithStart(f.start),
		processorhelper.WithShutdown(f.shutdown),
		processorhelper.WithCapabilities(consumer.Capabilities{MutatesData: f.config.AnnotateOTLP}),
	}
}

// logsProcessor answers inquiries, and passes real batches on.
type logsProcessor struct {
	processor.Logs
	firewall *firewall
}

func (p *logsProcessor) ConsumeLogs(ctx context.Context, logs plog.Logs) error {
	inquiry := event.InquiryFrom(ctx)
	if inquiry == nil {
		return p.Logs.ConsumeLogs(ctx, logs)
	}
	// With a firewall in each of two pipelines, the event is still judged once.
	if inquiry.Verdict == nil {
		inquiry.Verdict = p.firewall.answer(ctx, *inquiry.Event)
	}
	return nil
}
