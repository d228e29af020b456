package ledger

import (
	"slices"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/tally"
)

const (
	seriesPerRequest = 500 // keeps a request well below the 4 MiB that gRPC servers accept

	tick = pcommon.Timestamp(time.Millisecond) // Prometheus tells samples apart no finer

	// A series that changes after this long a silence gets a lead-in.
	leadInAfter = time.Minute
	// A lead-in in a refused request is repeated for this long. Another exporter may have taken that request, and its
	// backend may turn away all that comes with an old sample.
	leadInLife = 5 * time.Minute
	// Timestamps further ahead of the clock than this came from a clock that was wrong, and are not waited for.
	maxClockStep = 24 * time.Hour
)

// leadIn is the value of a counter just before it changes. increase() sees only differences between samples, so
// without one it would miss the first increment of a new series, and the first after a silence.
type leadIn struct {
	value tally.Value
	time  pcommon.Timestamp // 0 until first collected
}

// Request is one batch of output. It must be settled before the next call of Collect or Changes.
type Request struct {
	Metrics pmetric.Metrics
	parts   []part
}

// part is what Settle needs to undo the collection of a series.
type part struct {
	series *series
	leadIn *leadIn
	delta  tally.Value
	start  pcommon.Timestamp
}

func (l *Ledger) emitsDeltas(f *family) bool {
	return l.settings.Delta && f.kind != pmetric.MetricTypeGauge && f.kind != pmetric.MetricTypeSummary
}

func (l *Ledger) emitsCounters(f *family) bool {
	return !l.emitsDeltas(f) && f.kind != pmetric.MetricTypeGauge && (f.kind != pmetric.MetricTypeSum || f.monotonic)
}

// prepareLeadIn is called before l.value is added to s.
func (l *Ledger) prepareLeadIn(s *series, now time.Time) {
	if s.pending || s.inFlight || !l.emitsCounters(s.family) || now.Sub(s.emitted.AsTime()) < leadInAfter {
		return
	}
	s.leadIn = &leadIn{value: s.total.Clone()}
	if s.total.IsZero() {
		s.leadIn.value = l.value.Zero()
	}
}

// Repeat marks the running totals that are not dormant for the next Collect, and reports whether there are any.
func (l *Ledger) Repeat(now time.Time) bool {
	found := false
	for _, f := range l.families {
		if l.emitsDeltas(f) || f.kind == pmetric.MetricTypeGauge {
			continue
		}
		for _, s := range f.series {
			if now.Sub(s.changed) < dormantAfter {
				l.markPending(s)
				found = true
			}
		}
	}
	return found
}

// Collect returns the series that changed or were refused since the last call, and the state to store before sending
// them. Stored first, no total can be lower after a crash than one that has left.
func (l *Ledger) Collect(now time.Time) ([]Request, Changes) {
	if len(l.pending) == 0 {
		return nil, l.Changes()
	}
	l.advanceClock(now)
	for _, s := range l.pending {
		if s.start == 0 || s.start >= l.clock {
			s.start = l.clock - tick
		}
	}
	changes := l.Changes()

	var requests []Request
	for chunk := range slices.Chunk(l.pending, seriesPerRequest) {
		out := newBuilder()
		parts := make([]part, len(chunk))
		for i, s := range chunk {
			parts[i] = l.collectSeries(out, s)
		}
		requests = append(requests, Request{out.metrics, parts})
	}
	l.pending = nil
	return requests, changes
}

// advanceClock leaves a free tick before the new time, for lead-ins.
func (l *Ledger) advanceClock(now time.Time) {
	if l.clock.AsTime().Sub(now) > maxClockStep {
		l.clock = 0
	}
	l.clock = max(pcommon.NewTimestampFromTime(now.Truncate(time.Millisecond)), l.clock+2*tick)
}

// Ahead returns how far the latest timestamp is ahead of now.
func (l *Ledger) Ahead(now time.Time) time.Duration {
	return l.clock.AsTime().Sub(now)
}

func (l *Ledger) collectSeries(out *builder, s *series) part {
	p := part{series: s, leadIn: s.leadIn, start: s.start}
	if lead := s.leadIn; lead != nil {
		if lead.time == 0 {
			lead.time = l.clock - tick
		}
		if l.clock-lead.time < pcommon.Timestamp(leadInLife) {
			out.add(s, &lead.value, lead.time)
		}
	}
	out.add(s, &s.total, l.clock)
	if l.emitsDeltas(s.family) {
		p.delta, s.total, s.start = s.total, s.total.Zero(), l.clock
	}
	s.emitted, s.leadIn, s.pending, s.inFlight = l.clock, nil, false, true
	return p
}

// Settle records the fate of a request. With retry, its content comes again in the next Collect.
func (l *Ledger) Settle(request Request, retry bool) {
	for _, p := range request.parts {
		s := p.series
		s.inFlight = false
		if retry {
			if l.emitsDeltas(s.family) {
				s.total.Add(&p.delta)
			}
			s.start, s.leadIn = p.start, p.leadIn
			l.markPending(s)
		}
		l.markUnsaved(s)
	}
}

// builder groups points under their resource and metric.
type builder struct {
	metrics pmetric.Metrics
	scopes  map[*origin]pmetric.MetricSlice
	places  map[place]pmetric.Metric
}

type place struct {
	origin *origin
	family *family
}

func newBuilder() *builder {
	return &builder{pmetric.NewMetrics(), map[*origin]pmetric.MetricSlice{}, map[place]pmetric.Metric{}}
}

func (b *builder) add(s *series, value *tally.Value, at pcommon.Timestamp) {
	point := value.AppendTo(b.metricFor(s))
	s.attributes.CopyTo(point.Attributes())
	point.SetTimestamp(at)
	if s.family.kind != pmetric.MetricTypeGauge {
		point.SetStartTimestamp(s.start)
	}
}

func (b *builder) metricFor(s *series) pmetric.Metric {
	at := place{s.origin, s.family}
	if metric, found := b.places[at]; found {
		return metric
	}
	scope, found := b.scopes[s.origin]
	if !found {
		resource := b.metrics.ResourceMetrics().AppendEmpty()
		s.origin.template.CopyTo(resource)
		scope = resource.ScopeMetrics().At(0).Metrics()
		b.scopes[s.origin] = scope
	}
	metric := scope.AppendEmpty()
	s.family.template.CopyTo(metric)
	b.places[at] = metric
	return metric
}
