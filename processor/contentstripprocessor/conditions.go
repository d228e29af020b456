package contentstripprocessor

import (
	"context"
	"errors"
	"fmt"

	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottllog"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlmetric"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/contexts/ottlspan"
	"github.com/open-telemetry/opentelemetry-collector-contrib/pkg/ottl/ottlfuncs"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/pdata/ptrace"
)

// conditions holds each configured condition under the signals whose paths it uses.
type conditions struct {
	logs    []*ottl.Condition[*ottllog.TransformContext]
	spans   []*ottl.Condition[*ottlspan.TransformContext]
	metrics []*ottl.Condition[*ottlmetric.TransformContext]
}

func parseConditions(texts []string, set component.TelemetrySettings) (conditions, error) {
	var c conditions
	if len(texts) == 0 {
		return c, nil
	}
	logs, logsErr := ottllog.NewParser(ottlfuncs.StandardConverters[*ottllog.TransformContext](), set, ottllog.EnablePathContextNames())
	spans, spansErr := ottlspan.NewParser(ottlfuncs.StandardConverters[*ottlspan.TransformContext](), set, ottlspan.EnablePathContextNames())
	metrics, metricsErr := ottlmetric.NewParser(ottlfuncs.StandardConverters[*ottlmetric.TransformContext](), set, ottlmetric.EnablePathContextNames())
	if err := errors.Join(logsErr, spansErr, metricsErr); err != nil {
		return c, err
	}
	for i, text := range texts {
		asLog := appendCondition(&c.logs, logs.ParseCondition, text)
		asSpan := appendCondition(&c.spans, spans.ParseCondition, text)
		asMetric := appendCondition(&c.metrics, metrics.ParseCondition, text)
		if asLog != nil && asSpan != nil && asMetric != nil {
			return c, fmt.Errorf("conditions: entry %d fits no signal: for logs, %w; for spans, %w; for metrics, %w", i+1, asLog, asSpan, asMetric)
		}
	}
	return c, nil
}

func appendCondition[K any](list *[]*ottl.Condition[K], parse func(string) (*ottl.Condition[K], error), text string) error {
	condition, err := parse(text)
	if err == nil {
		*list = append(*list, condition)
	}
	return err
}

// inScope reports whether a record is to be stripped. A condition that fails counts as a match, and its error, which
// may quote content, is not logged.
func inScope[K interface{ Close() }](ctx context.Context, list []*ottl.Condition[K], record K) bool {
	defer record.Close()
	for _, condition := range list {
		if match, err := condition.Eval(ctx, record); match || err != nil {
			return true
		}
	}
	return false
}

// takeExemptLogs moves the records that match no condition out of logs, under copies of their resource and scope.
// The two functions after it do the same for spans and metrics.
func (c conditions) takeExemptLogs(ctx context.Context, logs plog.Logs) plog.ResourceLogsSlice {
	return split(logs.ResourceLogs(), plog.NewResourceLogsSlice(), func(resource, exempt plog.ResourceLogs) (left, taken int) {
		copyResource(resource, exempt)
		split(resource.ScopeLogs(), exempt.ScopeLogs(), func(scope, exempt plog.ScopeLogs) (left, taken int) {
			copyScope(scope, exempt)
			return moveUnless(scope.LogRecords(), exempt.LogRecords(), func(record plog.LogRecord) bool {
				return inScope(ctx, c.logs, ottllog.NewTransformContext(resource, scope, record))
			})
		})
		return resource.ScopeLogs().Len(), exempt.ScopeLogs().Len()
	})
}

func (c conditions) takeExemptSpans(ctx context.Context, traces ptrace.Traces) ptrace.ResourceSpansSlice {
	return split(traces.ResourceSpans(), ptrace.NewResourceSpansSlice(), func(resource, exempt ptrace.ResourceSpans) (left, taken int) {
		copyResource(resource, exempt)
		split(resource.ScopeSpans(), exempt.ScopeSpans(), func(scope, exempt ptrace.ScopeSpans) (left, taken int) {
			copyScope(scope, exempt)
			return moveUnless(scope.Spans(), exempt.Spans(), func(record ptrace.Span) bool {
				return inScope(ctx, c.spans, ottlspan.NewTransformContext(resource, scope, record))
			})
		})
		return resource.ScopeSpans().Len(), exempt.ScopeSpans().Len()
	})
}

func (c conditions) takeExemptMetrics(ctx context.Context, metrics pmetric.Metrics) pmetric.ResourceMetricsSlice {
	return split(metrics.ResourceMetrics(), pmetric.NewResourceMetricsSlice(), func(resource, exempt pmetric.ResourceMetrics) (left, taken int) {
		copyResource(resource, exempt)
		split(resource.ScopeMetrics(), exempt.ScopeMetrics(), func(scope, exempt pmetric.ScopeMetrics) (left, taken int) {
			copyScope(scope, exempt)
			return moveUnless(scope.Metrics(), exempt.Metrics(), func(record pmetric.Metric) bool {
				return inScope(ctx, c.metrics, ottlmetric.NewTransformContext(resource, scope, record))
			})
		})
		return resource.ScopeMetrics().Len(), exempt.ScopeMetrics().Len()
	})
}
