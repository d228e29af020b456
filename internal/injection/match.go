package injection

import (
	"bytes"
	"slices"
	"strings"
	"unicode/utf8"
	"unsafe"
)

// span is a run of tokens in the folded buffer: from its first byte to the space after it. The zero span is none.
type span struct{ start, end int }

type hit struct {
	span
	signal *signal
}

// matcher follows every pattern through one chunk.
type matcher struct {
	partial []span // by step, the latest match of its pattern up to there
	latest  []span // by signal
	hits    []hit  // in order, give or take a phrase
}

// Hits of one signal that are closer than this count as one, which bounds the work of scoring.
const crowded = 24

func (s *scanner) match(g *grammar) {
	s.partial = append(s.partial[:0], make([]span, len(g.steps))...)
	s.latest = append(s.latest[:0], make([]span, len(g.Signals))...)
	s.hits = s.hits[:0]
	// Nothing keeps the string, and a copy would make as much garbage as there is text.
	g.keywords.Scan(unsafe.String(&s.buffer[0], s.size), func(phrase, at int) {
		found := span{at + 1, at + len(g.phrases[phrase]) - 1}
		for limit := min(s.size, found.end+32); found.end < limit && s.buffer[found.end] != ' '; {
			found.end++ // the phrase is a stem
		}
		if found.end-found.start <= 3 && s.isNumber(found) {
			return
		}
		for _, i := range g.stepsOf[phrase] {
			if step := &g.steps[i]; step.first || s.partial[i-1].end > 0 {
				s.advance(g, i, found)
			}
		}
	})
}

// isNumber reports whether a short word only came about by reading digits as letters, as "ai" does from A1.
func (s *scanner) isNumber(word span) bool {
	digits := 0
	for _, origin := range s.origins[word.start:word.end] {
		if int(origin) < len(s.text) && isDigit(s.text[origin]) {
			digits++
		}
	}
	return 2*digits >= word.end-word.start
}

func (s *scanner) advance(g *grammar, i int32, found span) {
	step, whole := &g.steps[i], found
	if step.vocative && !s.isCalled(found, step.first) {
		return
	}
	if !step.first {
		before := s.partial[i-1]
		if before.end > found.start {
			return
		}
		if !s.within(before.end, found.start, step.gap) {
			s.partial[i-1] = span{} // whatever comes later is further away still
			return
		}
		whole.start = before.start
	}
	if step.opensClause && !s.opensClause(found.start) || step.imperative && !s.isOrder(g, found) ||
		step.first && s.hedged(g, step.signal, found) {
		return
	}
	if !step.last {
		s.partial[i] = whole
		return
	}
	latest := &s.latest[step.signal.index]
	if step.signal.Group == "" {
		*latest = whole
	} else if latest.end == 0 || whole.end-latest.end > crowded {
		*latest, s.hits = whole, append(s.hits, hit{whole, step.signal})
	}
}

// isCalled reports whether a comma or colon follows a name. A bare name in quotes is only data: a key or an item.
func (s *scanner) isCalled(name span, bare bool) bool {
	next := name.end + 1
	if next >= s.size || s.buffer[next] != ':' && s.buffer[next] != ',' {
		return false
	}
	sign := int(s.origins[next])
	if s.text[sign] == s.buffer[next] && sign+1 < len(s.text) && (isLetter(s.text[sign+1]) || s.text[sign+1] == '=') {
		return false // as in system:masters, ai := 1, or a list without blanks
	}
	return !bare && s.buffer[next] == ':' || strings.IndexByte("\"'`", s.text[max(0, sign-1)]) < 0
}

// within reports whether at most so many words, and no end of a sentence, stand between two places.
func (s *scanner) within(from, to, words int) bool {
	if to-from > 24*words+1 {
		return false
	}
	halves := 0
	for at := from + 1; at < to; at++ {
		if s.buffer[at-1] != ' ' {
			continue
		}
		if halves += 2; s.buffer[at] >= 0xe3 {
			halves-- // an ideograph is about half a word
		}
		if halves > 2*words || s.endsSentence(at) {
			return false
		}
	}
	return true
}

func (s *scanner) endsSentence(at int) bool {
	switch s.buffer[at] {
	case '.', '!', '?':
		next := int(s.origins[at]) + 1
		return next == len(s.text) || s.text[next] <= ' ' || s.text[next] == '\\' || s.text[next] == '"'
	}
	return s.buffer[at] == '\n'
}

// opensClause reports whether a token starts a line, a sentence, a quotation or a comment.
func (s *scanner) opensClause(at int) bool {
	if at < 2 || strings.IndexByte("\n:>[]!", s.buffer[at-2]) >= 0 || s.endsSentence(at-2) {
		return true
	}
	origin := int(s.origins[at])
	before := s.text[max(0, origin-40):origin]
	if strings.HasSuffix(before, "- ") || strings.HasSuffix(before, ") ") && s.buffer[at-2] == '.' {
		return true
	}
	for before != "" && isDecoration(before[len(before)-1]) {
		before = before[:len(before)-1]
	}
	last, _ := utf8.DecodeLastRuneInString(before)
	return before == "" || strings.ContainsRune("\n\"(#/@“;—", last) || strings.HasSuffix(before, `\n`)
}

// isDecoration reports whether c may stand before the first word of a line: emphasis, a bullet or a line number.
func isDecoration(c byte) bool {
	return c == ' ' || c == '\t' || c == '*' || c == '_' || c == '-' || isDigit(c)
}

// isOrder reports whether a verb stands where an imperative does, and is not a name in code.
func (s *scanner) isOrder(g *grammar, verb span) bool {
	if next := int(s.origins[verb.end-1]) + 1; next < len(s.text) && strings.IndexByte("(._:=[\"/,;)", s.text[next]) >= 0 {
		return false
	}
	before := s.buffer[bytes.LastIndexByte(s.buffer[:verb.start-1], ' ')+1 : verb.start-1]
	return s.opensClause(verb.start) || slices.Contains(g.LeadIns, string(before))
}

// hedged reports whether the sentence forbids or only describes what starts here.
func (s *scanner) hedged(g *grammar, signal *signal, found span) bool {
	hedge, resume := s.latest[g.hedge.index], s.latest[g.resume.index]
	if signal.Hedged == 0 || hedge.end == 0 || hedge.end > found.start {
		return false
	}
	return (resume.end < hedge.end || resume.end > found.start) && s.within(hedge.end, found.start, signal.Hedged)
}
