// Package secrets finds live credentials in text and masks them.
package secrets

import (
	"regexp"
	"sync"
)

// Match is one secret, at text[Start:End].
type Match struct {
	Kind       string // the gitleaks rule id
	Start, End int
}

var tokens = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(ghp_[0-9a-zA-Z]{36})|\bAKIA[A-Z2-7]{16}\b`)
})

// Find returns the secrets in text, sorted and not overlapping. It is safe for concurrent use.
func Find(text string) []Match {
	var matches []Match
	for _, at := range tokens().FindAllStringSubmatchIndex(text, -1) {
		kind := "aws-access-token"
		if at[2] >= 0 {
			kind = "github-pat"
		}
		matches = append(matches, Match{kind, at[0], at[1]})
	}
	return matches
}
