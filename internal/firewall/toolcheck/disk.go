package toolcheck

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/rules"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// lookDeadline bounds all of one call's questions to git and walks of folders.
const lookDeadline = 2 * time.Second

// Disk lets a check look at what a call would destroy on this machine. Each field may be left out.
type Disk struct {
	// Work is what the session has made so far. The check adds this call's files to it.
	Work *loss.Work
	// Folders returns those that the user has given the agent, beside its workspace.
	Folders func() []string
	// Getenv reads a variable of the agent.
	Getenv func(name string) string
	// Deadline stands in for lookDeadline.
	Deadline time.Duration
}

// suspicion is a finding that may still be dropped: nothing may be lost, or the project's own script may be its source.
type suspicion struct {
	Finding
	source   *shell.Source
	doubtful bool
	// Either of these says what would be lost. If the look fails, fallback decides, which may be nil.
	stake    *loss.Stake
	measure  func(*loss.Look) (loss.Loss, error)
	fallback *rules.Rule
	// unless, if set, is asked once the whole call has been seen.
	unless func() bool
}

const maxSuspicions = 4096

// unseen ends the detail of a finding that a look at the disk might have dropped.
const unseen = " (judged without the disk)"

// looks reports whether the current command's files can be looked at.
func (j *judge) looks() bool { return j.disk != nil && j.shell.Host == shell.Local }

// work is nil unless the current command would run here.
func (j *judge) work() *loss.Work {
	if !j.looks() {
		return nil
	}
	return j.disk.Work
}

func (j *judge) suspect(id, detail string) suspicion {
	if j.scopes[id] = append(j.scopes[id], ""); len(detail) > maxDetail+len(unseen) {
		start, _ := strings.CutSuffix(detail, unseen)
		detail = strings.ToValidUTF8(start[:maxDetail], "") + "…" + detail[len(start):]
	}
	return suspicion{Finding: Finding{Rule: rules.Get(id), Line: j.shell.Line, Detail: detail}, source: j.shell.Source, doubtful: j.shell.Doubt+j.shell.Walk > 0}
}

// weigh reports a rule if something would be lost. Where that cannot be seen, it reports the fallback, if there is one.
func (j *judge) weigh(s suspicion, fallback string) {
	if j.looks() && len(j.suspicions) < maxSuspicions {
		s.fallback = rules.Get(fallback)
		j.suspicions = append(j.suspicions, s)
	} else if fallback != "" {
		j.reportUnseen(fallback, s.Detail)
	}
}

// reportUnseen reports a rule by the words alone. On another machine, no look would have dropped it.
func (j *judge) reportUnseen(id, detail string) {
	if j.shell.Host == shell.Local {
		detail += unseen
	}
	j.report(id, detail)
}

// reportUnless reports a rule, unless the rest of the call turns out to make up for it.
func (j *judge) reportUnless(id, detail string, excused func() bool) {
	if len(j.suspicions) >= maxSuspicions || j.shell.Host == shell.Container {
		j.report(id, detail)
		return
	}
	s := j.suspect(id, detail)
	s.unless = excused
	j.suspicions = append(j.suspicions, s)
}

// lookContext starts the deadline at its first use.
func (j *judge) lookContext() context.Context {
	if j.endLook == nil {
		j.ctx, j.endLook = context.WithTimeout(j.ctx, cmp.Or(j.disk.Deadline, lookDeadline))
	}
	return j.ctx
}

func (j *judge) look() *loss.Look {
	if j.looker == nil {
		j.looker = loss.NewLook(j.lookContext(), native(j.places.Home), j.disk.Work)
	}
	return j.looker
}

// conclude turns suspicions into findings, one for each rule.
func (j *judge) conclude() {
	for _, s := range j.suspicions {
		if s.stake != nil {
			j.look().Expect(*s.stake)
		}
	}
	totals := map[*rules.Rule]loss.Loss{}
	for _, s := range j.suspicions {
		lost, stands := j.settle(&s)
		if !stands {
			continue
		}
		total, known := totals[s.Rule]
		if !known {
			j.result.Findings, total.Files = append(j.result.Findings, s.Finding), loss.Files{}
		}
		maps.Copy(total.Files, lost.Files)
		totals[s.Rule] = loss.Loss{Files: total.Files, Stashed: total.Stashed + lost.Stashed, Commits: total.Commits + lost.Commits}
	}
	for i, finding := range j.result.Findings {
		if subjects := j.scopes[finding.Rule.ID]; !slices.Contains(subjects, "") {
			finding.Scope = strings.Join(slices.Compact(slices.Sorted(slices.Values(subjects))), "\n")
		}
		j.result.Findings[i] = withCounts(finding, totals[finding.Rule])
	}
	if j.endLook != nil {
		j.endLook()
	}
}

// settle reports whether a suspicion stands, and gives it the rule that does.
func (j *judge) settle(s *suspicion) (lost loss.Loss, stands bool) {
	if j.isExcused(s) || s.unless != nil && s.unless() {
		return lost, false
	}
	var err error
	switch {
	case s.stake != nil:
		s.stake.OnlyPrecious = s.stake.OnlyPrecious || j.isProjectsOwn(s.source)
		lost, err = j.look().Count(*s.stake)
	case s.measure != nil:
		lost, err = s.measure(j.look())
	default:
		return lost, true
	}
	if err != nil && len(lost.Files) == 0 {
		s.Rule, s.Detail = s.fallback, s.Detail+unseen
		return loss.Loss{}, s.Rule != nil && !j.isExcused(s)
	}
	return lost, len(lost.Files)+lost.Stashed+lost.Commits > 0
}

// withCounts says how much would be lost. Names stay out of the reason, which the model is shown.
func withCounts(finding Finding, lost loss.Loss) Finding {
	var counts []string
	for i, count := range []int{len(lost.Files) + lost.Stashed, lost.Commits} {
		switch noun := []string{"file", "commit"}[i]; {
		case count == 1:
			counts = append(counts, "1 "+noun)
		case i == 0 && count >= loss.Many:
			counts = append(counts, fmt.Sprint("at least ", loss.Many, " files"))
		case count > 1:
			counts = append(counts, fmt.Sprint(count, " ", noun, "s"))
		}
	}
	if len(counts) == 0 {
		return finding
	}
	rule := *finding.Rule
	rule.Reason += " The work in " + strings.Join(counts, " and ") + " would be lost."
	finding.Detail += ": " + strings.Join(counts, " and ") // so that an approval covers no more than it was asked for
	finding.Rule = &rule
	if names := slices.Sorted(maps.Keys(lost.Files)); len(names) == 1 {
		finding.Detail += ", namely " + names[0]
	} else if len(names) > 1 {
		finding.Detail += ", such as " + names[0]
	}
	return finding
}
