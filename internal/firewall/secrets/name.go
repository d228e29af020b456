package secrets

import (
	"slices"
	"strings"
)

// content is what a name says of its value.
type content int

const (
	nothingSecret content = iota
	generatedKey
	secretOrItsName // a person may have chosen it, or it names an entry in a vault
	password
)

func contentOf(name string) content {
	v, words := vocabulary(), splitName(name)
	for len(words) > 1 && slices.Contains(v.Suffixes, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(v.Harmless, word) }) {
		return nothingSecret
	}
	last, holds := len(words)-1, contentByEnding(words)
	if slices.ContainsFunc(words, func(word string) bool { return slices.Contains(v.Everyday, word) }) && holds <= generatedKey &&
		(last == 0 || words[last-1] != "api" && words[last-1] != "access") {
		return nothingSecret
	}
	if holds != nothingSecret || last == 0 || name != strings.ToUpper(name) {
		return holds
	}
	// Variables are also named like MAPS_KEY and API_KEY_MAPS.
	if words[last] == "key" || !slices.Contains(v.Properties, words[last]) && contentByEnding(words[:last]) != nothingSecret {
		return generatedKey
	}
	return nothingSecret
}

func contentByEnding(words []string) content {
	v, joined := vocabulary(), strings.Join(words, "")
	isEnding := func(ending string) bool { return strings.HasSuffix(joined, ending) }
	switch {
	case slices.ContainsFunc(v.Passwords, isEnding), words[len(words)-1] == "pass":
		return password
	case slices.ContainsFunc(v.Secrets, isEnding):
		return secretOrItsName
	case slices.ContainsFunc(v.Keys, isEnding):
		return generatedKey
	}
	return nothingSecret
}

// splitName returns the lower-case words of a name in snake, kebab or camel case, without its digits.
func splitName(name string) []string { return appendWords(make([]string, 0, 8), name) } // inlined, it allocates nothing

func appendWords(words []string, name string) []string {
	lowered := strings.ToLower(name)
	for at := 0; at < len(name); {
		end := skip(name, skip(name, at, isUpper), isLower)
		if end > at {
			words = append(words, lowered[at:end])
		}
		at = max(end, at+1)
	}
	return words
}
