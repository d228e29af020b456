package writeaheadextension

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/component/componenttest"
	"go.opentelemetry.io/collector/extension/xextension/storage"
)

// disk is a storage whose every write outlasts the power.
type disk struct {
	storage.Client
	mutex  sync.Mutex
	values map[string]string
	full   bool
	visits int
	// busy, when set, holds up each visit.
	busy chan struct{}
}

func newDisk() *disk { return &disk{values: map[string]string{}} }

func (d *disk) copy() *disk {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	return &disk{values: maps.Clone(d.values)}
}

func (d *disk) Get(ctx context.Context, key string) ([]byte, error) {
	get := storage.GetOperation(key)
	err := d.Batch(ctx, get)
	return get.Value, err
}

func (d *disk) Batch(_ context.Context, operations ...*storage.Operation) error {
	if d.busy != nil {
		<-d.busy
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.visits++
	for _, op := range operations {
		value, found := d.values[op.Key]
		switch {
		case op.Type != storage.Get && d.full:
			return storage.ErrStorageFull
		case op.Type == storage.Set:
			d.values[op.Key] = string(op.Value)
		case op.Type == storage.Delete:
			delete(d.values, op.Key)
		case found:
			op.Value = []byte(value)
		}
	}
	return nil
}

func (d *disk) Walk(_ context.Context, visit storage.WalkFunc) error {
	for key, value := range d.copy().values {
		if _, err := visit(key, []byte(value)); errors.Is(err, storage.SkipAll) {
			break
		} else if err != nil {
			return err
		}
	}
	return nil
}

func (*disk) Close(context.Context) error { return nil }

func open(t *testing.T, d *disk, path string) *client {
	c, err := openClient(t.Context(), d, path)
	require.NoError(t, err)
	t.Cleanup(func() { assert.NoError(t, c.Close(context.Background())) })
	return c
}

func content(t *testing.T, c *client) map[string]string {
	values := map[string]string{}
	require.NoError(t, c.Walk(t.Context(), func(key string, value []byte) ([]*storage.Operation, error) {
		values[key] = string(value)
		return nil, nil
	}))
	return values
}

// after returns what the next start finds, if the log is left as damage leaves it.
func after(t *testing.T, d *disk, path string, damage func([]byte) []byte) map[string]string {
	logged, err := os.ReadFile(path)
	require.NoError(t, err)
	left := filepath.Join(t.TempDir(), "log")
	require.NoError(t, os.WriteFile(left, damage(logged), 0o600))
	return content(t, open(t, d.copy(), left))
}

func whole(logged []byte) []byte { return logged }

func TestAKillLosesNothingAndAPowerFailureOnlyWhatWasNotSynced(t *testing.T) {
	for seed := range uint64(10) {
		synctest.Test(t, func(t *testing.T) {
			random, d, path := rand.New(rand.NewPCG(seed, 0)), newDisk(), filepath.Join(t.TempDir(), "log")
			c, want := open(t, d, path), map[string]string{}
			sinceSync := []map[string]string{{}}
			for step := range 60 {
				set, gone := fmt.Sprint(random.IntN(8)), fmt.Sprint(random.IntN(8))
				value := bytes.Repeat([]byte{byte(step)}, 1+random.IntN(3))
				require.NoError(t, c.Batch(t.Context(), storage.DeleteOperation(gone), storage.SetOperation(set, value)))
				delete(want, gone)
				want[set], value[0] = string(value), 'x' // the caller may use its buffer again
				if sinceSync = append(sinceSync, maps.Clone(want)); random.IntN(6) == 0 {
					time.Sleep(syncDelay)
					synctest.Wait()
					sinceSync = sinceSync[len(sinceSync)-1:]
				}

				read, err := c.Get(t.Context(), gone)
				require.NoError(t, err)
				require.Equal(t, want[gone], string(read))
				require.Equal(t, want, after(t, d, path, whole))
				require.Contains(t, sinceSync, after(t, d, path, func(logged []byte) []byte {
					from := random.IntN(len(logged))
					clear(logged[from:min(len(logged), from+20)])
					return logged[:from+random.IntN(len(logged)-from)]
				}))
			}
		})
	}
}

func TestWritesNeitherVisitTheStorageNorWaitForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, path := newDisk(), filepath.Join(t.TempDir(), "log")
		c := open(t, d, path)
		d.visits, d.busy = 0, make(chan struct{})
		for i := range 100 {
			require.NoError(t, c.Set(t.Context(), "early", fmt.Append(nil, i)))
		}
		time.Sleep(syncDelay)
		synctest.Wait()
		require.NoError(t, c.Set(t.Context(), "during", []byte("1")))
		close(d.busy)
		synctest.Wait()
		assert.Equal(t, map[string]string{"early": "99", "during": "1"}, after(t, d, path, whole))
		time.Sleep(time.Hour)
		synctest.Wait()
		assert.Equal(t, 2, d.visits)
		assert.Equal(t, "1", d.values["during"])
	})
}

func TestAFullStorageRefusesWhatTheLogCannotTakeAndLosesNothing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d, path := newDisk(), filepath.Join(t.TempDir(), "log")
		c, large := open(t, d, path), make([]byte, maxLogBytes)
		d.full = true
		require.NoError(t, c.Set(t.Context(), "small", []byte("1")))
		require.ErrorIs(t, c.Set(t.Context(), "large", large), storage.ErrStorageFull)
		time.Sleep(time.Minute)
		assert.Equal(t, map[string]string{"small": "1"}, after(t, d, path, whole))

		d.mutex.Lock()
		d.full = false
		d.mutex.Unlock()
		require.NoError(t, c.Set(t.Context(), "small", []byte("2")))
		require.NoError(t, c.Batch(t.Context(), storage.SetOperation("large", large), storage.DeleteOperation("small")))
		assert.True(t, maps.Equal(map[string]string{"large": string(large)}, after(t, d, path, whole)), "older entries are not applied again")
	})
}

func TestTheLogOfAnotherStorageIsIgnored(t *testing.T) {
	path := filepath.Join(t.TempDir(), "log")
	require.NoError(t, open(t, newDisk(), path).Set(t.Context(), "key", []byte("1")))
	assert.Empty(t, after(t, newDisk(), path, whole))
}

func TestWithoutALogWritesGoToTheStorage(t *testing.T) {
	d := newDisk()
	require.NoError(t, open(t, d, t.TempDir()).Set(t.Context(), "key", []byte("1")))
	assert.Equal(t, "1", d.values["key"])
}

func TestAWalkCanStopAndDelete(t *testing.T) {
	d := newDisk()
	d.values["old"] = "1"
	c := open(t, d, filepath.Join(t.TempDir(), "log"))
	require.NoError(t, c.Set(t.Context(), "new", []byte("2")))
	require.NoError(t, c.Walk(t.Context(), func(key string, _ []byte) ([]*storage.Operation, error) {
		return []*storage.Operation{storage.DeleteOperation(key)}, storage.SkipAll
	}))
	assert.Equal(t, map[string]string{"new": "2"}, content(t, c))
}

func TestSettingsMustNameAStorageAndADirectory(t *testing.T) {
	config := &Config{Storage: component.MustNewID("file_storage")}
	require.ErrorContains(t, config.Validate(), "`directory`")
	config.Directory = t.TempDir()
	w := &writeAhead{config: config}
	require.NoError(t, w.Start(t.Context(), componenttest.NewNopHost()))
	_, err := w.GetClient(t.Context(), component.KindExporter, component.MustNewID("otlp_http"), "logs")
	require.ErrorContains(t, err, "not a storage extension")
}

func FuzzDecodedWritesSurviveTheLog(f *testing.F) {
	f.Add([]byte("\x01\x01k\x02vv\x02\x01k\x00"))
	path := filepath.Join(f.TempDir(), "log")
	f.Fuzz(func(t *testing.T, encoded []byte) {
		require.NoError(t, os.WriteFile(path, encoded, 0o600))
		l, found := openLog(path, position{ID: 1})
		require.Empty(t, found)
		var operations []*storage.Operation
		for _, op := range decode(encoded) {
			operations = append(operations, &op)
		}
		_, err := l.add(operations)
		require.NoError(t, errors.Join(err, l.file.Close()))
		l, found = openLog(path, position{ID: 1})
		require.NoError(t, l.file.Close())
		assert.Equal(t, decode(encoded), found)
	})
}
