package gitstate

import (
	"slices"
	"strings"
)

// FilesWith returns the tracked files, below the root, in which a line has this text: as they are, or else as they
// were last committed.
func (r *Repository) FilesWith(text string) []string {
	names, err := r.grep("-e", text, "--")
	if len(names) > 0 || err != nil {
		return names
	}
	names, _ = r.grep("-e", text, "HEAD", "--") // before the first commit there is none
	for i := range names {
		names[i] = strings.TrimPrefix(names[i], "HEAD:")
	}
	return names
}

// HasWord reports whether one of the tracked files that the pathspecs match has this text, as no part of a longer word.
func (r *Repository) HasWord(text string, pathspecs []string) (bool, error) {
	names, err := r.grep(slices.Concat([]string{"--word-regexp", "-e", text, "--"}, pathspecs)...)
	return len(names) > 0, err
}

func (r *Repository) grep(args ...string) ([]string, error) {
	found, err := r.git(r.Root, "", append([]string{"grep", "-I", "-l", "-z", "--fixed-strings", "--no-color", "--no-textconv", "--no-recurse-submodules"}, args...)...)
	if foundNothing(err) {
		return nil, nil
	}
	return strings.FieldsFunc(found, isNul), err
}
