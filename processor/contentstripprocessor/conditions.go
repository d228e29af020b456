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
	"go.opentelemetry.io/collector/pdata/pcommon"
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
	exempt := plog.NewResourceLogsSlice()
	logs.ResourceLogs().RemoveIf(func(resource plog.ResourceLogs) bool {
		resource.ScopeLogs().RemoveIf(func(scope plog.ScopeLogs) bool {
			taken := plog.NewLogRecordSlice()
			moveUnless(scope.LogRecords(), taken, func(record plog.LogRecord) bool {
				return inScope(ctx, c.logs, ottllog.NewTransformContext(resource, scope, record))
			})
			if taken.Len() > 0 {
				resourceCopy := exempt.AppendEmpty()
				scopeCopy := resourceCopy.ScopeLogs().AppendEmpty()
				copyOrigin(resource, resourceCopy, scope, scopeCopy)
				taken.MoveAndAppendTo(scopeCopy.LogRecords())
			}
			return scope.LogRecords().Len() == 0
		})
		return resource.ScopeLogs().Len() == 0
	})
	return exempt
}

func (c conditions) takeExemptSpans(ctx context.Context, traces ptrace.Traces) ptrace.ResourceSpansSlice {
	exempt := ptrace.NewResourceSpansSlice()
	traces.ResourceSpans().RemoveIf(func(resource ptrace.ResourceSpans) bool {
		resource.ScopeSpans().RemoveIf(func(scope ptrace.ScopeSpans) bool {
			taken := ptrace.NewSpanSlice()
			moveUnless(scope.Spans(), taken, func(span ptrace.Span) bool {
				return inScope(ctx, c.spans, ottlspan.NewTransformContext(resource, scope, span))
			})
			if taken.Len() > 0 {
				resourceCopy := exempt.AppendEmpty()
				scopeCopy := resourceCopy.ScopeSpans().AppendEmpty()
				copyOrigin(resource, resourceCopy, scope, scopeCopy)
				taken.MoveAndAppendTo(scopeCopy.Spans())
			}
			return scope.Spans().Len() == 0
		})
		return resource.ScopeSpans().Len() == 0
	})
	return exempt
}

func (c conditions) takeExemptMetrics(ctx context.Context, metrics pmetric.Metrics) pmetric.ResourceMetricsSlice {
	exempt := pmetric.NewResourceMetricsSlice()
	metrics.ResourceMetrics().RemoveIf(func(resource pmetric.ResourceMetrics) bool {
		resource.ScopeMetrics().RemoveIf(func(scope pmetric.ScopeMetrics) bool {
			taken := pmetric.NewMetricSlice()
			moveUnless(scope.Metrics(), taken, func(metric pmetric.Metric) bool {
				return inScope(ctx, c.metrics, ottlmetric.NewTransformContext(resource, scope, metric))
			})
			if taken.Len() > 0 {
				resourceCopy := exempt.AppendEmpty()
				scopeCopy := resourceCopy.ScopeMetrics().AppendEmpty()
				copyOrigin(resource, resourceCopy, scope, scopeCopy)
				taken.MoveAndAppendTo(scopeCopy.Metrics())
			}
			return scope.Metrics().Len() == 0
		})
		return resource.ScopeMetrics().Len() == 0
	})
	return exempt
}

func moveUnless[R interface{ MoveTo(R) }, S interface {
	RemoveIf(func(R) bool)
	AppendEmpty() R
}](from, to S, stays func(R) bool) {
	from.RemoveIf(func(record R) bool {
		if stays(record) {
			return false
		}
		record.MoveTo(to.AppendEmpty())
		return true
	})
}

type withSchema interface {
	SchemaUrl() string
	SetSchemaUrl(string)
}

type resourceGroup interface {
	withSchema
	Resource() pcommon.Resource
}

type scopeGroup interface {
	withSchema
	Scope() pcommon.InstrumentationScope
}

func copyOrigin(resource, resourceCopy resourceGroup, scope, scopeCopy scopeGroup) {
	resource.Resource().CopyTo(resourceCopy.Resource())
	resourceCopy.SetSchemaUrl(resource.SchemaUrl())
	scope.Scope().CopyTo(scopeCopy.Scope())
	scopeCopy.SetSchemaUrl(scope.SchemaUrl())
}
