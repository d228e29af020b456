package sessiongateprocessor

import (
	"context"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/consumer"
	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.opentelemetry.io/collector/pdata/pmetric"
	"go.opentelemetry.io/collector/processor/processortest"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/ledger"
	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/metadata"
)

func TestARefusalNeitherLosesNorDoubles(t *testing.T) {
	for temporality, want := range map[string][]float64{cumulative: {0, 7}, delta: {7}} {
		for _, refusal := range []error{assert.AnError, consumererror.NewPermanent(assert.AnError)} {
			withRig(t, func(c *Config) { c.Temporality = temporality }, func(t *testing.T, r *rig) {
				r.refuse(refusal)
				r.flush(counter(3))
				r.flush(counter(4))
				r.wait(time.Minute)
				assert.Less(t, r.attempts, 30)
				r.refuse(nil)
				r.wait(time.Minute)
				assert.Equal(t, want, r.values())
			})
		}
	}
}

func TestARequestThatIsAlwaysRefusedIsGivenUpAndCounted(t *testing.T) {
	withRig(t, func(c *Config) { c.Temporality = delta }, func(t *testing.T, r *rig) {
		r.refuse(consumererror.NewPermanent(assert.AnError))
		r.flush(counter(3))
		r.wait(time.Hour)
		r.refuse(nil)
		r.flush(counter(4))
		assert.Equal(t, []float64{4}, r.values())
		assert.EqualValues(t, 1, r.lost("refused"))
	})
}

func TestUnchangedSeriesAreRepeatedForAnHourAndThenAllIsQuiet(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(3), gauge(1))
		r.wait(2 * time.Hour)
		assert.Len(t, r.values("counter"), 2+14)
		assert.Len(t, r.values("gauge"), 1)
		assert.Nil(t, r.gate.(*gate).resends.timer)

		r.flush(counter(4))
		assert.Equal(t, []float64{3, 7}, r.values("counter")[16:], "the old value leads the new one in")
	})
}

func TestWithNoIntervalOutputLeavesBeforeInputIsAcknowledged(t *testing.T) {
	withRig(t, func(c *Config) { c.FlushInterval = 0 }, func(t *testing.T, r *rig) {
		for i := range 100 {
			r.send(counter(1))
			require.Equal(t, float64(i+1), r.total())
		}
		r.crash()
		r.send(counter(1))
		assert.Equal(t, 101.0, r.latest().value())
	})
}

func TestTimestampsRiseThoughTheClockStepsBackUnlessItWasFarOff(t *testing.T) {
	book := ledger.New(createDefaultConfig().(*Config).ledgerSettings())
	noon := time.Date(2030, 1, 1, 12, 0, 0, 0, time.UTC)
	for _, step := range [][2]time.Time{
		{noon, noon}, {noon.Add(-time.Hour), noon.Add(2 * time.Millisecond)}, {noon.AddDate(-1, 0, 0), noon.AddDate(-1, 0, 0)},
	} {
		book.Add(requestOf(counter(1)), step[0])
		requests, _ := book.Collect(step[0])
		book.Settle(requests[0], false)
		points := requests[0].Metrics.ResourceMetrics().At(0).ScopeMetrics().At(0).Metrics().At(0).Sum().DataPoints()
		last := points.At(points.Len() - 1)
		assert.Equal(t, step[1], last.Timestamp().AsTime())
		assert.Less(t, last.StartTimestamp(), last.Timestamp())
	}
}

func TestConcurrentRequestsAddUp(t *testing.T) {
	for _, temporality := range []string{cumulative, delta} {
		r := &rig{t: t, backend: &backend{t: t}, disk: &disk{}}
		config := createDefaultConfig().(*Config)
		config.Temporality, config.FlushInterval, config.Storage = temporality, time.Microsecond, diskID
		var err error
		r.gate, err = NewFactory().CreateMetrics(t.Context(), processortest.NewNopSettings(metadata.Type), config, r.backend)
		require.NoError(t, err)
		require.NoError(t, r.gate.Start(t.Context(), r.disk))
		var senders sync.WaitGroup
		for session := range 8 {
			senders.Go(func() {
				for i := range 2000 {
					r.send(counter(i+1).since(session).at(10+i), counter(1))
				}
			})
		}
		senders.Wait()
		require.NoError(t, r.gate.Shutdown(t.Context()))
		assert.Equal(t, 8*2000*2.0, r.total())
	}
}

func TestShutdownFlushes(t *testing.T) {
	withRig(t, func(c *Config) { c.Storage = component.ID{} }, func(t *testing.T, r *rig) {
		r.send(counter(3))
		r.restart()
		assert.Equal(t, []float64{0, 3}, r.values())
		r.flush(counter(4))
		assert.Len(t, r.find(), 2, "a gate without storage is a new writer each time")
	})
}

func TestShutdownDoesNotWaitForEverOnAnExporter(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		stuck, err := consumer.NewMetrics(func(ctx context.Context, _ pmetric.Metrics) error {
			<-ctx.Done()
			return ctx.Err()
		})
		require.NoError(t, err)
		gate, err := NewFactory().CreateMetrics(t.Context(), processortest.NewNopSettings(metadata.Type), createDefaultConfig(), stuck)
		require.NoError(t, err)
		require.NoError(t, gate.ConsumeMetrics(t.Context(), requestOf(counter(1))))
		began := time.Now()
		require.NoError(t, gate.Shutdown(t.Context()))
		assert.Equal(t, shutdownGrace, time.Since(began))
	})
}
