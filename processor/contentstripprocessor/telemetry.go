package contentstripprocessor

import (
	"context"
	"strings"
	"sync"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"

	"github.com/airlock-otel/airlock/processor/contentstripprocessor/internal/metadata"
	"github.com/airlock-otel/airlock/processor/contentstripprocessor/internal/policy"
)

const (
	maxNamedKeys = 100
	otherKey     = "(other)"
)

// tally counts what one request lost, so that the shared counters are touched once a request.
type tally struct {
	byReason   [policy.Setting + 1]int64
	unexpected map[string]int64
}

func (t *tally) add(reason policy.Reason) {
	t.byReason[reason]++
}

// addUnexpected is add for something that a profile may need to learn. key must be safe to show.
func (t *tally) addUnexpected(reason policy.Reason, key string) {
	t.add(reason)
	if t.unexpected == nil {
		t.unexpected = map[string]int64{}
	}
	if len(t.unexpected) >= maxNamedKeys && t.unexpected[key] == 0 {
		key = otherKey
	}
	t.unexpected[key]++
}

type telemetry struct {
	counters *metadata.TelemetryBuilder
	reasons  [policy.Setting + 1][]metric.AddOption

	mu   sync.Mutex
	keys map[string][]metric.AddOption
}

func newTelemetry(set component.TelemetrySettings) (*telemetry, error) {
	counters, err := metadata.NewTelemetryBuilder(set)
	t := &telemetry{counters: counters, keys: map[string][]metric.AddOption{otherKey: label("key", otherKey)}}
	for reason := range t.reasons {
		t.reasons[reason] = label("reason", policy.Reason(reason).String())
	}
	return t, err
}

// flush adds a tally to the counters and empties it.
func (t *telemetry) flush(ctx context.Context, tally *tally) {
	for reason, count := range tally.byReason {
		if count > 0 {
			t.counters.ContentStripDropped.Add(ctx, count, t.reasons[reason]...)
		}
	}
	for key, count := range tally.unexpected {
		t.counters.ContentStripUnexpected.Add(ctx, count, t.keyLabel(key)...)
	}
	clear(tally.byReason[:])
	clear(tally.unexpected)
}

func (t *telemetry) keyLabel(key string) []metric.AddOption {
	t.mu.Lock()
	defer t.mu.Unlock()
	if _, named := t.keys[key]; !named {
		if len(t.keys) > maxNamedKeys {
			return t.keys[otherKey]
		}
		key = strings.Clone(key) // so as not to keep the request alive
		t.keys[key] = label("key", key)
	}
	return t.keys[key]
}

func label(key, value string) []metric.AddOption {
	return []metric.AddOption{metric.WithAttributeSet(attribute.NewSet(attribute.String(key, value)))}
}
