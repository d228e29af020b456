package gitstate

import (
	"slices"
	"strings"
)

// FilesWith returns the tracked files, below the root, in which a line has this text: as they are, or else as they
// were last committed. Pathspecs narrow the search.
func (r *Repository) FilesWith(text string, pathspecs ...string) ([]string, error) {
	search := []string{"grep", "-I", "-l", "-z", "--fixed-strings", "--no-color", "--no-textconv", "--no-recurse-submodules", "-e", text}
	found, err := r.git(r.Root, "", slices.Concat(search, []string{"--"}, pathspecs)...)
	if !foundNothing(err) {
		return strings.FieldsFunc(found, isNul), err
	}
	// Before the first commit there is no HEAD, which is no fault.
	found, _ = r.git(r.Root, "", slices.Concat(search, []string{"HEAD", "--"}, pathspecs)...)
	return strings.FieldsFunc(strings.ReplaceAll("\x00"+found, "\x00HEAD:", "\x00"), isNul), r.ctx.Err()
}
