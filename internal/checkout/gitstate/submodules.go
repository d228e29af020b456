package gitstate

import (
	"os"
	"path/filepath"
	"strings"
)

// Submodules returns the folders of those that are checked out, with their own after each. Status leaves them out.
func (r *Repository) Submodules() (roots []string) {
	if _, err := os.Stat(r.Root + "/.gitmodules"); err != nil {
		return nil
	}
	settings, _ := r.git(r.Root, "", "config", "-z", "--file", ".gitmodules", "--get-regexp", `^submodule\..*\.path$`)
	for setting := range strings.FieldsFuncSeq(settings, isNul) {
		_, name, _ := strings.Cut(setting, "\n")
		root := filepath.Join(r.Root, name)
		if _, err := os.Lstat(root + "/.git"); err == nil && filepath.IsLocal(name) && filepath.Clean(name) != "." {
			inner := Open(r.ctx, root)
			roots = append(append(roots, inner.Root), inner.Submodules()...)
		}
	}
	return roots
}
