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
	v := vocabulary()
	words := splitName(name)
	for len(words) > 1 && slices.Contains(v.Suffixes, words[len(words)-1]) {
		words = words[:len(words)-1]
	}
	if len(words) == 0 || slices.ContainsFunc(words, func(word string) bool { return slices.Contains(v.Harmless, word) }) {
		return nothingSecret
	}
	joined := strings.Join(words, "")
	endsIn := func(endings []string) bool {
		return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(joined, ending) })
	}
	switch last := words[len(words)-1]; {
	case endsIn(v.Passwords), last == "pass":
		return password
	case endsIn(v.Secrets):
		return secretOrItsName
	case endsIn(v.Keys), last == "key" && len(words) > 1 && name == strings.ToUpper(name):
		return generatedKey
	}
	return nothingSecret
}

// splitName returns the lower-case words of a name in snake, kebab or camel case, without its digits.
func splitName(name string) []string {
	words, lowered := make([]string, 0, 8), strings.ToLower(name)
	for at := 0; at < len(name); {
		end := skip(name, skip(name, at, isUpper), isLower)
		if end > at {
			words = append(words, lowered[at:end])
		}
		at = max(end, at+1)
	}
	return words
}
