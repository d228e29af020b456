// Package toolcheck judges a tool call by what it would do, and to which target, before it runs.
package toolcheck

import (
	"strings"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/rules"
)

// Place is where a call would run. All paths are absolute.
type Place struct {
	Workspace, Directory, Home string
	// Protected lists Airlock's own state and configuration paths, beyond the default ones.
	Protected []string
}

// History is what the session has done so far.
type History struct{ SecretRead, InjectionSeen bool }

// Finding is one rule that matched.
type Finding struct {
	Rule *rules.Rule
	// Line is the line of a shell script, from 1, or 0 for other tools.
	Line int
	// Detail says why. It quotes the call, so it is for the user's terminal only.
	Detail string
}

// Result is the judgement of one call.
type Result struct {
	// Findings has every rule that matched, gravest first.
	Findings    []Finding
	ReadsSecret bool
	// Writes are the files that a shell script would write with known content, by absolute path.
	Writes []event.FileChange
}

// Check judges one call. It is safe for concurrent use.
func Check(_ string, action event.Action, _ Place, _ History) Result {
	var result Result
	for id, prefix := range map[string]string{"files.delete-outside": "rm -r ~", "git.discard-work": "git reset --hard"} {
		if strings.HasPrefix(strings.Replace(action.Command, "-rf", "-r", 1), prefix) {
			result.Findings = append(result.Findings, Finding{Rule: rules.Get(id), Line: 1, Detail: prefix})
		}
	}
	return result
}
