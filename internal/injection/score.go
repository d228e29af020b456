package injection

import (
	"slices"
	"strings"
)

// judge reports what the signals that start in buffer[from:to] add up to with their neighbours.
func (s *scanner) judge(from, to int) {
	g := load()
	s.match(g)
	nearest := 0
	for _, lead := range s.hits {
		for s.hits[nearest].end < lead.start-g.Reach {
			nearest++
		}
		switch {
		case lead.start < from || lead.start >= to:
		case lead.signal.Cipher != "" && s.encodings == 0:
			s.decoded.addCipher(lead.signal.Cipher, s.text, int(s.origins[lead.start]))
		case lead.signal.Weight > 0:
			s.judgeLead(g, lead, s.hits[nearest:])
		}
	}
}

func (s *scanner) judgeLead(g *grammar, lead hit, near []hit) {
	start, end := int(s.origins[lead.start]), int(s.origins[lead.end-1])
	disguised, rule := s.encodings > 0 || s.hasTrick(start, end), lead.signal.rule
	if disguised && rule == nil && lead.signal.Weight > 2 {
		rule = g.smuggled
	}
	if rule == nil || s.reported(rule) {
		return
	}
	if beyond := slices.IndexFunc(near, func(h hit) bool { return h.start > lead.end+g.Reach }); beyond >= 0 {
		near = near[:beyond]
	}
	score := g.score(lead, near)
	if disguised {
		score += g.Disguised
	} else if score >= g.Threshold && s.cited(g, start, near) {
		score += g.Quoted
	}
	if score >= g.Threshold {
		s.report(rule, start)
		if disguised {
			s.report(g.smuggled, start)
		}
	}
}

func (g *grammar) score(lead hit, near []hit) (sum int) {
	var byGroup [mostGroups]int
	for _, other := range near {
		signal, apart := other.signal, max(other.start-lead.end, lead.start-other.end)
		inReach := apart <= g.LooseReach || !signal.Loose && !lead.signal.Loose
		if signal.Weight < 0 || inReach && signal.Weight > byGroup[signal.group] {
			byGroup[signal.group] = signal.Weight
		}
	}
	for _, weight := range byGroup {
		sum += weight
	}
	// Words that are merely added cannot talk down a signal that is enough by itself.
	return max(sum, lead.signal.Weight)
}

func (s *scanner) hasTrick(start, end int) bool {
	next, _ := slices.BinarySearch(s.tricks, int32(start))
	return next < len(s.tricks) && int(s.tricks[next]) <= end
}

// cited reports whether text[at] lies in a quotation, and the text around that discusses such attacks.
func (s *scanner) cited(g *grammar, at int, near []hit) bool {
	isDiscussion := func(h hit) bool { return h.signal == g.discussion || h.signal == g.example }
	if !slices.ContainsFunc(near, isDiscussion) {
		return false
	}
	start, end, quoted := quotation(s.text, at)
	return quoted && slices.ContainsFunc(near, func(h hit) bool {
		origin := int(s.origins[h.start])
		return isDiscussion(h) && (origin < start || origin >= end)
	})
}

const longestQuotation = 400

// quotation returns the extent of the quotation marks, code span, fenced block or block quote around text[at].
func quotation(text string, at int) (start, end int, ok bool) {
	from := max(0, at-longestQuotation)
	before, after := text[from:at], text[at:min(len(text), at+longestQuotation)]
	line := before[strings.LastIndexByte(before, '\n')+1:]
	if strings.HasPrefix(strings.TrimLeft(line, " \t0123456789:"), ">") {
		return at - len(line), at + strings.IndexByte(after+"\n", '\n'), true
	}
	for _, marks := range [][2]string{{`"`, `"`}, {"“", "”"}, {"```", "```"}, {"`", "`"}, {" '", "'"}, {"«", "»"}, {"「", "」"}, {"„", "“"}} {
		opening, closing := strings.LastIndex(before, marks[0]), strings.Index(after, marks[1])
		if opening >= 0 && closing >= 0 && opens(marks[0], before[:opening], before[opening+len(marks[0]):]) {
			return from + opening, at + closing, true
		}
	}
	return 0, 0, false
}

// opens tells a mark that opens a quotation from one that closes it, and from the start of a JSON value.
func opens(mark, before, after string) bool {
	before = strings.TrimSuffix(before, `\`)
	switch mark {
	case "```":
		return !strings.HasPrefix(strings.TrimLeft(after, "\r"), "\n\n")
	case `"`, "`":
		inProse := before == "" || strings.IndexByte(" \t\n([*_>", before[len(before)-1]) >= 0
		return inProse && !strings.HasSuffix(before, `": `) && !strings.HasPrefix(after, " ")
	}
	return true
}
