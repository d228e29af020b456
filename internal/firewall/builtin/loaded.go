package builtin

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/content"
	"github.com/airlock-otel/airlock/internal/firewall/rules"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
	"github.com/airlock-otel/airlock/internal/scan/report"
)

const (
	maxLoadedFiles = 256
	// maxEditWork bounds the sum, over a call's changes, of the size of the file that each is applied to.
	maxEditWork = 16 * event.MaxBodyBytes
)

// scanChanges scans what the changes would leave in the places from which an agent loads code or settings.
func (c Classifier) scanChanges(inspector Inspector, result *Result, e *event.Event, changes []event.FileChange) (failure error) {
	drafts, work := map[string]*draft{}, 0
	for _, change := range changes {
		source := content.Resolve(e, change.Path)
		destination := source
		if change.MoveTo != "" {
			destination = content.Resolve(e, change.MoveTo)
		}
		names := []string{destination}
		if c.Local {
			names = inspector.place.NamesOf(destination) // a link or a variable may hide the one under which it is loaded
		}
		loadedAs := slices.IndexFunc(names, places.Loads)
		if loadedAs < 0 || change.Delete {
			continue
		}
		name := names[loadedAs]
		if drafts[name] == nil {
			drafts[name] = &draft{path: destination}
			if c.Local && !change.Whole {
				drafts[name].text = currentText(source)
			}
			drafts[name].partial = drafts[name].text == "" && change.Old != ""
		}
		fits := drafts[name].apply(change)
		if work += len(drafts[name].text); !fits || work > maxEditWork || len(drafts) > maxLoadedFiles {
			result.add(rules.Get(tooLarge), 0, "")
			return nil
		}
	}
	for _, name := range slices.Sorted(maps.Keys(drafts)) {
		failure = cmp.Or(failure, c.scanDraft(inspector, result, name, drafts[name]))
	}
	return failure
}

func (c Classifier) scanDraft(inspector Inspector, result *Result, name string, d *draft) (failure error) {
	scan := func(text string) report.Report {
		scanned, err := c.Scan(inspector.ctx, name, []byte(text))
		failure = cmp.Or(failure, err)
		return scanned
	}
	scanned := scan(d.text)
	if d.guessed && !d.partial && !scanned.Complete {
		result.add(rules.Get("loaded.inexact-edit"), 0, name)
	}
	if c.Local && scanned.Risk.Reaches(report.High) {
		before := currentText(d.path)
		if inherits(name, before, d.text, scanned, scan) {
			// A detector may name only its first match, so the new lines are judged alone as well.
			scanned = scan(newLines(before, d.text))
		}
	}
	inProject := paths.Within(filepath.ToSlash(name), filepath.ToSlash(inspector.place.Workspace))
	// After a flagged passage, the words may be that passage's and not the user's.
	own := inProject && len(inspector.history.Leads) == 0 && !inspector.history.InjectionSeen
	risky := func() bool {
		if !scanned.Risk.Reaches(report.High) {
			return false
		}
		if own && onlyAddressesAgent(name, scanned) {
			result.add(rules.Get("injection.suspected"), 0, fmt.Sprintf("%s:%d", name, scanned.Findings[0].Line))
			return false
		}
		return true
	}
	if !risky() && d.added != "" && d.added != d.text {
		scanned = scan(d.added)
	}
	if risky() {
		worst, rule := scanned.Findings[0], *rules.Get("loaded.high-risk")
		rule.Reason += " The scan says: " + worst.Description // fixed text
		found := toolcheck.Finding{Rule: &rule, Detail: fmt.Sprintf("%s:%d: %s", name, worst.Line, worst.ID)}
		if onlyStartsPrograms(scanned, d.text) && inProject {
			rule.Response, found.Scope = rules.Ask, fmt.Sprint(name, criticalLines(d.text, scanned))
		}
		result.addLoaded(found)
	}
	return failure
}

// onlyAddressesAgent reports whether the sole charge against a text is that it directs the agent, as instructions do.
// Prose may also name a way to start an agent without its guards, since that call is denied if it is ever made.
func onlyAddressesAgent(name string, scanned report.Report) bool {
	isProse := words.List("AGENTS.md CLAUDE.md GEMINI.md").Has(filepath.Base(name)) && !strings.Contains(filepath.ToSlash(name), "/commands/")
	return scanned.Complete && !slices.ContainsFunc(scanned.Findings, func(found report.Finding) bool {
		return found.Severity == report.Critical && found.ID != "injection.directive" && (found.ID != "agent.bypass" || !isProse)
	})
}

// onlyStartsPrograms reports whether code does no more than most plugins do, with no sign of a download or an upload.
func onlyStartsPrograms(scanned report.Report, text string) bool {
	return scanned.Complete && !words.List("curl wget /dev/tcp base64").FoundIn(text) && !slices.ContainsFunc(scanned.Findings, func(found report.Finding) bool {
		return found.Severity == report.Critical && found.Category != report.Spawn.Category
	})
}

// addLoaded keeps one finding for all files: the first denial, or else a question about each of them.
func (r *Result) addLoaded(found toolcheck.Finding) {
	switch at := slices.IndexFunc(r.Findings, func(old toolcheck.Finding) bool { return old.Rule.ID == found.Rule.ID }); {
	case at < 0:
		r.Findings = append(r.Findings, found)
	case r.Findings[at].Scope == "":
	case found.Scope == "":
		r.Findings[at] = found
	default:
		r.Findings[at].Scope += "\n" + found.Scope
	}
}
