package deliveryguardextension

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"
)

// A storage may wait for the disk even to read, so a backlog is read this many batches at a time, or fewer large ones.
const readAheadBatches, readAheadBytes = 32, 1 << 20

// queueClient stands between one persistent queue and its storage. The queue writes as it adds, reads and deletes a
// batch. Here only the first can fail, and the others ride with a later write if they must. So a full disk does not stop
// the queue from being read, which would make it skip what it holds.
type queueClient struct {
	storage.Client
	guard  *guard
	signal string
	labels metric.RecordOption

	mutex   sync.Mutex
	records int64
	// ahead has the next batches, and lastSize the size of the one before them.
	ahead    []*storage.Operation
	lastSize int
	// index is newer than the stored one, and is written together with the deletions.
	index     []byte
	deletions []*storage.Operation
}

func (c *queueClient) Get(ctx context.Context, key string) ([]byte, error) {
	value, err := c.Client.Get(ctx, key)
	if err != nil || key != indexKey {
		return value, err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	index := parseIndex(value)
	c.report(ctx, index.records)
	return index.rewound(), nil
}

func (c *queueClient) Batch(ctx context.Context, operations ...*storage.Operation) error {
	if len(operations) != 2 || operations[0].Key != indexKey || operations[0].Type != storage.Set {
		return c.Client.Batch(ctx, operations...)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	index, batch := operations[0].Value, operations[1]
	switch batch.Type {
	case storage.Set:
		if err := c.write(ctx, index, batch); err != nil {
			return err
		}
	case storage.Get:
		c.index = index
		if err := c.read(ctx, batch, parseIndex(index)); err != nil {
			return err
		}
	case storage.Delete:
		c.index, c.deletions = index, append(c.deletions, batch)
		_ = c.write(ctx, index) // the next write tries again
	}
	c.report(ctx, parseIndex(index).records)
	return nil
}

// read takes the index as it is after this read. The key of a batch is its position.
func (c *queueClient) read(ctx context.Context, batch *storage.Operation, index queueIndex) error {
	if len(c.ahead) == 0 || c.ahead[0].Key != batch.Key {
		reads := []*storage.Operation{storage.GetOperation(batch.Key)}
		for next := index.nextRead; next < index.nextWrite && len(reads) < min(readAheadBatches, readAheadBytes/cmp.Or(c.lastSize, readAheadBytes)); next++ {
			reads = append(reads, storage.GetOperation(strconv.FormatUint(next, 10)))
		}
		if err := c.Client.Batch(ctx, reads...); err != nil {
			return err
		}
		c.ahead = reads
	}
	batch.Value, c.lastSize = c.ahead[0].Value, len(c.ahead[0].Value)
	c.ahead = slices.Delete(c.ahead, 0, 1)
	return nil
}

func (c *queueClient) write(ctx context.Context, index []byte, added ...*storage.Operation) error {
	err := c.Client.Batch(ctx, slices.Concat(c.deletions, added, []*storage.Operation{storage.SetOperation(indexKey, index)})...)
	if err == nil {
		c.deletions = nil
	} else if len(added) > 0 && len(c.deletions) > 0 { // they may be what makes room
		_ = c.write(ctx, c.index)
	}
	return err
}

func (c *queueClient) report(ctx context.Context, records int64) {
	c.records = records
	c.guard.telemetry.DeliveryGuardQueuedRecords.Record(ctx, records, c.labels)
}

// Close sets the log right: a stopping exporter says that it drops the batches which it leaves in the queue.
func (c *queueClient) Close(ctx context.Context) error {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if len(c.deletions) > 0 {
		if err := c.write(ctx, c.index); err != nil {
			c.guard.logger.Warn("Delivered records could not be taken off the queue, and will be sent again", zap.Error(err))
		}
	}
	if c.records > 0 {
		c.guard.logger.Info("Records stay queued for the next start", zap.String("signal", c.signal), zap.Int64("records", c.records))
	}
	return c.Client.Close(ctx)
}
