package toolcheck

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// gaps picks the files that a copy passes over, and those at which it would fail. Either may be nil.
type gaps struct{ omits, failsFor func(file string) bool }

// gapsOf works out what cp or mv leaves behind of one source.
func (j *judge) gapsOf(program string, options shell.Options, from, to string) (left gaps) {
	if !j.looks() || program != "cp" && program != "mv" {
		return left
	}
	from, to = native(from), native(to)
	depth, filters := strings.Count(from, "/")+1, options.Named("--include --exclude")
	// split returns the source that a file is or lies in, where that lands, and the rest of the file's path.
	split := func(file string) (source, landing, rest string) {
		parts := strings.Split(file, "/")
		source = strings.Join(parts[:min(depth, len(parts))], "/")
		if landing = to; path.Base(from) == path.Base(to) {
			landing = path.Dir(to) + "/" + path.Base(source)
		}
		return source, landing, file[len(source):]
	}
	dotted := j.shell.HasOption(shell.DotGlob) || j.shell.Selection(from) != nil
	left.omits = func(file string) bool {
		source, landing, rest := split(file)
		sent := rest
		if path.Base(source) == path.Base(landing) || rest == "" {
			sent = "/" + path.Base(source) + rest
		}
		return !dotted && skipsDotted(from, source) || isFilteredOut(sent, filters) ||
			options.Has("-n --no-clobber --ignore-existing") && paths.IsFile(landing+rest) && !sameContent(file, landing+rest)
	}
	steps := j.result.Trace.Steps
	left.failsFor = func(file string) bool {
		_, landing, rest := split(file)
		if rest == "" || program == "cp" {
			return rest != "" && !options.Has("-r -R -a --recursive --archive")
		}
		there, _ := os.ReadDir(landing) // no folder is moved onto one that has files
		return len(there) > 0 && !slices.ContainsFunc(steps[:max(len(steps)-1, 0)], func(step Step) bool { return words.List("rm mv").Has(step.Name) })
	}
	return left
}

// isFilteredOut follows rsync, where the first filter that matches decides for a file and for each of its folders.
func isFilteredOut(file string, filters []shell.Flag) bool {
	for name := file; len(filters) > 0 && name != "/"; name = path.Dir(name) {
		at := slices.IndexFunc(filters, func(filter shell.Flag) bool {
			glob := filter.Value.Text
			return (name != file || !strings.HasSuffix(glob, "/")) && words.Glob("*/"+strings.Trim(glob, "/"), name)
		})
		if at >= 0 && filters[at].Name == "--exclude" {
			return true
		}
	}
	return false
}
