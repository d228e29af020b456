package secrets

import (
	"context"
	"slices"
	"strings"
)

// shortestKept is the length under which a value would be found in any text.
const shortestKept = 4

// Kept has the values in a file of secrets, each with the name that it is kept under. They can then be found in whatever
// a filter has made of the file.
type Kept map[string]string

// AddLines adds the secrets of a file with a setting on each line.
func (k Kept) AddLines(file string) {
	for line := range strings.Lines(file) {
		if s, ok := parseSetting(strings.Replace(line, " = ", "=", 1)); ok {
			k.Add(s.name, s.value)
		}
	}
}

// AddLive adds those secrets of a file that Find would mask there, and that no other text has by chance.
func (k Kept) AddLive(ctx context.Context, file string) {
	for _, match := range Find(ctx, file) {
		if value := file[match.Start:match.End]; isOdd(value) {
			k[value] = ""
		}
	}
}

// Add adds the secret parts of one setting, unless it is an id or the like. Its name may be a path with dots.
func (k Kept) Add(name, value string) {
	if words := splitName(name); len(words) > 0 && slices.Contains(vocabulary().Properties, words[len(words)-1]) && !strings.Contains(value, "://") {
		return
	}
	for _, part := range (setting{name: name, value: value}).secretParts() {
		for line := range strings.Lines(value[part[0]:part[1]]) {
			if line = strings.TrimSpace(line); len(line) >= shortestKept && !strings.HasPrefix(line, "-----") {
				k[line] = name[strings.LastIndexByte(name, '.')+1:]
			}
		}
	}
}

// FindWith adds the places of the values in a text to its other matches. A password such as "postgres" is also a word,
// so it counts only beside its name or as a line of its own.
func (k Kept) FindWith(ctx context.Context, text string, matches []Match) []Match {
	for value, name := range k {
		anywhere := isOdd(value)
		for at := 0; ctx.Err() == nil; {
			gap := strings.Index(text[at:], value)
			if gap < 0 {
				break
			}
			start := at + gap
			if at = start + len(value); anywhere || isValueOf(name, text[:start], text[at:]) {
				matches = append(matches, Match{kindSetting, start, at})
			}
		}
	}
	return merge(matches)
}

// isValueOf reports whether what stands between two texts follows a name on its line, or is alone there.
func isValueOf(name, before, after string) bool {
	before, after = before[max(0, len(before)-longestSetting):], after[:min(len(after), longestName)]
	before = before[strings.LastIndexByte(before, '\n')+1:]
	after, _, _ = strings.Cut(after, "\n")
	const padding = " \t\r\"',"
	return strings.Contains(before, name) || strings.Trim(before, padding) == "" && strings.Trim(after, padding) == ""
}
