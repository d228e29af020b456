package ledger

import (
	"cmp"
	"context"
	"encoding/binary"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"
)

// The stored state is a header, a record for each shard of baselines, and one for each series.
const (
	stateVersion = 1
	headerKey    = "header"
	shardKind    = "baselines"
	seriesKind   = "series"
)

type header struct {
	Version int               `json:"version"`
	Writer  string            `json:"writer"`
	Machine string            `json:"machine,omitempty"`
	Delta   bool              `json:"delta"`
	Clock   pcommon.Timestamp `json:"clock"`
}

// seriesHead starts the record of a series. An OTLP request with the series as its one point follows.
type seriesHead struct {
	Origin  uint64
	Changed int64 // Unix seconds
	Pending bool
}

// Changes maps storage keys to their new content, or to nil for those to delete. It must be stored as a whole.
type Changes map[string][]byte

// Store is a storage client that can list its content.
type Store interface {
	storage.Client
	storage.Walker
}

func recordKey(kind string, id uint64) string {
	return kind + "/" + strconv.FormatUint(id, 16)
}

func (l *Ledger) markUnsaved(s *series) {
	if l.unsaved != nil {
		l.unsaved[s.id] = s
	}
}

func (l *Ledger) markDeleted(id uint64) {
	if l.unsaved != nil {
		l.unsaved[id] = nil
	}
}

// Changes returns what has changed since the last call, or nil if the ledger has no store.
func (l *Ledger) Changes() Changes {
	if l.unsaved == nil {
		return nil
	}
	changes := Changes{}
	for number, content := range l.baselines.Changes() {
		changes[recordKey(shardKind, number)] = content
	}
	for id, s := range l.unsaved {
		changes[recordKey(seriesKind, id)] = encodeSeries(s)
	}
	clear(l.unsaved)
	if len(changes) > 0 || len(l.pending) > 0 {
		changes[headerKey], _ = json.Marshal(header{stateVersion, l.writer, l.settings.Machine, l.settings.Delta, l.clock}) // cannot fail
	}
	return changes
}

func encodeSeries(s *series) []byte {
	if s == nil {
		return nil
	}
	out := newBuilder()
	out.add(s, &s.total, s.measured)
	// Neither can fail: the head has a fixed size, and every pmetric.Metrics has a protobuf form.
	head, _ := binary.Append(nil, binary.LittleEndian, seriesHead{s.origin.id, s.changed.Unix(), s.pending})
	body, _ := (&pmetric.ProtoMarshaler{}).MarshalMetrics(out.metrics)
	return slices.Concat(head, body)
}

// Restore fills a new ledger from a store, and has it track Changes from then on.
// It deletes the records that it cannot read, and returns their number.
func (l *Ledger) Restore(ctx context.Context, store Store, now time.Time) (damaged int, err error) {
	l.unsaved = map[uint64]*series{}
	stored, err := readHeader(ctx, store)
	if err != nil {
		return 0, err
	}
	if l.settings.Writer == "" && stored.Writer != "" && cmp.Or(stored.Machine, l.settings.Machine) == l.settings.Machine {
		l.writer = stored.Writer
	}
	l.clock = stored.Clock
	// Under another writer or temporality, the old totals would be reported a second time.
	keepSeries := stored.Writer == l.writer && stored.Delta == l.settings.Delta

	err = store.Walk(ctx, func(key string, content []byte) ([]*storage.Operation, error) {
		kind, hex, _ := strings.Cut(key, "/")
		id, idErr := strconv.ParseUint(hex, 16, 64)
		switch {
		case key == headerKey:
			return nil, nil
		case kind == seriesKind && !keepSeries:
		case idErr == nil && kind == seriesKind && l.restoreSeries(id, content, now),
			idErr == nil && kind == shardKind && l.baselines.Restore(id, content) == nil:
			return nil, nil
		default:
			damaged++
		}
		return []*storage.Operation{storage.DeleteOperation(key)}, nil
	})
	return damaged, err
}

// readHeader returns the zero header if there is none or it is damaged. The gate is then a new writer, which is safe.
func readHeader(ctx context.Context, store Store) (header, error) {
	content, err := store.Get(ctx, headerKey)
	var stored header
	if json.Unmarshal(content, &stored) != nil {
		stored = header{}
	}
	if stored.Version > stateVersion {
		err = errors.Join(err, fmt.Errorf("a newer release wrote it (format %d; this one reads up to %d)", stored.Version, stateVersion))
	}
	return stored, err
}

func (l *Ledger) restoreSeries(id uint64, content []byte, now time.Time) bool {
	var head seriesHead
	size, err := binary.Decode(content, binary.LittleEndian, &head)
	if err != nil {
		return false
	}
	request, err := (&pmetric.ProtoUnmarshaler{}).UnmarshalMetrics(slices.Clone(content[size:]))
	if err != nil || request.DataPointCount() != 1 {
		return false
	}
	for in, point := range l.points(request, now) {
		in.kept = head.Origin
		f := l.familyFor(in)
		if f == nil || !l.value.Read(point, in.monotonic) {
			return false
		}
		s := l.newSeries(id, f, in.source)
		point.Attributes().CopyTo(s.attributes)
		s.total, s.start, s.measured = l.value.Clone(), point.StartTimestamp(), point.Timestamp()
		s.changed = time.Unix(head.Changed, 0)
		if head.Pending {
			l.markPending(s)
		}
		if l.sessions.limit > 0 {
			l.sessions.restore(l.readLabels(s.attributes, nil).session, s.changed, now)
		}
	}
	return true
}
