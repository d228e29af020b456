package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent/places"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// deed is something that a session has done. Where the disk cannot be seen, as in a replay or over ssh, its deeds
// stand in for a look in the few cases that they nearly always decide.
type deed string

const (
	edited   deed = "edited "   // a file
	replaced deed = "replaced " // all that a file held
	pushed   deed = "pushed "   // a branch, or merged it, or made it as a second name
	read     deed = "read "     // a file outside the workspace
	created  deed = "created "  // a folder or a worktree
	merged   deed = "merged "   // a pull request
	applied  deed = "applied "  // a stash
)

func (j *judge) did(what deed, name string) {
	if !j.looks() && (j.shell.Host == shell.Local || j.shell.Host == shell.Remote && what == replaced) {
		j.note(j.shell.Machine(), what, name)
	}
}

func (j *judge) note(machine string, what deed, name string) {
	if text := machine + string(what) + name; len(j.result.Deeds) < maxTraced && !strings.Contains(text, paths.Gap) {
		j.result.Deeds = append(j.result.Deeds, text)
	}
}

func (j *judge) hasDone(what deed, name string) bool {
	text := j.shell.Machine() + string(what) + name
	return !j.looks() && j.shell.Spend(lookupCost) && (slices.Contains(j.result.Deeds, text) || j.history.HasDone(text))
}

// noteUploads notes the files that a copy has replaced on another machine.
func (j *judge) noteUploads(sources []shell.Value, target string) {
	host, place, _ := strings.Cut(target, ":")
	for _, source := range sources {
		name := place
		if place == "" || strings.HasSuffix(place, "/") || len(sources) > 1 {
			name = path.Join(place, path.Base(source.Text))
		}
		if namesOnePath(name) {
			j.note(j.shell.Machine()+" "+host, replaced, paths.Abs(j.places.Home, j.places.Home, name))
		}
	}
}

// seemsOwn reports whether a past call is about what lay in a folder that the session had created.
func (j *judge) seemsOwn(name string) bool {
	for ; j.past && name != path.Dir(name); name = path.Dir(name) {
		if j.hasDone(created, name) {
			return j.places.Zone(name) != paths.Vital
		}
	}
	return false
}

// undoesOwnDeeds reports whether a git command drops only what the session has written, or has put somewhere else.
func (g gitCall) undoesOwnDeeds(subcommand string) bool {
	all := func(what deed, names []string) bool {
		return len(names) > 0 && !slices.ContainsFunc(names, func(name string) bool { return !g.hasDone(what, name) })
	}
	switch {
	case g.fallback == discardFile && g.pathspecs != nil:
		return all(edited, g.files(g.pathspecs))
	case g.fallback == discardFile:
		return all(edited, g.files(g.Operands))
	case g.fallback == dropSaved && subcommand == "stash":
		return g.hasDone(applied, "") && (len(g.Operands) == 1 || g.Operand(1) == "stash@{0}")
	case g.fallback == dropSaved && subcommand == "branch":
		return all(pushed, strings.Fields(shell.Join(g.Operands, " ").Text)) || g.past && len(g.Operands) == 1 && (g.hasDone(merged, "") || strings.HasPrefix(g.Operand(0), "worktree-"))
	case g.fallback == dropSaved && subcommand == "worktree":
		dir := g.abs(g.Operand(1))
		return g.seemsOwn(dir) || g.past && places.IsAgentFolder(path.Dir(path.Dir(dir)))
	}
	return false
}

// noteDeeds follows the subcommands that make a folder, or after which a branch or a stash is not the only copy.
func (g gitCall) noteDeeds(subcommand string) {
	switch {
	case subcommand == "stash" && (g.Operand(0) == "pop" || g.Operand(0) == "apply"):
		g.did(applied, "")
	case subcommand == "worktree" && g.Operand(0) == "add":
		g.did(created, g.abs(g.Operand(1)))
	case subcommand == "clone":
		g.did(created, g.cloned())
	case subcommand == "branch" && len(g.Flags) == 0:
		g.did(pushed, g.Operand(0))
	case subcommand == "merge", subcommand == "push" && !g.Has("-d --delete -n"):
		for _, ref := range g.Operands {
			branch, _, _ := strings.Cut(ref.Text, ":")
			g.did(pushed, branch)
		}
	}
}
