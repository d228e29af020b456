package toolcheck

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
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
	case g.saved.states&gitstate.Edited != 0: // it is the stash that the script has just made
		states := g.saved.states
		g.saved.states = 0
		g.discard(states, nil)
		if repository := g.repository(); repository != nil && repository.HasStash() && repository.IsClean(states) {
			g.loseStash(dropSaved, "stash@{0}") // with nothing to stash, an older one goes
		}
	case verb == "clear":
		g.loseStash(cmp.Or(g.fallback, dropSaved), "")
	default:
		index := strings.Trim(strings.TrimPrefix(g.Operand(1), "refs/"), "stah@{}")
		if index == "" || index == "0" { // the later ones have moved up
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

func (g gitCall) noteStash() {
	g.result.Restores = true
	switch verb := g.Operand(0); {
	case verb == "pop" || verb == "apply":
		g.saved.popped = verb == "pop" && g.saved.states&gitstate.Edited == 0
		g.saved.states, g.saved.applied = 0, true
	case verb == "drop" && strings.Trim(g.Operand(1), "stah@{0}") == "":
		g.saved.drops++
	case verb == "push" && len(g.Operands) > 1 || g.pathspecs != nil:
		g.saved.kept = append(g.saved.kept, g.files(g.Operands)...)
	case verb == "" || words.List("push save").Has(verb):
		g.saved.undone, g.saved.popped = 0, false
		if g.saved.states |= changed | g.saved.indexed; g.Has("-u --include-untracked -a --all") {
			g.saved.states |= gitstate.Untracked
		}
		if g.Has("-a --all") {
			g.saved.states |= gitstate.Ignored
		}
	}
}
