package tally

import (
	"math"
	"slices"
)

const (
	minScale, maxScale    = -10, 20
	maxExponentialBuckets = 160 // for each sign; the default of the SDKs
)

// exponential holds the buckets of an exponential histogram.
type exponential struct {
	scale         int
	zeroThreshold float64
	zeroCount     uint64
	sides         [2]side // positive, negative
}

// side is a run of buckets with no empty one at either end.
type side struct {
	offset int
	counts []uint64
}

func (e *exponential) clone() *exponential {
	if e == nil {
		return nil
	}
	clone := *e
	for i, s := range e.sides {
		clone.sides[i].counts = slices.Clone(s.counts)
	}
	return &clone
}

// valid reports whether every bucket lies in the range of a float64, which spans four buckets at the lowest scale.
func (e *exponential) valid() bool {
	if e.scale < minScale || e.scale > maxScale || !finite(e.zeroThreshold) || e.zeroThreshold < 0 {
		return false
	}
	shift := e.scale - minScale
	return !slices.ContainsFunc(e.sides[:], func(s side) bool {
		return len(s.counts) > 0 && (s.offset>>shift < -2 || s.last()>>shift > 1)
	})
}

// add changes other too.
func (e *exponential) add(other *exponential) {
	align(e, other)
	e.zeroCount += other.zeroCount
	for i := range e.sides {
		e.sides[i].add(other.sides[i])
	}
}

// subtract changes earlier too, and returns false if a bucket has fallen.
func (e *exponential) subtract(earlier *exponential) bool {
	if earlier == nil {
		return false
	}
	rest := e.clone()
	align(rest, earlier)
	if rest.zeroCount < earlier.zeroCount || !rest.sides[0].subtract(earlier.sides[0]) || !rest.sides[1].subtract(earlier.sides[1]) {
		return false
	}
	rest.zeroCount -= earlier.zeroCount
	*e = *rest
	return true
}

// align gives a and b one zero threshold, and the finest scale at which their buckets fit the limit together.
func align(a, b *exponential) {
	// The scale of a histogram without buckets says nothing, and must not cost the other its resolution.
	if a.bucketless() {
		a.scale = b.scale
	} else if b.bucketless() {
		b.scale = a.scale
	}
	scale := min(a.scale, b.scale)
	a.downscale(scale)
	b.downscale(scale)
	for i := range a.sides {
		first, last := span(a.sides[i], b.sides[i])
		for shift := 0; last>>shift-first>>shift >= maxExponentialBuckets; shift++ {
			scale = min(scale, a.scale-shift-1)
		}
	}
	a.downscale(scale)
	b.downscale(scale)

	if a.zeroThreshold != b.zeroThreshold {
		// A threshold inside a bucket would split it, so it moves up to that bucket's end.
		perDoubling := math.Ldexp(1, scale)
		end := math.Ceil(math.Log2(max(a.zeroThreshold, b.zeroThreshold))*perDoubling - 1e-6)
		threshold := min(math.Exp2(end/perDoubling), math.MaxFloat64)
		a.widenZero(threshold, int(end))
		b.widenZero(threshold, int(end))
	}
}

func (e *exponential) bucketless() bool {
	return len(e.sides[0].counts)+len(e.sides[1].counts) == 0
}

func (e *exponential) downscale(scale int) {
	shift := e.scale - scale
	e.scale = scale
	for i, s := range e.sides {
		if shift == 0 || len(s.counts) == 0 {
			continue
		}
		coarse := side{s.offset >> shift, make([]uint64, s.last()>>shift-s.offset>>shift+1)}
		for j, count := range s.counts {
			coarse.counts[(s.offset+j)>>shift-coarse.offset] += count
		}
		e.sides[i] = coarse
	}
}

// widenZero moves the buckets below the index end into the zero bucket.
func (e *exponential) widenZero(threshold float64, end int) {
	e.zeroThreshold = threshold
	for i := range e.sides {
		s := &e.sides[i]
		for j := range min(end-s.offset, len(s.counts)) {
			e.zeroCount += s.counts[j]
			s.counts[j] = 0
		}
		s.trim()
	}
}

func (s side) last() int {
	return s.offset + len(s.counts) - 1
}

// span returns the first and the last index that either side uses.
func span(a, b side) (first, last int) {
	switch {
	case len(a.counts) == 0:
		return b.offset, b.last()
	case len(b.counts) == 0:
		return a.offset, a.last()
	}
	return min(a.offset, b.offset), max(a.last(), b.last())
}

func (s *side) trim() {
	for len(s.counts) > 0 && s.counts[0] == 0 {
		s.offset, s.counts = s.offset+1, s.counts[1:]
	}
	for len(s.counts) > 0 && s.counts[len(s.counts)-1] == 0 {
		s.counts = s.counts[:len(s.counts)-1]
	}
}

func (s *side) add(other side) {
	first, last := span(*s, other)
	counts := make([]uint64, last-first+1)
	for _, part := range []side{*s, other} {
		for i, count := range part.counts {
			counts[part.offset+i-first] += count
		}
	}
	*s = side{first, counts}
}

func (s *side) subtract(earlier side) bool {
	for i, count := range earlier.counts {
		j := earlier.offset + i - s.offset
		if j < 0 || j >= len(s.counts) || s.counts[j] < count {
			return false
		}
		s.counts[j] -= count
	}
	s.trim()
	return true
}
