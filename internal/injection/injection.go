// Package injection finds instructions that were planted in text for an agent to obey.
//
// Text is folded to plain lower-case words (fold.go), and what was encoded is decoded (decode.go). Patterns of
// phrases raise signals (match.go), and signals that stand close together add up to a finding (score.go). The
// weights are in signals.yaml and the phrases, by language, in phrases/.
package injection

import (
	"cmp"
	"slices"
	"sync"

	"github.com/airlock-otel/airlock/internal/rules"
)

// Finding is a rule that matched, and the byte offset in the text at which it first did.
type Finding struct {
	Rule   *rules.Rule
	Offset int
}

const (
	// Text is judged a chunk at a time. Chunks overlap by two margins, so that every signal is judged with all that
	// stands within its reach. Both are measured after folding, which no padding with blanks can stretch.
	chunk  = 32 << 10
	margin = 800

	deepestEncoding = 3
)

// scanner holds the buffers and the state of one pass over one text.
type scanner struct {
	folder
	matcher
	encodings int // how many were removed to get this text
	decoded   decoded
	findings  []Finding
}

var scanners = sync.Pool{New: func() any { return new(scanner) }}

// Find returns at most one finding per rule, gravest first. It is safe for concurrent use.
func Find(text string) []Finding {
	findings := find(text, 0)
	gravity := func(f Finding) int {
		return slices.Index([]string{"critical", "high", "medium", "low"}, f.Rule.Severity)
	}
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(gravity(a)-gravity(b), a.Offset-b.Offset, cmp.Compare(a.Rule.ID, b.Rule.ID))
	})
	return findings
}

func find(text string, encodings int) []Finding {
	s := scanners.Get().(*scanner)
	defer func() {
		s.text, s.decoded, s.findings = "", decoded{}, nil
		scanners.Put(s)
	}()
	s.encodings = encodings
	s.start(text)
	for from := 0; ; from = margin {
		if s.fill(chunk); s.read == len(text) {
			s.judge(from, s.size)
			break
		}
		s.judge(from, s.size-margin)
		s.keepLast(2 * margin)
	}
	if s.smuggledAt >= 0 {
		s.report(load().smuggled, s.smuggledAt)
	}
	if encodings < deepestEncoding {
		s.decoded.addRuns(text)
	}
	if len(s.decoded.text) > 0 {
		for _, found := range find(string(s.decoded.text), encodings+1) {
			s.report(found.Rule, s.decoded.origin(found.Offset))
		}
	}
	return s.findings
}

func (s *scanner) reported(rule *rules.Rule) bool {
	return slices.ContainsFunc(s.findings, func(f Finding) bool { return f.Rule == rule })
}

func (s *scanner) report(rule *rules.Rule, offset int) {
	if !s.reported(rule) {
		s.findings = append(s.findings, Finding{rule, offset})
	}
}
