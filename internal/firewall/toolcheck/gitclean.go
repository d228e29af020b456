package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// What goes with git clean.

func (g gitCall) clean() {
	if !g.Has("-f --force") || g.Has("-n -i --interactive") {
		return
	}
	stake := loss.Stake{Path: native(g.dir), Git: true, States: gitstate.Untracked, Flat: !g.Has("-d") && len(g.Operands) == 0}
	stake.Nested = len(g.Named("-f --force")) > 1
	if g.Has("-X") {
		stake.States = gitstate.Ignored
	} else if g.Has("-x") || g.ignoresNothing() {
		stake.States |= gitstate.Ignored
	}
	if excluded := g.Values("-e --exclude"); len(excluded) > 0 {
		stake.Hits = func(file string) bool { return !isExcluded(file, excluded) }
	}
	pathspecs := g.Operands
	if len(pathspecs) == 0 {
		pathspecs = shell.Values(".")
	}
	g.riskPathspecs(stake, pathspecs)
	g.removesCopies(g.saved.unadded, stake, g.narrowed(shift{}, pathspecs))
}

// ignoresNothing reports whether the script has taken away the checkout's .gitignore, and not brought it back.
func (g gitCall) ignoresNothing() bool {
	steps := g.result.Trace.Steps
	if !g.looks() || !g.shell.Spend(len(steps)*wordCost) {
		return false
	}
	for _, step := range slices.Backward(steps) {
		removes := step.Name == "rm" || step.Name == "git" && step.Mentions("rm") && !shell.Parse(step.Args, "").Has("--cached -n")
		switch {
		case step.Dir != g.dir:
		case removes && step.Mentions(".gitignore ."), step.Name == "git" && step.Mentions("switch") && step.Mentions("--orphan"):
			return !g.shell.Wrote(g.dir+"/.gitignore") && exists(g.dir+"/.git")
		case step.Name == "git" && step.Mentions("checkout switch restore reset stash"):
			return false
		}
	}
	return false
}

// removesCopies judges the end of what the script has copied or moved to a new place in the checkout, which the disk does not show yet.
func (g gitCall) removesCopies(originals map[string]string, stake loss.Stake, reach shift) {
	if len(originals) == 0 || stake.States&gitstate.Untracked == 0 || g.wroteIgnores(g.dir) {
		return
	}
	repository := g.repository()
	if repository == nil {
		return
	}
	for to, from := range originals {
		file := native(to)
		if exists(to) || strings.Contains(to, paths.Gap) || strings.Contains(to, "/.git/") || !g.reaches(reach, path.Dir(file), file) ||
			reach.omits != nil && reach.omits(file) || stake.Hits != nil && !stake.Hits(file) {
			continue
		}
		isFolder := paths.IsDirectory(from)
		if isFolder {
			file += "/"
		}
		if (!stake.Flat || !isFolder && paths.IsDirectory(path.Dir(to))) && (stake.States&gitstate.Ignored != 0 || !repository.Ignores(file)) {
			g.riskMoved(to)
		}
	}
}
