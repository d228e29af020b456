package report

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/report/logfile"
)

const maxSteps = 50_000

// Timeline is what one session and its subagents did, in order of beginning.
type Timeline struct {
	Session Session `json:"session"`
	Steps   []Step  `json:"steps"`
	// Omitted counts the steps past the limit.
	Omitted int `json:"omitted_steps"`
}

// Step is one event. A tool's call and its result are one step, of the kind tool.call.
type Step struct {
	Start      time.Time  `json:"start"`
	DurationMS *int64     `json:"duration_ms,omitempty"`
	Kind       event.Kind `json:"kind"`
	// Subagent numbers the subagents from 1 and gives their type, as in "1 explore". It is empty in the root session.
	Subagent string `json:"subagent,omitempty"`
	// Name is the model, the tool or the command.
	Name string `json:"name,omitempty"`
	// Outcome is a tool's outcome, a permission's decision, a compaction's trigger or the reason for an end.
	Outcome   string   `json:"outcome,omitempty"`
	ErrorType string   `json:"error_type,omitempty"`
	Bytes     int64    `json:"content_bytes,omitempty"`
	Usage     *Usage   `json:"usage,omitempty"`
	Finding   *Finding `json:"verdict,omitempty"`

	by *session
}

type callKey struct {
	by       *session
	tool, id string
}

type timelineBuilder struct {
	Timeline
	root string
	// waiting holds the places of the calls that have no result yet, oldest first.
	waiting map[callKey][]int
}

func newTimelineBuilder(root string) *timelineBuilder {
	return &timelineBuilder{root: root, waiting: map[callKey][]int{}}
}

func (b *timelineBuilder) add(r *logfile.Record, by *session) {
	step, call := stepOf(r, by), callKey{by, r.Tool, r.CallID}
	if waiting := b.waiting[call]; r.Kind == event.ToolResult && len(waiting) > 0 {
		begun := &b.Steps[waiting[0]]
		if step.Finding == nil || begun.Finding != nil && Blocks(begun.Finding.Action) {
			step.Finding = begun.Finding
		}
		step.Start = begun.Start
		*begun, b.waiting[call] = step, waiting[1:]
		return
	}
	if len(b.Steps) == maxSteps {
		if r.Kind != event.ToolResult { // its call was counted
			b.Omitted++
		}
		return
	}
	if r.Kind == event.ToolCall {
		b.waiting[call] = append(b.waiting[call], len(b.Steps))
	}
	b.Steps = append(b.Steps, step)
}

func stepOf(r *logfile.Record, by *session) Step {
	step := Step{
		Start: r.Time, Kind: r.Kind, Name: cmp.Or(r.Tool, r.Model), Outcome: cmp.Or(r.Outcome, r.Detail),
		ErrorType: r.ErrorType, Bytes: r.ContentBytes, Finding: findingOf(r.Verdict), by: by,
	}
	if r.HasDuration {
		step.DurationMS = new(r.DurationMS)
	}
	began := r.Time.Add(-time.Duration(r.DurationMS) * time.Millisecond)
	switch r.Kind {
	case event.ModelCall:
		step.Start, step.Usage = began, new(usageOf(r))
	case event.ToolResult:
		step.Start, step.Kind = began, event.ToolCall
	case event.Command:
		step.Name, step.Outcome = r.Detail, ""
	case event.Prompt, event.TurnEnd:
		step.Name = ""
	}
	return step
}

func (b *timelineBuilder) finish(whole Session) *Timeline {
	slices.SortStableFunc(b.Steps, func(a, b Step) int { return a.Start.Compare(b.Start) })
	labels := map[*session]string{}
	for i, step := range b.Steps {
		if step.by.ID == b.root {
			continue
		}
		if labels[step.by] == "" {
			labels[step.by] = strconv.Itoa(len(labels)+1) + " " + cmp.Or(step.by.persona, "subagent")
		}
		b.Steps[i].Subagent = labels[step.by]
	}
	b.Session = whole
	return &b.Timeline
}
