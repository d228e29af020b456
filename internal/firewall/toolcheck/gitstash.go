package toolcheck

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// What goes with a stash, and what one keeps.

func (g gitCall) dropStash() {
	verb := g.Operand(0)
	if g.looks() && words.List("drop clear pop").Has(verb) {
		g.look().DropsStash = true
	}
	switch {
	case verb != "drop" && verb != "clear", verb == "drop" && g.saved.applied:
	case verb == "clear":
		if !g.saved.applied {
			g.discard(inStash, nil)
		}
		g.loseStash(cmp.Or(g.fallback, dropSaved), "")
	case g.saved.stashes > 0 && namesNewestStash(g.Operand(1)): // the script has just made it
		g.discard(inStash, nil)
		if repository := g.repository(); repository != nil && repository.HasStash() && repository.IsClean(g.saved.stashed.from, g.saved.stashed.paths) {
			g.loseStash(dropSaved, "stash@{0}") // with nothing to stash, an older one goes
		}
	default:
		index := stashIndex(g.Operand(1))
		if index == "0" { // the later ones have moved up
			index = strconv.Itoa(g.saved.drops)
		}
		g.loseStash(cmp.Or(g.fallback, dropSaved), "stash@{"+index+"}")
	}
}

// loseStash judges the end of one stash, or without a name of all.
func (g gitCall) loseStash(id, name string) {
	g.inRepository(id, func(repository *gitstate.Repository) (lost loss.Loss, err error) {
		lost.Stashed, err = repository.Unapplied(name)
		return lost, err
	})
}

func stashIndex(name string) string {
	return cmp.Or(strings.Trim(strings.TrimPrefix(name, "refs/"), "stah@{}"), "0")
}

func namesNewestStash(name string) bool { return stashIndex(name) == "0" }

func (g gitCall) noteStash() {
	g.result.Restores = true
	saved, options := &g.saved, shell.Parse(g.args, "-m --message")
	switch verb := options.Operand(0); {
	case verb == "apply":
		saved.applied = true
	case verb == "pop", verb == "drop" && namesNewestStash(g.Operand(1)) && saved.stashes > 0:
		saved.popped, saved.stashes = saved.stashes == 0, max(saved.stashes-1, 0)
		saved.applied = saved.applied || verb == "pop"
		g.shiftFiles(shift{from: inStash, to: changed, undoes: true}, nil)
	case verb == "drop" && namesNewestStash(g.Operand(1)):
		saved.drops++
	case verb == "push":
		g.noteStashing(options, options.After(1))
	case verb == "" || verb == "save" || g.pathspecs != nil:
		g.noteStashing(options, g.pathspecs)
	}
}

func (g gitCall) noteStashing(options shell.Options, pathspecs []shell.Value) {
	taken := changed
	switch {
	case options.Has("-S --staged"):
		taken = gitstate.Staged
	case options.Has("-a --all"):
		taken |= gitstate.Untracked | gitstate.Ignored
	case options.Has("-u --include-untracked"):
		taken |= gitstate.Untracked
	}
	if clear(g.saved.added); taken&gitstate.Untracked != 0 {
		clear(g.saved.unadded)
	}
	stash := g.narrowed(shift{from: taken, to: inStash}, pathspecs)
	if !g.ranGit("add reset --abort") {
		stash.failsFor = g.failsIf((*gitstate.Repository).HasConflicts)
	}
	g.shift(stash)
	g.saved.stashes, g.saved.stashed, g.saved.applied = g.saved.stashes+1, stash, false
	if len(pathspecs) == 0 {
		g.saved.undone, g.saved.popped = 0, false
	}
}
