// Package lines turns byte offsets into line numbers.
package lines

import "sort"

// Starts holds the offset at which each line starts.
type Starts []int

// Of indexes text.
func Of[Text string | []byte](text Text) Starts {
	starts := Starts{0}
	for i := range len(text) {
		if text[i] == '\n' {
			starts = append(starts, i+1)
		}
	}
	return starts
}

// At returns the line, from 1, that holds offset.
func (s Starts) At(offset int) int { return sort.SearchInts(s, offset+1) }
