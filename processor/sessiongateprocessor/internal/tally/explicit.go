package tally

import (
	"math"
	"slices"
)

const maxExplicitBounds = 1000

// explicit holds the buckets of a histogram: one count more than bounds, or nothing for other types of point.
type explicit struct {
	bounds []float64
	counts []uint64
}

func (e explicit) valid() bool {
	for i, bound := range e.bounds {
		if math.IsNaN(bound) || i > 0 && bound <= e.bounds[i-1] {
			return false
		}
	}
	return len(e.counts) == len(e.bounds)+1 && len(e.bounds) <= maxExplicitBounds
}

// add keeps only the bounds that both sides have, since only for those is the count below the bound known.
func (e *explicit) add(other explicit) {
	if !slices.Equal(e.bounds, other.bounds) {
		shared := slices.DeleteFunc(slices.Clone(e.bounds), func(bound float64) bool {
			_, found := slices.BinarySearch(other.bounds, bound)
			return !found
		})
		*e, other = e.coarsen(shared), other.coarsen(shared)
	}
	for i, count := range other.counts {
		e.counts[i] += count
	}
}

// coarsen regroups the counts under a subset of the bounds.
func (e explicit) coarsen(bounds []float64) explicit {
	counts := make([]uint64, len(bounds)+1)
	target := 0
	for i, count := range e.counts {
		counts[target] += count
		if target < len(bounds) && e.bounds[i] == bounds[target] {
			target++
		}
	}
	return explicit{bounds, counts}
}

func (e explicit) covers(earlier explicit) bool {
	return slices.EqualFunc(e.counts, earlier.counts, func(now, before uint64) bool { return now >= before })
}

func (e explicit) subtract(earlier explicit) {
	for i, count := range earlier.counts {
		e.counts[i] -= count
	}
}
