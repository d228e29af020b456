package deliveryguardextension

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/config/configoptional"
	"go.opentelemetry.io/collector/config/configretry"
	"go.opentelemetry.io/collector/exporter"
	"go.opentelemetry.io/collector/exporter/exporterhelper"
	"go.opentelemetry.io/collector/exporter/exportertest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/otel/sdk/metric/metricdata"
)

// disk is a storage extension in memory that can be full.
type disk struct {
	component.Component
	storage.Client
	values sync.Map
	full   atomic.Bool
	visits atomic.Int64
}

func (d *disk) GetClient(context.Context, component.Kind, component.ID, string) (storage.Client, error) {
	return d, nil
}

func (d *disk) Get(ctx context.Context, key string) ([]byte, error) {
	get := storage.GetOperation(key)
	err := d.Batch(ctx, get)
	return get.Value, err
}

func (d *disk) Set(ctx context.Context, key string, value []byte) error {
	return d.Batch(ctx, storage.SetOperation(key, value))
}

func (d *disk) Batch(_ context.Context, operations ...*storage.Operation) error {
	d.visits.Add(1)
	if d.full.Load() && slices.ContainsFunc(operations, func(o *storage.Operation) bool { return o.Type != storage.Get }) {
		return storage.ErrStorageFull
	}
	for _, operation := range operations {
		switch operation.Type {
		case storage.Get:
			value, _ := d.values.Load(operation.Key)
			operation.Value, _ = value.([]byte)
		case storage.Set:
			d.values.Store(operation.Key, operation.Value)
		case storage.Delete:
			d.values.Delete(operation.Key)
		}
	}
	return nil
}

func (*disk) Close(context.Context) error { return nil }

type host map[component.ID]component.Component

func (h host) GetExtensions() map[component.ID]component.Component { return h }

// startQueue starts the stock persistent queue on the guard, so that these tests fail if its format changes.
func startQueue(t *testing.T, g *guard, send func(context.Context, plog.Logs) error) exporter.Logs {
	id, queue := component.MustNewID("delivery_guard"), exporterhelper.NewDefaultQueueConfig()
	queue.StorageID, queue.NumConsumers = &id, 1
	settings := exportertest.NewNopSettings(exportertest.NopType)
	settings.ID = component.NewID(exportertest.NopType)
	logs, err := exporterhelper.NewLogs(t.Context(), settings, &struct{}{}, send,
		exporterhelper.WithQueue(configoptional.Some(queue)), exporterhelper.WithRetry(configretry.NewDefaultBackOffConfig()))
	require.NoError(t, err)
	require.NoError(t, logs.Start(t.Context(), host{id: g}))
	return logs
}

func TestQueueKeepsItsOrderAndCountAcrossARestart(t *testing.T) {
	for name, diskFills := range map[string]bool{"plain": false, "onto a full disk": true} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				g, telemetry := startGuard(t)
				d := &disk{}
				g.storage = d
				offline := startQueue(t, g, func(context.Context, plog.Logs) error { return errors.New("offline") })
				for i := range int64(4) {
					batch := plog.NewLogs()
					batch.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty().Body().SetInt(i)
					require.NoError(t, offline.ConsumeLogs(t.Context(), batch))
				}
				time.Sleep(time.Minute)
				require.NoError(t, offline.Shutdown(t.Context()))
				queued, err := telemetry.GetMetric("otelcol_delivery_guard_queued_records")
				require.NoError(t, err)
				assert.EqualValues(t, 4, queued.Data.(metricdata.Gauge[int64]).DataPoints[0].Value)

				d.full.Store(diskFills)
				var arrived []int64
				online := startQueue(t, g, func(_ context.Context, batch plog.Logs) error {
					arrived = append(arrived, batch.ResourceLogs().At(0).ScopeLogs().At(0).LogRecords().At(0).Body().Int())
					return nil
				})
				synctest.Wait()
				require.NoError(t, online.Shutdown(t.Context()))
				assert.Equal(t, []int64{0, 1, 2, 3}, arrived)
			})
		})
	}
}

func TestABacklogIsReadInFewVisitsAndIsNotSentAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g, _ := startGuard(t)
		d, sent, online := &disk{}, atomic.Int64{}, make(chan struct{})
		g.storage = d
		send := func(context.Context, plog.Logs) error { <-online; sent.Add(1); return nil }
		queue := startQueue(t, g, send)
		for range 10 {
			batch := plog.NewLogs()
			batch.ResourceLogs().AppendEmpty().ScopeLogs().AppendEmpty().LogRecords().AppendEmpty()
			require.NoError(t, queue.ConsumeLogs(t.Context(), batch))
			synctest.Wait()
		}
		d.visits.Store(0)
		close(online)
		synctest.Wait()
		assert.EqualValues(t, 1+10, d.visits.Load(), "one read, and a deletion for each")
		for key := range d.values.Range {
			assert.Equal(t, indexKey, key)
		}

		afterACrash := startQueue(t, g, send)
		synctest.Wait()
		assert.EqualValues(t, 10, sent.Load())
		require.NoError(t, errors.Join(queue.Shutdown(t.Context()), afterACrash.Shutdown(t.Context())))
	})
}

func TestStorageMustNameAStorageExtension(t *testing.T) {
	g, _ := startGuard(t)
	_, err := g.GetClient(t.Context(), component.KindExporter, component.MustNewID("otlp_http"), "logs")
	require.ErrorContains(t, err, "`storage` is set")

	g.cfg.Storage = new(component.MustNewID("file_storage"))
	require.ErrorContains(t, g.Start(t.Context(), host{}), "not an enabled storage extension")
}

func FuzzRewindKeepsTheCountAndIsDoneOnce(f *testing.F) {
	f.Add([]byte("\x09\x04\x00\x00\x00\x00\x00\x00\x00\x19\x01\x00\x00\x00\x00\x00\x00\x00\x2a\x08\x00\x00\x00\x00\x00\x00\x00\x00"))
	f.Fuzz(func(t *testing.T, stored []byte) {
		before := parseIndex(stored)
		after := parseIndex(before.rewound())
		assert.Equal(t, before.records, after.records)
		assert.LessOrEqual(t, after.nextRead, before.nextRead)
		assert.Equal(t, after.stored, after.rewound())
	})
}
