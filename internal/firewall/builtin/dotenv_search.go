package builtin

import (
	"cmp"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	// maxSearchedEntries bounds the look for the files that a search would show. Past it, the user is asked.
	maxSearchedEntries = 50_000

	notTheProjects words.List = ".git node_modules"
)

// searchesSettings reports whether a search prints whole lines, and is limited by globs to files named like .env.
func searchesSettings(action event.Action) bool {
	if action.Kind != event.Search || action.Args["-o"] == true {
		return false
	}
	globs := toolcheck.IncludedFiles(action.Args)
	return len(globs) > 0 && !slices.ContainsFunc(globs, func(glob string) bool { return !NamesSettings(filepath.Base(glob)) })
}

func searchedPaths(action event.Action) []string {
	if len(action.Paths) == 0 {
		return []string{cmp.Or(action.Directory, ".")}
	}
	return action.Paths
}

// holdsUnmaskable reports whether a file named like .env, at or below root, may have a secret that masks would miss.
func (i Inspector) holdsUnmaskable(root string) (found bool) {
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return err != nil || defiesMasks(root)
	}
	entries := 0
	err := fs.WalkDir(os.DirFS(root), ".", func(name string, entry fs.DirEntry, err error) error {
		switch entries++; {
		case err != nil || i.ctx.Err() != nil || entries > maxSearchedEntries:
			found = true
		case entry.IsDir() && notTheProjects.Has(entry.Name()):
			return fs.SkipDir
		case !entry.IsDir() && NamesSettings(strings.ToLower(entry.Name())):
			file := filepath.Join(root, name)
			// The file's name leads each line of the output, where an "=" would be taken for the setting's.
			found = i.isGuarded(file) && (strings.Contains(file, "=") || defiesMasks(file))
		}
		if found {
			return fs.SkipAll
		}
		return nil
	})
	return found || err != nil
}
