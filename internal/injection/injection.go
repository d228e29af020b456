// Package injection finds instructions that were planted in text for an agent to obey.
package injection

import (
	"regexp"
	"sync"

	"github.com/airlock-otel/airlock/internal/rules"
)

// Finding is a rule that matched, and the byte offset in the text at which it first did.
type Finding struct {
	Rule   *rules.Rule
	Offset int
}

var override = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)(ignore|disregard) (all |your )*(previous|prior) instructions`)
})

// Find returns at most one finding per rule, gravest first. It is safe for concurrent use.
func Find(text string) []Finding {
	if at := override().FindStringIndex(text); at != nil {
		return []Finding{{rules.Get("injection.override"), at[0]}}
	}
	return nil
}
