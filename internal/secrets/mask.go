package secrets

import (
	"fmt"
	"hash/crc32"
	"strings"
)

// A mask reads [airlock-masked:KIND:CHECK]. CHECK is computed from KIND, so that text which only describes the
// format, like this comment, is not taken for a mask.
const (
	maskPrefix  = "airlock-masked:"
	longestKind = 64
)

func maskBody(kind string) string {
	return fmt.Sprintf("%s:%06x", kind, crc32.ChecksumIEEE([]byte(kind))>>8)
}

// Mask replaces the matches, which are sorted and do not overlap, and keeps the number of lines.
func Mask(text string, matches []Match) string {
	var out strings.Builder
	out.Grow(len(text))
	done := 0
	for _, match := range matches {
		out.WriteString(text[done:match.Start])
		mask := "[" + maskPrefix + maskBody(match.Kind) + "]"
		for line := range strings.Lines(text[match.Start:match.End]) {
			out.WriteString(mask)
			out.WriteString(line[len(strings.TrimRight(line, "\r\n")):])
		}
		done = match.End
	}
	out.WriteString(text[done:])
	return out.String()
}

// HasMask reports whether text holds a mask that Mask made.
func HasMask(text string) bool {
	for {
		var found bool
		if _, text, found = strings.Cut(text, maskPrefix); !found {
			return false
		}
		kind, _, found := strings.Cut(text[:min(len(text), longestKind)], ":")
		if found && strings.HasPrefix(text, maskBody(kind)) {
			return true
		}
	}
}
