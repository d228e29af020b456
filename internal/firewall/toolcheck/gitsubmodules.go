package toolcheck

import (
	"slices"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// submodule judges the subcommand of that name by the work in each of the checkouts that it reaches.
func (g gitCall) submodule(args []shell.Value) {
	own, forced := shell.ParseLeading(args, ""), g.Has("-f --force")
	switch verb := own.Operand(0); {
	case verb == "foreach":
		script, dirs := shell.Join(shell.ParseLeading(own.After(1), "").Operands, " ").Text, g.submodules(nil)
		if len(dirs) == 0 { // none can be seen, or the script has yet to check them out
			dirs = []string{g.dir}
		}
		defer func(dir string) { g.shell.Dir = dir }(g.shell.Dir)
		for _, g.shell.Dir = range dirs {
			g.shell.Subshell(script)
		}
	case verb == "update" && forced:
		g.discardInSubmodules(changed, g.After(1))
	case verb == "deinit" && forced:
		g.discardInSubmodules(changed|gitstate.Untracked, g.After(1))
	}
}

func (g gitCall) discardInSubmodules(states gitstate.State, named []shell.Value) {
	for _, dir := range g.submodules(named) {
		gitCall{judge: g.judge, dir: dir, detail: g.detail}.discard(states, nil)
	}
}

// submodules returns those at or under the named paths, or else all. Without a look there are none.
func (g gitCall) submodules(named []shell.Value) (dirs []string) {
	repository := g.repository()
	if repository == nil {
		return nil
	}
	for _, root := range repository.Submodules() {
		dir := g.abs(root)
		if len(named) == 0 || slices.ContainsFunc(named, func(name shell.Value) bool { return paths.Within(dir, g.abs(name.Text)) }) {
			dirs = append(dirs, dir)
		}
	}
	return dirs
}

// recurses reports whether a command is told to act in the submodules too, by its words or by the settings.
func (g gitCall) recurses() bool {
	if g.Has("--recurse-submodules --no-recurse-submodules") {
		return g.Has("--recurse-submodules")
	}
	repository := g.repository()
	return repository != nil && len(repository.Submodules()) > 0 && repository.Setting("submodule.recurse") == "true"
}
