package firewallclassifyprocessor

import (
	"cmp"

	"go.uber.org/zap"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/exceptions"
	"github.com/airlock-otel/airlock/processor/firewallclassifyprocessor/internal/content"
)

// appeal lifts what stops the event if the user has allowed it, and otherwise gives the denial its id. Trouble with
// the state directory leaves the denial standing.
func (f *firewall) appeal(j *judgement) {
	denial, appealable := f.denialOf(j)
	if !appealable {
		return
	}
	eventID := cmp.Or(j.event.ID, j.event.Tool.CallID)
	if eventID != "" {
		eventID = j.event.Session + "/" + eventID
	}
	switch allowed, err := f.grants.Appeal(denial, eventID); {
	case err != nil:
		f.logger.Warn("Could not note a denial for `airlock allow`", zap.Error(err))
	case allowed:
		j.lift(denial)
	default:
		j.denialID = denial.ID()
	}
}

// denialOf describes what stops the event, unless nothing does or the user may not lift it.
func (f *firewall) denialOf(j *judgement) (denial exceptions.Denial, appealable bool) {
	for _, found := range j.findings {
		if !found.stops() {
			continue
		}
		if found.Locked {
			return denial, false
		}
		denial.Rules = append(denial.Rules, found.ID)
	}
	// A grant for content that nobody could read would let through any other as large.
	if len(denial.Rules) == 0 || f.grants == nil || j.event.Content.TooLarge {
		return denial, false
	}
	denial.Agent, denial.Event = j.event.Agent, string(j.event.Kind)
	var err error
	if denial.Fingerprint, err = f.grants.Fingerprint(subjectOf(j.event)); err != nil {
		f.logger.Warn("Could not give a denial an id", zap.Error(err))
	}
	return denial, err == nil
}

// subjectOf is what must be the same for a grant to apply. It leaves out what a model words anew on each try, such
// as a command's description.
func subjectOf(e *event.Event) []byte {
	action := e.Content.Action
	var what any
	switch {
	case e.Kind != event.ToolCall:
		what = e.Content.Texts
	case action.Kind == event.Shell && action.Command != "":
		what = []string{action.Command, content.Resolve(e, action.Directory)}
	default:
		what = []any{e.Tool.Name, action.Args}
	}
	return content.CanonicalJSON([]any{e.Kind, e.Directory, what})
}

func (j *judgement) lift(granted exceptions.Denial) {
	for i := range j.findings {
		if found := &j.findings[i]; found.stops() {
			found.enforcement, found.exception = event.Excepted, "airlock allow "+granted.ID()
		}
	}
}
