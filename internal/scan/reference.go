package scan

import (
	"path/filepath"
	"strings"

	"github.com/airlock-otel/airlock/internal/scan/report"
)

// reference is a file or folder that another file makes an agent load.
type reference struct {
	target string
	line   int
	lookup lookup
	// as is how the target is used, whatever its name says; data leaves it to the name.
	as kind
	// manifest is set where a path outside the root has no honest use.
	manifest bool
}

// lookup is how a reference's target is found.
type lookup int

const (
	beside   lookup = iota // relative to the file that names it
	upwards                // relative to that file's folder or any above it, since the working directory is not known
	asEntry                // beside, with the extensions and index files that Node and Bun try
	asModule               // asEntry for a path, and in node_modules for a package
	nowhere                // only checked for leaving the root
)

// refer keeps a reference that stays inside the root, and reports one that leaves it.
func (j *judgement) refer(ref reference) {
	if ref.lookup == asModule && isPath(ref.target) {
		ref.lookup = asEntry
	}
	ref.target = strings.TrimPrefix(strings.TrimPrefix(ref.target, "file://"), "file:")
	ref.target = j.expandHome(strings.ReplaceAll(ref.target, `\`, "/"))
	destination := from(filepath.Dir(j.path), ref.target)
	switch {
	case ref.lookup == nowhere && inside(j.root, destination):
	case ref.lookup == asModule || inside(j.root, destination):
		j.references = append(j.references, ref)
	case ref.manifest:
		j.hit(report.PathEscapes, ref.line)
	default:
		j.hit(report.OutsideFile, ref.line)
		if ref.as == instructions { // the agent would paste it into the prompt
			j.read(destination, ref.line)
		}
	}
}

func (j *judgement) expandHome(path string) string {
	if below, found := strings.CutPrefix(path, "~/"); found {
		return filepath.Join(j.home, below)
	}
	return path
}

// from resolves path against dir.
func from(dir, path string) string {
	if isAbsolute(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(dir, path)
}

func inside(root, path string) bool {
	relative, err := filepath.Rel(root, path)
	return err == nil && filepath.IsLocal(relative)
}

// isAbsolute takes in the forms of every system: a package is scanned on one and installed on another.
func isAbsolute(path string) bool {
	return hasAnyPrefix(path, "/", `\`, "~/") || len(path) > 2 && (path[1:3] == `:\` || path[1:3] == ":/")
}

// isPath tells a path from a package's name or version.
func isPath(text string) bool {
	return text == "." || text == ".." || hasAnyPrefix(text, "./", "../", `.\`, `..\`, "file:") || isAbsolute(text)
}
