package builtin

import (
	"regexp"
	"slices"
	"sync"

	"github.com/airlock-otel/airlock/internal/event"
)

var failure = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(?i)error|fatal|fail|already|denied|refused|rejected|cannot|can.t|could not|not found`)
})

// confirmTrials makes deeds of the databases and containers that a call was to make, unless its output shows a failure.
func (i Inspector) confirmTrials(result *Result, e *event.Event) {
	if makes := i.history.Call(callID(e)).Makes; len(makes) > 0 && e.Failure.Type == "" && !slices.ContainsFunc(e.Content.Texts, failure().MatchString) {
		result.Sequel.call.Deeds = makes
	}
}
