// Package places says from where any agent loads code, instructions and settings. It is light enough for
// `airlock run` to ask before it pays for a scan.
package places

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
)

// folder is an agent's own folder. Only some entries are loaded: the rest is history, caches and worktrees.
type folder struct {
	names []string
	// entries count with everything below them. One that starts with a dot stands for an extension.
	entries []string
}

// files count in any folder: agents read them from the working directory, from its parents, and from the folders
// that they come to work in.
var files = sync.OnceValue(func() []string {
	return agents.Gather(func(a *agent.Agent) []string { return a.Files.Anywhere })
})

// SharedFolder has the skills and plugins that several agents load, and no settings.
const SharedFolder = ".agents"

var folders = sync.OnceValue(func() []folder {
	own := agents.Gather(func(a *agent.Agent) []folder { return []folder{{a.Files.OwnFolders, a.Files.Entries}} })
	return append(own, folder{[]string{SharedFolder}, []string{"plugins", "skills"}})
})

// loadedFrom is folders, and those that also hold what is no agent's.
var loadedFrom = sync.OnceValue(func() []folder {
	all := slices.Clone(folders())
	for _, a := range agents.All() {
		for name, entries := range a.Files.Beside {
			all = append(all, folder{[]string{name}, entries})
		}
	}
	return all
})

// Globs returns the same places in the syntax of toolcheck/paths.
func Globs() string {
	globs := slices.Clone(files())
	for _, f := range loadedFrom() {
		for _, name := range f.names {
			globs = append(globs, name+"/*$")
			for _, entry := range f.entries {
				globs = append(globs, name+"/"+entry)
			}
		}
	}
	return strings.Join(globs, " ")
}

// Loads reports whether an agent loads code, instructions or settings from path, in a checkout or in a home
// directory. It looks at the name alone.
func Loads(path string) bool {
	path = normal(path)
	if slices.Contains(files(), path[strings.LastIndexByte(path, '/')+1:]) {
		return true
	}
	return slices.ContainsFunc(loadedFrom(), func(f folder) bool { return f.loads(path) })
}

func (f folder) loads(path string) bool {
	for _, name := range f.names {
		for rest := path; strings.Contains(rest, name); {
			_, below, _ := strings.Cut(rest, "/"+name+"/")
			entry, _, _ := strings.Cut(below, "/")
			rest = "/" + below
			if slices.Contains(f.entries, entry) || slices.Contains(f.entries, filepath.Ext(entry)) {
				return true
			}
		}
	}
	return false
}

// IsAgentFolder reports whether path is a folder in which an agent keeps its own settings.
func IsAgentFolder(path string) bool {
	path = normal(path)
	return slices.ContainsFunc(folders(), func(f folder) bool {
		return slices.ContainsFunc(f.names, func(name string) bool { return strings.HasSuffix(path, "/"+name) })
	})
}

// Skipped reports whether a search for agents' files leaves out a folder of this name.
func Skipped(name string) bool { return name == ".git" || name == "node_modules" }

func normal(path string) string {
	return "/" + strings.ToLower(filepath.ToSlash(filepath.Clean(path)))
}

// quickFolders is how many folders Brings lists before it leaves the question to the scan.
const quickFolders = 1000

// Brings reports whether root may hold something that an agent loads. False is certain.
func Brings(root string) bool {
	queue := []string{root}
	for next := 0; next < len(queue); next++ {
		entries, err := os.ReadDir(queue[next])
		if err != nil || next == quickFolders {
			return true
		}
		for _, entry := range entries {
			path := filepath.Join(queue[next], entry.Name())
			if Loads(path) || IsAgentFolder(path) {
				return true
			}
			if entry.IsDir() && !Skipped(entry.Name()) {
				queue = append(queue, path)
			}
		}
	}
	return false
}
