package toolcheck

import (
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// The conflicts that the user has resolved in a merge which is not committed yet.

// abandon judges the giving up of a merge or the like. Only a rebase also drops the edits to other files.
func (g gitCall) abandon(subcommand string) {
	if !g.Has("--abort --skip") {
		return
	}
	repository := g.repository()
	if repository == nil || repository.UnderWay() != subcommand {
		return
	}
	states := gitstate.Conflicted | gitstate.Staged
	if subcommand == "rebase" {
		states |= gitstate.Edited
	}
	g.discardResolved(states, nil)
	if subcommand == "rebase" && g.Has("--abort") {
		g.moveHead(func(h *head) { h.branch = repository.Rebased() })
	}
}

func (g gitCall) discardResolved(states gitstate.State, pathspecs []shell.Value) {
	g.fallback = ""
	g.riskPathspecs(loss.Stake{Path: native(g.dir), Git: true, States: states, OnlyResolved: true}, pathspecs)
}
