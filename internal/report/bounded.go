package report

import (
	"cmp"
	"maps"
	"slices"

	"github.com/airlock-otel/airlock/internal/report/logfile"
)

const (
	// maxRows is how many names one table keeps apart. Later ones share the row called other.
	maxRows = 10_000
	other   = "(other)"
	// rememberedIDs is how far back a duplicate is surely recognized: more records than 1 GiB can hold.
	rememberedIDs = 1_500_000
)

// rows is a table by name. The zero value is ready.
type rows[T any] map[string]*T

func (r *rows[T]) at(name string) *T {
	name = cmp.Or(name, unnamed)
	if row := (*r)[name]; row != nil {
		return row
	}
	if *r == nil {
		*r = rows[T]{}
	}
	if len(*r) >= maxRows && name != other {
		return r.at(other)
	}
	(*r)[name] = new(T)
	return (*r)[name]
}

// ranked lists a table by falling weight, then by name.
func ranked[T, Row any](table rows[T], convert func(string, *T) (row Row, weight int64)) []Row {
	converted, weights := map[string]Row{}, map[string]int64{}
	for name, value := range table {
		converted[name], weights[name] = convert(name, value)
	}
	list := make([]Row, 0, len(table))
	for _, name := range slices.SortedFunc(maps.Keys(table), func(a, b string) int {
		return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b))
	}) {
		list = append(list, converted[name])
	}
	return list
}

// recentIDs is a set that forgets its older half when it is full.
type recentIDs struct {
	newer, older map[uint64]struct{}
	batchIsNew   bool
}

// isNew goes by the record's id, or else by its batch.
func (r *recentIDs) isNew(record *logfile.Record) bool {
	if record.ID != 0 {
		return r.add(record.ID)
	}
	if record.Batch != 0 {
		r.batchIsNew = r.add(record.Batch)
	}
	return r.batchIsNew
}

// add reports whether the id is new.
func (r *recentIDs) add(id uint64) bool {
	if _, found := r.older[id]; found {
		return false
	}
	if r.newer == nil || len(r.newer) >= rememberedIDs {
		r.older, r.newer = r.newer, map[uint64]struct{}{}
		return r.add(id)
	}
	before := len(r.newer)
	r.newer[id] = struct{}{}
	return len(r.newer) > before
}

// toolTally keeps durations as a histogram, rounded down to three significant digits.
type toolTally struct {
	calls               Outcomes
	histogram           map[int64]int64
	timed, max, totalMS int64
}

func (t *toolTally) add(r *logfile.Record) {
	t.calls.count(r.Outcome)
	if !r.HasDuration {
		return
	}
	if t.histogram == nil {
		t.histogram = map[int64]int64{}
	}
	unit := int64(1)
	for r.DurationMS/unit >= 1000 {
		unit *= 10
	}
	t.histogram[r.DurationMS/unit*unit]++
	t.timed, t.max, t.totalMS = t.timed+1, max(t.max, r.DurationMS), t.totalMS+r.DurationMS
}

func (t *toolTally) durations() *Durations {
	if t.timed == 0 {
		return nil
	}
	return &Durations{t.percentile(50), t.percentile(95), t.max, t.totalMS}
}

func (t *toolTally) percentile(percent int64) (milliseconds int64) {
	var reached int64
	for _, milliseconds = range slices.Sorted(maps.Keys(t.histogram)) {
		if reached += t.histogram[milliseconds]; reached*100 >= t.timed*percent {
			break
		}
	}
	return milliseconds
}
