package writeaheadextension

import (
	"context"
	"encoding/binary"
	"errors"
	"maps"
	"math/rand/v2"
	"slices"
	"sync"
	"time"

	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/airlock-otel/airlock/internal/telemetry/store"
)

const (
	// syncDelay is how much a power failure can take.
	syncDelay   = 2 * time.Second
	positionKey = "write_ahead"
)

// client answers from its recent writes, and otherwise from the storage behind it.
type client struct {
	base store.Client
	// syncing is taken before mutex. A sync holds only that while it waits for the disk.
	syncing, mutex sync.Mutex
	log            *log
	recent         map[string]write
	due            *time.Timer
	closed         bool
}

type write struct {
	storage.Operation
	entry uint64
}

func openClient(ctx context.Context, base store.Client, path string) (*client, error) {
	stored, err := base.Get(ctx, positionKey)
	if err != nil {
		return nil, err
	}
	var after position
	_, unknown := binary.Decode(stored, binary.LittleEndian, &after)
	if unknown != nil { // a log that is there belongs to a storage that has gone
		after.ID = rand.Uint64()
	}
	c := &client{base: base, recent: map[string]write{}}
	var writes []storage.Operation
	c.log, writes = openLog(path, after)
	if unknown != nil && base.Batch(ctx, c.unsynced()...) != nil {
		c.log.size = maxLogBytes // nothing may rely on the log until the storage knows of it
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.remember(writes)
	return c, nil
}

func (c *client) Get(ctx context.Context, key string) ([]byte, error) {
	get := storage.GetOperation(key)
	err := c.Batch(ctx, get)
	return get.Value, err
}

func (c *client) Set(ctx context.Context, key string, value []byte) error {
	return c.Batch(ctx, storage.SetOperation(key, value))
}

func (c *client) Delete(ctx context.Context, key string) error {
	return c.Batch(ctx, storage.DeleteOperation(key))
}

// Batch does all or nothing. What the log cannot take goes to the storage at once.
func (c *client) Batch(ctx context.Context, operations ...*storage.Operation) error {
	if done, err := c.tryBatch(ctx, operations); done {
		return err
	}
	c.syncing.Lock()
	defer c.syncing.Unlock()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	err := c.base.Batch(ctx, append(c.unsynced(), operations...)...)
	if err == nil {
		c.forget(c.log.Entry)
	}
	return err
}

func isRead(op *storage.Operation) bool { return op.Type == storage.Get }

func (c *client) tryBatch(ctx context.Context, operations []*storage.Operation) (done bool, err error) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if slices.ContainsFunc(operations, isRead) {
		if slices.ContainsFunc(operations, func(op *storage.Operation) bool { return !isRead(op) }) {
			return false, nil
		}
		return true, c.read(ctx, operations)
	}
	writes, err := c.log.add(operations)
	c.remember(writes)
	return err == nil, nil
}

func (c *client) read(ctx context.Context, reads []*storage.Operation) error {
	var older []*storage.Operation
	for _, op := range reads {
		op.Value = nil
		if known, isRecent := c.recent[op.Key]; !isRecent {
			older = append(older, op)
		} else if known.Type == storage.Set {
			op.Value = slices.Clone(known.Value)
		}
	}
	if len(older) == 0 {
		return nil
	}
	return c.base.Batch(ctx, older...)
}

func (c *client) remember(writes []storage.Operation) {
	for _, op := range writes {
		c.recent[op.Key] = write{op, c.log.Entry}
	}
	if len(c.recent) > 0 && c.due == nil && !c.closed {
		c.due = time.AfterFunc(syncDelay, func() {
			_ = c.Sync(context.Background()) // the log keeps it for the next try
			c.mutex.Lock()
			defer c.mutex.Unlock()
			c.due = nil
			c.remember(nil)
		})
	}
}

// unsynced returns what brings the storage up to date.
func (c *client) unsynced() []*storage.Operation {
	reached, _ := binary.Append(nil, binary.LittleEndian, c.log.position) // it has a fixed size
	operations := []*storage.Operation{storage.SetOperation(positionKey, reached)}
	for _, key := range slices.Sorted(maps.Keys(c.recent)) { // a B-tree takes them fastest in order
		operations = append(operations, new(c.recent[key].Operation))
	}
	return operations
}

func (c *client) forget(upTo uint64) {
	maps.DeleteFunc(c.recent, func(_ string, w write) bool { return w.entry <= upTo })
	if upTo == c.log.Entry {
		c.log.size = 0
	}
}

// Sync returns once the storage has every write so far.
func (c *client) Sync(ctx context.Context) error {
	c.syncing.Lock()
	defer c.syncing.Unlock()
	c.mutex.Lock()
	operations, upTo, needless := c.unsynced(), c.log.Entry, len(c.recent) == 0 || c.closed
	c.mutex.Unlock()
	if needless {
		return nil
	}
	if err := c.base.Batch(ctx, operations...); err != nil {
		return err
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.forget(upTo)
	return nil
}

func (c *client) Walk(ctx context.Context, visit storage.WalkFunc) error {
	c.mutex.Lock()
	recent := maps.Clone(c.recent)
	c.mutex.Unlock()
	var asked []*storage.Operation
	var stop error
	step := func(key string, value []byte) {
		var operations []*storage.Operation
		operations, stop = visit(key, value)
		asked = append(asked, operations...)
	}
	err := c.base.Walk(ctx, func(key string, value []byte) ([]*storage.Operation, error) {
		if _, isRecent := recent[key]; !isRecent && key != positionKey {
			step(key, value)
		}
		return nil, stop
	})
	for key, w := range recent {
		if err == nil && stop == nil && w.Type == storage.Set {
			step(key, w.Value)
		}
	}
	if !errors.Is(stop, storage.SkipAll) {
		err = errors.Join(err, stop)
	}
	if err != nil || len(asked) == 0 {
		return err
	}
	return c.Batch(ctx, asked...)
}

func (c *client) Close(ctx context.Context) error {
	_ = c.Sync(ctx) // or else the next start reads the log
	c.syncing.Lock()
	defer c.syncing.Unlock()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.closed = true; c.due != nil {
		c.due.Stop()
	}
	_ = c.log.file.Close() // it may be nil
	return c.base.Close(ctx)
}
