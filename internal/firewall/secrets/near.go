package secrets

import (
	"slices"
	"strings"
)

// Prose, tables and calls have no fixed form. There a word counts that is plainly generated, has no name of its own, and
// comes soon after a word for a secret.

const (
	nearReach = 100 // bytes
	nearWords = 7
	// shortestNear is the length from which a generated word can be told from a name.
	shortestNear = 16
)

func isGeneratedPart(c byte) bool { return isWord(c) || c == '-' || c == '+' || c == '/' || c == '.' }

// findNear looks after the name that ends at nameEnd, and starts no earlier than from.
func findNear(text string, from, nameEnd int) Match {
	if nameEnd == len(text) || strings.IndexByte(" \t:=\"'\\<*", text[nameEnd]) < 0 {
		return Match{}
	}
	if rest, isField := strings.CutPrefix(text[nameEnd:], `":`); isField && !strings.HasPrefix(rest, " {") {
		return Match{} // it was judged as an assignment
	}
	start, end := longWordAfter(text, nameEnd)
	// Checksums are everywhere, so a hexadecimal value must be announced as a default, a string or a bearer token.
	if end == 0 || !isPlainlyGenerated(text[start:end]) && (!isLongHex(text[start:end]) || !announces(text[nameEnd:start])) {
		return Match{}
	}
	nameStart := from + skipBack(text[from:nameEnd], isName)
	if nameStart > from && text[nameStart-1] == ' ' { // as in "API key"
		nameStart = from + skipBack(text[from:nameStart-1], isAlnum)
	} else if nameStart > 0 && strings.IndexByte("/@%:", text[nameStart-1]) >= 0 && !strings.HasPrefix(strings.TrimLeft(text[nameEnd:start], " "), "|") {
		return Match{}
	}
	holds, between := contentOf(text[nameStart:nameEnd]), strings.ReplaceAll(text[nameEnd:start], `\n`, "\n")
	standsAlone := isQuote(text[start-1]) && endsValue(text[end:], true) || endsValue(text[end:], false) || strings.HasSuffix(between, " is ") ||
		strings.HasPrefix(text[end:], " --") || strings.HasPrefix(text[end:], "]")
	if holds == nothingSecret || text[start-1] == '\\' || !standsAlone || !leadsToValue(between, holds) || !looksLive(text[start:end], holds, false) {
		return Match{}
	}
	return Match{kindGeneric, start, end}
}

// longWordAfter returns the first long word within reach that has a digit.
func longWordAfter(text string, at int) (start, end int) {
	for limit := min(len(text)-shortestNear+1, at+nearReach); at < limit; at = end + 1 {
		// A word that long would cover this byte, so most of the text need not be read.
		if end = at + shortestNear - 1; !isGeneratedPart(text[end]) {
			continue
		}
		start, end = at+skipBack(text[at:end], isGeneratedPart), skip(text[:min(len(text), at+longestLogin)], end, isGeneratedPart)
		if afterEscape(text[:start+1]) {
			start++
		}
		if end-start >= shortestNear && strings.ContainsAny(text[start:end], "0123456789") {
			return start, skip(text, start+len(strings.TrimRight(text[start:end], ".")), func(c byte) bool { return c == '=' })
		}
	}
	return 0, 0
}

// isPlainlyGenerated is stricter than looksRandom. It leaves out paths, ids and names with a number in them.
func isPlainlyGenerated(word string) bool {
	m, n := mixOf(word), censusOf(word)
	return m.lower && m.upper && (10*n.alnums <= 32*n.pieces || n.hasEvenCase()) && n.alnums >= len(word)*4/5 && word[0] != '/' && word[0] != '-' && !strings.Contains(word, ".") &&
		!strings.HasPrefix(word, "0x") && !isID(word)
}

// leadsToValue judges what stands between a name and a word: few words, none of which says that the word is something
// else, and a line break only where more is announced. Many things are called a token, so only links may follow that name.
func leadsToValue(between string, holds content) bool {
	v, words := vocabulary(), splitName(between)
	if len(words) > nearWords || strings.ContainsAny(between, ";}") || strings.Contains(between, "//") || slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains(v.Properties, word) || slices.Contains(v.Harmless, word) || slices.Contains(v.Everyday, word) || holds == generatedKey && !slices.Contains(v.Links, word)
	}) {
		return false
	}
	linked := len(words) > 0 && slices.Contains(v.Links, words[len(words)-1])
	if first, rest, breaks := strings.Cut(between, "\n"); breaks {
		return linked && len(splitName(rest)) <= 2 || strings.HasSuffix(strings.TrimSpace(first), ":") && strings.TrimSpace(rest) == ""
	}
	lead := strings.TrimRight(between, " \t\"'`\\")
	return linked || len(words) == 0 || !strings.HasSuffix(lead, "=") && !strings.HasSuffix(lead, ":") && !strings.HasSuffix(lead, ",")
}

func isLongHex(word string) bool {
	return len(word) >= 32 && strings.Trim(word, "0123456789abcdef") == ""
}

func announces(between string) bool {
	rest := strings.TrimRight(between, " \t\"'\\")
	return slices.ContainsFunc([]string{"||", "??", " or", "Bearer", "String =", "str =", "string ="}, func(link string) bool { return strings.HasSuffix(rest, link) })
}

// isID recognises the ids that services give to their objects, such as cus_ or req_ and a generated part, and checksums.
func isID(value string) bool {
	prefix := skip(value, 0, isLower)
	return prefix > 1 && prefix < len(value) && value[prefix] == '_' && !slices.Contains(vocabulary().SecretPrefixes, value[:prefix]) || strings.HasPrefix(value, "sha")
}
