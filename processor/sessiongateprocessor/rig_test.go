package sessiongateprocessor

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/processor"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"

	"github.com/airlock-otel/airlock/internal/telemetry/names"
	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/metadatatest"
	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/tally"
)

// rig is a gate with a disk and a backend, on a clock that time.Sleep moves at once.
type rig struct {
	*backend
	t         *testing.T
	config    *Config
	disk      *disk
	telemetry *componenttest.Telemetry
	gate      processor.Metrics
}

func withRig(t *testing.T, configure func(*Config), test func(*testing.T, *rig)) {
	synctest.Test(t, func(t *testing.T) {
		r := &rig{t: t, backend: &backend{t: t}, disk: &disk{}, telemetry: componenttest.NewTelemetry()}
		r.config = createDefaultConfig().(*Config)
		r.config.Storage = diskID
		if configure != nil {
			configure(r.config)
		}
		require.NoError(t, r.start())
		defer func() { assert.NoError(t, r.gate.Shutdown(t.Context())) }()
		test(t, r)
	})
}

func (r *rig) start() (err error) {
	require.NoError(r.t, r.config.Validate())
	r.gate, err = NewFactory().CreateMetrics(r.t.Context(), metadatatest.NewSettings(r.telemetry), r.config, r.backend)
	require.NoError(r.t, err)
	defer synctest.Wait()
	return r.gate.Start(r.t.Context(), r.disk)
}

func (r *rig) restart() {
	require.NoError(r.t, r.gate.Shutdown(r.t.Context()))
	r.wait(time.Second)
	require.NoError(r.t, r.start())
}

// crash restarts the gate as after kill -9: nothing more is stored or sent.
func (r *rig) crash() {
	saved, refusal := maps.Clone(r.disk.content), r.refusal
	r.refuse(assert.AnError)
	_ = r.gate.Shutdown(r.t.Context())
	r.disk.content = saved
	r.refuse(refusal)
	r.wait(time.Second)
	require.NoError(r.t, r.start())
}

// send passes the points on as one request.
func (r *rig) send(points ...point) {
	request := requestOf(points...)
	request.MarkReadOnly()
	require.NoError(r.t, r.gate.ConsumeMetrics(r.t.Context(), request))
}

// flush sends the points and waits for the output.
func (r *rig) flush(points ...point) {
	r.send(points...)
	r.wait(r.config.FlushInterval)
}

func (*rig) wait(d time.Duration) {
	time.Sleep(d)
	synctest.Wait()
}

func (r *rig) lost(reason string) int64 {
	lost, err := r.telemetry.GetMetric("otelcol_session_gate_lost_points")
	if err != nil {
		return 0
	}
	for _, p := range lost.Data.(metricdata.Sum[int64]).DataPoints {
		if value, _ := p.Attributes.Value("reason"); value.AsString() == reason {
			return p.Value
		}
	}
	return 0
}

// sample is a point that a backend has accepted.
type sample struct {
	tally.Point
	metric pmetric.Metric
}

func (s sample) value() float64 {
	if number, ok := s.Point.(pmetric.NumberDataPoint); ok {
		return number.DoubleValue() + float64(number.IntValue())
	}
	return s.Point.(interface{ Sum() float64 }).Sum()
}

func (s sample) count() uint64 {
	if distribution, ok := s.Point.(interface{ Count() uint64 }); ok {
		return distribution.Count()
	}
	return 0
}

func (s sample) isDelta() bool {
	const delta = pmetric.AggregationTemporalityDelta
	switch s.metric.Type() {
	case pmetric.MetricTypeSum:
		return s.metric.Sum().AggregationTemporality() == delta
	case pmetric.MetricTypeHistogram:
		return s.metric.Histogram().AggregationTemporality() == delta
	case pmetric.MetricTypeExponentialHistogram:
		return s.metric.ExponentialHistogram().AggregationTemporality() == delta
	default:
		return false
	}
}

// backend names series as Prometheus does, and fails the test on a sample that is out of order or a false reset.
type backend struct {
	t        *testing.T
	mu       sync.Mutex
	refusal  error
	attempts int
	series   map[string][]sample
	raw      string
}

func (*backend) Capabilities() consumer.Capabilities { return consumer.Capabilities{} }

func (b *backend) refuse(err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.refusal = err
}

func (b *backend) ConsumeMetrics(_ context.Context, request pmetric.Metrics) error {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.attempts++; b.refusal != nil {
		return b.refusal
	}
	raw, err := (&pmetric.JSONMarshaler{}).MarshalMetrics(request)
	b.raw += string(raw)
	for _, resource := range request.ResourceMetrics().All() {
		target := resource.Resource().Attributes().AsRaw()
		for _, scope := range resource.ScopeMetrics().All() {
			for _, metric := range scope.Metrics().All() {
				for p := range tally.Points(metric) {
					name := fmt.Sprint(metric.Name(), " ", target[names.ServiceName], " ", target[names.ServiceInstanceID], " ", p.Attributes().AsRaw())
					b.accept(name, sample{p, metric})
				}
			}
		}
	}
	return err
}

func (b *backend) accept(name string, s sample) {
	if b.series == nil {
		b.series = map[string][]sample{}
	}
	assert.LessOrEqual(b.t, s.StartTimestamp(), s.Timestamp(), name)
	assert.Less(b.t, time.Until(s.Timestamp().AsTime()), 50*time.Millisecond, "a sample from the future in %s", name)
	if earlier := b.series[name]; len(earlier) > 0 {
		last := earlier[len(earlier)-1]
		assert.Greater(b.t, s.Timestamp()/1e6, last.Timestamp()/1e6, "a duplicate or late sample in %s", name)
		switch {
		case s.isDelta() || s.StartTimestamp() != last.StartTimestamp():
			assert.GreaterOrEqual(b.t, s.StartTimestamp(), last.Timestamp(), "overlapping intervals in %s", name)
		case s.metric.Type() == pmetric.MetricTypeSum && s.metric.Sum().IsMonotonic():
			assert.GreaterOrEqual(b.t, s.value(), last.value(), "a false reset in %s", name)
		default:
			assert.GreaterOrEqual(b.t, s.count(), last.count(), "a false reset in %s", name)
		}
	}
	b.series[name] = append(b.series[name], s)
}

// find returns the series whose name has all of the parts.
func (b *backend) find(parts ...string) (found [][]sample) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for name, samples := range b.series {
		if !slices.ContainsFunc(parts, func(part string) bool { return !strings.Contains(name, part) }) {
			found = append(found, samples)
		}
	}
	return found
}

// values returns the history of the one series that is found.
func (b *backend) values(parts ...string) (values []float64) {
	for _, s := range b.only(parts...) {
		values = append(values, s.value())
	}
	return values
}

func (b *backend) only(parts ...string) []sample {
	found := b.find(parts...)
	require.Len(b.t, found, 1)
	return found[0]
}

func (b *backend) latest(parts ...string) sample {
	samples := b.only(parts...)
	return samples[len(samples)-1]
}

// totals adds up the last sample under each start time, which for deltas is every sample.
func (b *backend) totals(parts ...string) (sum float64, count uint64) {
	for _, samples := range b.find(parts...) {
		for i, s := range samples {
			if i == len(samples)-1 || samples[i+1].StartTimestamp() != s.StartTimestamp() {
				sum, count = sum+s.value(), count+s.count()
			}
		}
	}
	return sum, count
}

func (b *backend) total(parts ...string) float64 {
	sum, _ := b.totals(parts...)
	return sum
}

var diskID = component.MustNewID("disk")

// disk is a host, its storage extension and that extension's client.
type disk struct {
	component.StartFunc
	component.ShutdownFunc
	storage.Client
	// synced is what a power failure leaves of the content.
	content, synced map[string][]byte
	full            atomic.Bool
	writes          int
	mutex           sync.Mutex
}

func (d *disk) GetExtensions() map[component.ID]component.Component {
	return map[component.ID]component.Component{diskID: d}
}

func (d *disk) GetClient(context.Context, component.Kind, component.ID, string) (storage.Client, error) {
	if d.content == nil {
		d.content = map[string][]byte{}
	}
	return d, nil
}

func (d *disk) Get(_ context.Context, key string) ([]byte, error) { return d.content[key], nil }

func (*disk) Close(context.Context) error { return nil }

func (d *disk) Sync(context.Context) error {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.synced = maps.Clone(d.content)
	return nil
}

func (d *disk) Batch(_ context.Context, operations ...*storage.Operation) error {
	if d.full.Load() {
		return assert.AnError
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	for _, operation := range operations {
		d.writes++
		if operation.Type == storage.Delete {
			delete(d.content, operation.Key)
		} else {
			d.content[operation.Key] = operation.Value
		}
	}
	return nil
}

func (d *disk) Walk(ctx context.Context, visit storage.WalkFunc) error {
	for key, content := range d.content {
		operations, err := visit(key, content)
		if err != nil {
			return err
		}
		_ = d.Batch(ctx, operations...)
	}
	return nil
}
