// Package ledger keeps the totals of session_gate.
//
// A stream is what one sender reports under one set of attributes and one start time. A series is what the gate
// reports: the sum of the streams that look alike once session ids are gone. Add books each stream's increase to its
// series, Collect turns the changed series into requests, and Settle records what became of each request.
package ledger

import (
	"iter"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/baseline"
	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/tally"
)

// Settings mirror the processor's configuration.
type Settings struct {
	Writer             string // empty for the stored id, or a new one
	Machine            string // a stored id counts only on the machine that made it
	Delta              bool
	Remove             []string
	MaxSessions        int // that keep their id; 0 for none
	MaxSeriesPerMetric int
	MaxSeries          int
	MaxStreams         int
	MaxIdle            time.Duration
	// LostAt is when the baselines were lost. A stream that started earlier may have been counted.
	LostAt time.Time
}

// Counts says how many points were not booked in the usual way.
type Counts struct {
	Invalid    int64 // dropped: they would spoil a total
	Unplaced   int64 // dropped: too many metrics
	Forgotten  int64 // taken as a baseline only
	Overflowed int64 // booked to an overflow series
	Fallen     int64 // booked whole: below the stream's last reading
}

// Ledger is not safe for concurrent use.
type Ledger struct {
	settings Settings
	writer   string
	removed  map[string]bool

	baselines   *baseline.Table
	families    map[uint64]*family
	origins     map[uint64]*origin
	sessions    sessions
	seriesCount int

	pending   []*series
	unsaved   map[uint64]*series // nil until Restore; a nil series is one to delete
	clock     pcommon.Timestamp  // of the latest point emitted
	expiry    throttle
	thinning  throttle
	counts    Counts
	value     tally.Value // this and the next two are scratch space
	earlier   tally.Value
	packSpace []byte
}

// New returns an empty ledger.
func New(settings Settings) *Ledger {
	return &Ledger{
		settings:  settings,
		writer:    writerID(settings.Writer),
		removed:   removedKeys(settings),
		baselines: baseline.New(settings.MaxStreams),
		families:  map[uint64]*family{},
		origins:   map[uint64]*origin{},
		sessions:  sessions{limit: settings.MaxSessions, heard: map[string]time.Time{}},
	}
}

// Size returns how many streams and series the ledger holds.
func (l *Ledger) Size() (streams, series int) {
	return l.baselines.Len(), l.seriesCount
}

// Add books a request, and keeps no reference to it.
func (l *Ledger) Add(request pmetric.Metrics, now time.Time) Counts {
	now = now.Round(0) // idle times follow the wall clock, which runs on while a laptop sleeps
	l.counts = Counts{}
	l.expire(now)
	for in, point := range l.points(request, now) {
		l.addPoint(in, point)
	}
	return l.counts
}

// points yields every point of a request, with the metric that it belongs to.
func (l *Ledger) points(request pmetric.Metrics, now time.Time) iter.Seq2[*input, tally.Point] {
	return func(yield func(*input, tally.Point) bool) {
		in := input{now: now}
		for _, resource := range request.ResourceMetrics().All() {
			for _, scope := range resource.ScopeMetrics().All() {
				in.source = l.readSource(resource, scope)
				if !in.yieldPoints(yield) {
					return
				}
			}
		}
	}
}

func (in *input) yieldPoints(yield func(*input, tally.Point) bool) bool {
	for _, metric := range in.scope.Metrics().All() {
		in.metric, in.shape = metric, shapeOf(metric)
		for point := range tally.Points(metric) {
			if !yield(in, point) {
				return false
			}
		}
	}
	return true
}

// input is one metric of a request.
type input struct {
	*source
	shape
	metric pmetric.Metric
	now    time.Time
}

func (l *Ledger) addPoint(in *input, point tally.Point) {
	if point.Flags().NoRecordedValue() {
		return // one sender has stopped, which does not end the series
	}
	if !l.value.Read(point, in.monotonic) {
		l.counts.Invalid++
		return
	}
	labels := l.readLabels(point.Attributes(), in.promoted)
	if in.cumulative && !l.takeIncrease(streamID(in, labels, point, &l.value), in, point) {
		return
	}
	s, isNew := l.seriesFor(in, labels, point.Attributes())
	switch {
	case s == nil:
		l.counts.Unplaced++
	case in.kind == pmetric.MetricTypeGauge:
		if point.Timestamp() >= s.measured {
			s.total, s.measured = l.value.Clone(), point.Timestamp()
			l.markChanged(s, in.now)
		}
	case isNew || !l.value.IsZero():
		l.prepareLeadIn(s, in.now)
		s.total.Add(&l.value)
		l.markChanged(s, in.now)
	}
}

// takeIncrease turns l.value, a cumulative reading, into its increase over the stream's baseline, and makes the
// reading the new baseline. It returns false if there is nothing to book.
func (l *Ledger) takeIncrease(stream uint64, in *input, point tally.Point) bool {
	l.packSpace = l.value.Pack(l.packSpace[:0])
	reading := baseline.Reading{Time: uint64(point.Timestamp()), Value: l.packSpace}
	last, status := l.baselines.Get(stream)
	if status == baseline.Unknown && point.StartTimestamp() != 0 && point.StartTimestamp().AsTime().Before(l.settings.LostAt) {
		status = baseline.Forgotten
	}
	switch {
	case status == baseline.Unknown:
		// All of it is new.
	case status == baseline.Forgotten || !l.earlier.Unpack(last.Value):
		// An unknown part of it has been counted, so counting resumes from here.
		l.counts.Forgotten++
		l.baselines.Put(stream, reading, in.now)
		return false
	case reading.Time < last.Time:
		return false // a later reading has included it
	case l.subtractEarlier(stream, last, in, point):
		if l.settings.Delta {
			l.value.ForgetExtremes() // they are those of the stream's whole life
		}
	case reading.Time == last.Time && reading.Time != 0:
		return false // the lower of two readings in one tick of the sender's clock is the older
	default:
		// The sender restarted without a new start time, or has a twin: all of it is new.
	}
	l.baselines.Put(stream, reading, in.now)
	return true
}

func (l *Ledger) markChanged(s *series, now time.Time) {
	s.changed = now
	l.markPending(s)
	l.markUnsaved(s)
}

func (l *Ledger) markPending(s *series) {
	if !s.pending {
		s.pending = true
		l.pending = append(l.pending, s)
	}
}

// throttle spaces out the sweeps over all state.
type throttle struct {
	last time.Time
}

func (t *throttle) allow(now time.Time) bool {
	if now.Sub(t.last).Abs() < time.Minute {
		return false
	}
	t.last = now
	return true
}
