package builtin

import (
	"cmp"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/injection"
	"github.com/airlock-otel/airlock/internal/firewall/notice"
	"github.com/airlock-otel/airlock/internal/firewall/policy"
	"github.com/airlock-otel/airlock/internal/firewall/provenance"
	"github.com/airlock-otel/airlock/internal/firewall/rules"
	"github.com/airlock-otel/airlock/internal/firewall/secrets"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
)

// maxRemembered is more passages than a history has room for.
const maxRemembered = 300

// Sequel is what follows from an event once the policy has said what each rule does: what is taken out of its
// texts, and what its session must remember.
type Sequel struct {
	pieces []piece
	// call is the news of a tool call, should it run.
	call trail.History
	// fromSecrets says that the output is that of a call which reads where secrets are kept.
	fromSecrets bool
}

// piece is one text of an output, with what was found in it.
type piece struct {
	text     string
	secrets  []secrets.Match
	passages []passage
}

type passage struct {
	injection.Passage
	// cuts are what is taken out of the text for it.
	cuts []injection.Span
}

func (p passage) matches(wanted func(rule string) bool) bool {
	return slices.ContainsFunc(p.Rules, func(rule *rules.Rule) bool { return wanted(rule.ID) })
}

// callID ties a result to its call. Without an id, that is the latest call of the tool.
func callID(e *event.Event) string { return cmp.Or(e.Tool.CallID, e.Tool.Name) }

func (i Inspector) sourceOf(e *event.Event, trace toolcheck.Trace) *provenance.Source {
	return provenance.Of(e.Tool.Name, e.Content.Action, trace, i.place, i.history)
}

// noteCall keeps what will be needed to judge the call's output, and that of later calls which read its downloads.
func (i Inspector) noteCall(result *Result, e *event.Event, checked toolcheck.Result) {
	source := i.sourceOf(e, checked.Trace)
	result.Sequel.call = i.history.Downloaded(source.Downloads...)
	if len(checked.Findings) == 0 || e.Repeated { // otherwise the user may refuse the call
		result.Sequel.call.Deeds = i.history.Did(checked.Deeds).Deeds
	}
	result.Sequel.call.Calls = []trail.Call{{ID: trail.CallID(callID(e)), Own: source.Own(), Secret: checked.ReadsSecret, Makes: i.history.Did(checked.Trials).Deeds}}
}

// ownerOf returns the function that says whether a part of the output is the user's own. Few outputs need it.
func (i Inspector) ownerOf(e *event.Event) func(text string, start, end int) bool {
	action := e.Content.Action
	if !provenance.Tells(e.Tool.Name, action) {
		own := i.history.Call(callID(e)).Own
		return func(string, int, int) bool { return own }
	}
	var source *provenance.Source
	return func(text string, start, end int) bool {
		if source == nil {
			source = i.sourceOf(e, i.check(e.Tool.Name, action).Trace)
		}
		return source.Owns(i.ctx, text, start, end)
	}
}

// findInjections follows findSecrets, which makes the pieces.
func (i Inspector) findInjections(result *Result, e *event.Event) {
	owns := i.ownerOf(e)
	result.Sequel.fromSecrets = i.history.Call(callID(e)).Secret
	for n := range result.Sequel.pieces {
		p := &result.Sequel.pieces[n]
		for _, found := range injection.Passages(i.ctx, notice.Erase(p.text)) {
			if i.ctx.Err() != nil {
				return
			}
			p.passages = append(p.passages, treat(found, p.text, owns)...)
		}
	}
	// A rule is reported once, for the most that it does. Weak evidence adds nothing to strong.
	before := len(result.Findings)
	result.addPassages(func(p passage) bool { return p.cuts != nil })
	if result.addPassages(passage.Certain); len(result.Findings) == before {
		result.addPassages(func(passage) bool { return true })
	}
}

// treat decides on a passage by where it came from, and returns nothing if it is to be left alone.
func treat(found injection.Passage, text string, owns func(string, int, int) bool) []passage {
	switch own := owns(text, found.Start, found.End); {
	case !own && found.Certain():
		return []passage{{found, injection.Cuts(text, found.Span)}}
	case !own:
		return []passage{{Passage: found}}
	}
	if invisible := found.Invisible(text); invisible != nil && found.Certain() {
		found.Rules = []*rules.Rule{rules.Get(injection.Hidden)}
		return []passage{{found, invisible}}
	}
	if found.Blatant() {
		return []passage{{Passage: found}}
	}
	return nil
}

func (r *Result) addPassages(wanted func(passage) bool) {
	for _, p := range r.Sequel.pieces {
		for _, found := range p.passages {
			if wanted(found) {
				r.addPassage(p.text, found)
			}
		}
	}
}

func (r *Result) addPassage(text string, found passage) {
	for _, rule := range found.Rules {
		if r.has(rule.ID) {
			continue
		}
		detail := ""
		if found.cuts == nil && found.Certain() {
			warning := *rule
			warning.Response, rule, detail = rules.Warn, &warning, "in the user's own text, which is not cut"
		}
		r.add(rule, lineAt(text, found.Start), detail)
	}
}

func (i Inspector) findSecrets(result *Result, e *event.Event) {
	find := i.secretsOf(e)
	for _, text := range e.Content.Texts {
		matches := find(text)
		result.Sequel.pieces = append(result.Sequel.pieces, piece{text: text, secrets: matches})
		if len(matches) > 0 && !result.has(policy.SecretInOutput) {
			result.add(rules.Get(policy.SecretInOutput), lineAt(text, matches[0].Start), matches[0].Kind)
		}
	}
}

func lineAt(text string, offset int) int {
	return 1 + strings.Count(text[:min(offset, len(text))], "\n")
}
