package deliveryguardextension

import (
	"context"
	"errors"
	"fmt"
	"sync/atomic"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"
)

var (
	_ storage.Extension               = (*guard)(nil)
	_ extensioncapabilities.Dependent = (*guard)(nil)
)

// Dependencies has the collector start the storage first.
func (g *guard) Dependencies() []component.ID {
	if g.cfg.Storage == nil {
		return nil
	}
	return []component.ID{*g.cfg.Storage}
}

func (g *guard) findStorage(host component.Host) error {
	if g.cfg.Storage == nil {
		return nil
	}
	var ok bool
	if g.storage, ok = host.GetExtensions()[*g.cfg.Storage].(storage.Extension); !ok {
		return fmt.Errorf("`storage` names %s, which is not an enabled storage extension", g.cfg.Storage)
	}
	return nil
}

// GetClient serves an exporter's `sending_queue.storage` setting.
func (g *guard) GetClient(ctx context.Context, kind component.Kind, owner component.ID, signal string) (storage.Client, error) {
	if g.storage == nil {
		return nil, errors.New("delivery_guard holds a queue only if its `storage` is set")
	}
	client, err := g.storage.GetClient(ctx, kind, queueOwner(owner), signal)
	if err != nil {
		return nil, err
	}
	labels := metric.WithAttributes(attribute.String("exporter", owner.String()), attribute.String("data_type", signal))
	return &queueClient{Client: client, guard: g, signal: signal, labels: labels}, nil
}

// queueOwner gives both OTLP exporters one queue, so that putting the protocol right strands nothing.
func queueOwner(exporter component.ID) component.ID {
	if exporter.Type().String() == "otlp_grpc" {
		return component.MustNewIDWithName("otlp_http", exporter.Name())
	}
	return exporter
}

// queueClient watches the index of one persistent queue as the exporter loads and saves it.
type queueClient struct {
	storage.Client
	guard   *guard
	signal  string
	labels  metric.RecordOption
	records atomic.Int64
}

func (c *queueClient) report(ctx context.Context, records int64) {
	c.records.Store(records)
	c.guard.telemetry.DeliveryGuardQueuedRecords.Record(ctx, records, c.labels)
}

// Close sets the log right: a stopping exporter says that it drops the batches which it leaves in the queue.
func (c *queueClient) Close(ctx context.Context) error {
	if records := c.records.Load(); records > 0 {
		c.guard.logger.Info("Records stay queued for the next start", zap.String("signal", c.signal), zap.Int64("records", records))
	}
	return c.Client.Close(ctx)
}

func (c *queueClient) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := c.Client.Get(ctx, key)
	if err != nil || key != indexKey {
		return value, err
	}
	index := parseIndex(value)
	c.report(ctx, index.records)
	return index.rewound(), nil
}

func (c *queueClient) Batch(ctx context.Context, operations ...*storage.Operation) error {
	if err := c.Client.Batch(ctx, operations...); err != nil {
		// The queue saves its index as it reads a batch, and skips the batch if that fails: a full disk would
		// empty it. An index that lags only means that a batch may be sent twice.
		if len(operations) == 2 && operations[0].Key == indexKey && operations[1].Type == storage.Get {
			return c.Client.Batch(ctx, operations[1])
		}
		return err
	}
	for _, operation := range operations {
		if operation.Type == storage.Set && operation.Key == indexKey {
			c.report(ctx, parseIndex(operation.Value).records)
		}
	}
	return nil
}
