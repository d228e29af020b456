package toolcheck

import "cmp"

// head is what the script has checked out. The branch on which the call began has no name here.
type head struct {
	branch, previous string
	// switched says that there is a previous one, and committed that the script has made a commit on this one.
	switched, committed bool
}

func (g gitCall) realRoot() string { return g.checkoutOf(native(g.dir)).real }

func (g gitCall) head() head {
	if len(g.saved.heads) == 0 {
		return head{}
	}
	return g.saved.heads[g.realRoot()]
}

func (g gitCall) moveHead(move func(*head)) {
	h := g.head()
	move(&h)
	g.saved.heads[g.realRoot()], g.saved.heads[""] = h, h // the latest stands for any folder that is not known
}

// place tells the current branch from those of the call's other steps.
func (g gitCall) place() string { return g.realRoot() + " " + g.head().branch }

// spelt resolves the short names of the previous branch. "@" is the commit on which the call began.
func (g gitCall) spelt(revision string) string {
	switch h := g.head(); {
	case revision != "-" && revision != "@{-1}":
		return revision
	case h.switched:
		return cmp.Or(h.previous, "@")
	}
	return "@{-1}"
}

func (g gitCall) switchTo(branch string) {
	g.moveHead(func(h *head) { *h = head{branch: branch, previous: h.branch, switched: true} })
	g.shiftFiles(shift{from: inCommit}, nil) // the branch that is left has it
}
