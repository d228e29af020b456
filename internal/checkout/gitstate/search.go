package gitstate

import (
	"slices"
	"strings"
)

// FilesWith returns the tracked files, below the root, in which a line has this text: as they are, or else as they
// were last committed.
func (r *Repository) FilesWith(text string) []string {
	for _, revision := range [][]string{nil, {"HEAD"}} {
		search := []string{"grep", "-I", "-l", "-z", "--fixed-strings", "--no-color", "--no-textconv", "--no-recurse-submodules", "-e", text}
		if found, err := r.git(r.Root, "", slices.Concat(search, revision, []string{"--"})...); err == nil {
			names := strings.FieldsFunc(found, isNul)
			for i := 0; revision != nil && i < len(names); i++ {
				names[i] = strings.TrimPrefix(names[i], "HEAD:")
			}
			return names
		}
	}
	return nil
}
