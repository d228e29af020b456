package builtin

import (
	"regexp"
	"slices"
	"sync"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
)

// maxTrials is how many of one call's are remembered.
const maxTrials = 4

var (
	hidesErrors = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`2>[^&]|&>|>\s*\S+\s+2>&1|2>&1\s*\|\s*(grep|head|wc)`)
	})
	refusal = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`(?i)error|fatal|fail|already|denied|refused|rejected|cannot|can.t|could not|not found`)
	})
)

// awaitedTrials returns the databases and containers that a call makes, if its output would show a failure to do so.
func (i Inspector) awaitedTrials(e *event.Event, checked toolcheck.Result) []trail.Mark {
	if len(checked.Trials) == 0 || hidesErrors().MatchString(e.Content.Action.Command) {
		return nil
	}
	return i.history.Did(checked.Trials[:min(len(checked.Trials), maxTrials)]).Deeds
}

func (i Inspector) confirmTrials(result *Result, e *event.Event) {
	if makes := i.history.Call(callID(e)).Makes; len(makes) > 0 && e.Failure.Type == "" && !slices.ContainsFunc(e.Content.Texts, refusal().MatchString) {
		result.Sequel.call.Deeds = makes
	}
}
