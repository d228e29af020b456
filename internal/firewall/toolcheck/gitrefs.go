package toolcheck

import (
	"cmp"
	"io/fs"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// What goes with a branch or a worktree.

// inRepository weighs a rule by a question to the repository.
func (g gitCall) inRepository(id string, ask func(*gitstate.Repository) (loss.Loss, error)) {
	s := g.suspect(id, g.detail)
	s.measure = func(look *loss.Look) (loss.Loss, error) {
		if repository := look.Repository(native(g.dir)); repository != nil && !strings.Contains(g.detail, paths.Gap) {
			return ask(repository)
		}
		return loss.Loss{}, fs.ErrNotExist
	}
	g.weigh(s, g.fallback)
}

// strand judges the moving of a branch, or else of the current one, to a revision.
func (g gitCall) strand(id, branch, revision string) {
	if g.saved.commits {
		return
	}
	branch = cmp.Or(branch, g.saved.head)
	g.inRepository(id, func(repository *gitstate.Repository) (lost loss.Loss, err error) {
		tip, err := repository.Resolve(cmp.Or(branch, "HEAD"))
		if err != nil || tip == "" {
			return lost, err
		}
		// A revision that is not there yet may come with a fetch, and the remotes' branches stay anyway.
		keeper, err := repository.Resolve(strings.Replace(revision, "HEAD", cmp.Or(g.saved.head, "HEAD"), 1))
		if err != nil {
			return lost, err
		}
		moved := branch
		if moved == "" { // asking for the current one starts git
			moved = cmp.Or(repository.Branch(), "HEAD")
		}
		lost.Commits, err = repository.Stranded(tip, []string{moved}, nil, strings.Fields(keeper))
		return lost, err
	})
}

// leaveCommit judges a switch away from commits that were made while no branch was checked out.
func (g gitCall) leaveCommit(revision string) {
	if repository := g.repository(); repository != nil && g.saved.head == "" && repository.CommittedDetached() && repository.UnderWay() == "" {
		g.fallback = ""
		g.strand(dropSaved, "", revision)
	}
}

func (g gitCall) branch() {
	if g.Has("-r --remotes") {
		return // a fetch brings it back
	}
	if !g.Has("-D -d --delete") && g.Has("-f --force") && len(g.Operands) > 0 {
		g.strand(dropSaved, g.Operand(0), cmp.Or(g.Operand(1), "HEAD"))
	}
	if g.Has("-M -C") && len(g.Operands) == 2 {
		g.strand(dropSaved, g.Operand(1), g.Operand(0))
	}
	names := shell.Join(g.Operands, " ")
	if !g.Has("-D") && (!g.Has("-d --delete") || !g.Has("-f --force")) || !names.Known() && g.ranGit("--merged") {
		return
	}
	if !names.Known() {
		if branches, known := g.listedBranches(); known {
			names.Text = strings.Join(branches, " ")
			g.detail = "git branch -D " + names.Text
		}
	}
	g.dropBranches(strings.Fields(names.Text))
}

// listedBranches returns those that the script's one listing shows, apart from the current one, which git refuses to delete.
func (g gitCall) listedBranches() (branches []string, known bool) {
	if branches, _, known = g.gone(); known {
		return branches, true
	}
	lists := slices.DeleteFunc(slices.Clone(g.result.Trace.Steps), func(step Step) bool {
		return step.Name != "git" || len(step.Args) == 0 || step.Args[0].Text != "branch" || step.Mentions("-D -d --delete")
	})
	repository := g.repository()
	if repository == nil || len(lists) != 1 || !shell.Join(lists[0].Args, "").Known() || lists[0].Mentions("--show-current") || g.ranGit("checkout switch") && g.saved.head == "" ||
		slices.ContainsFunc(g.Operands, func(name shell.Value) bool { return name.Text != paths.Unknown }) {
		return nil, false
	}
	branches, err := repository.Branches(strings.Fields(shell.Join(shell.Parse(lists[0].Args[1:], "--format --sort --no-merged --contains").Operands, " ").Text))
	current := cmp.Or(g.saved.head, repository.Branch())
	return slices.DeleteFunc(branches, func(name string) bool { return name == current }), err == nil
}

func (g gitCall) updateRef() {
	switch branch, isBranch := strings.CutPrefix(g.Operand(0), "refs/heads/"); {
	case isBranch && g.Has("-d"):
		g.dropBranches([]string{branch})
	case isBranch:
		g.strand(dropSaved, branch, g.Operand(1))
	case g.fallback != "":
		g.report(g.fallback, g.detail)
	}
}

func (g gitCall) dropBranches(branches []string) {
	if g.saved.commits {
		return
	}
	gone, goneTags := slices.Concat(g.saved.goneBranches, branches), g.saved.goneTags
	head, rewound := cmp.Or(g.saved.head, "HEAD"), g.saved.rewound
	g.inRepository(dropSaved, func(repository *gitstate.Repository) (lost loss.Loss, err error) {
		if rewound != "" { // the current branch no longer has what it has now
			gone, head = append(gone, cmp.Or(g.saved.head, repository.Branch())), rewound
		}
		keepers := []string{head, "origin/HEAD", "origin/main", "origin/master", "main", "master"}
		keepers = slices.DeleteFunc(keepers, func(name string) bool { return slices.Contains(gone, name) })
		for _, branch := range branches {
			count, err := repository.Stranded("refs/heads/"+branch, gone, goneTags, keepers)
			if err != nil {
				return lost, err
			}
			lost.Commits += count
		}
		return lost, nil
	})
}

// removeWorktree leaves out ignored files, which are mostly copies of those in the main checkout.
func (g gitCall) removeWorktree() {
	names := []string{g.Operand(1)}
	if strings.HasPrefix(names[0], paths.Gap) {
		if _, worktrees, known := g.gone(); known {
			names = worktrees
		}
	}
	for _, name := range names {
		if dir := g.abs(name); g.looks() && paths.IsFile(dir+"/.git") {
			g.risk(dropSaved, g.fallback, g.detail, loss.Stake{Path: native(dir), Git: true, States: changed | gitstate.Untracked, Hits: func(file string) bool {
				here := native(g.dir) + strings.TrimPrefix(file, native(dir))
				return paths.Within(g.dir, dir) || !paths.IsFile(here) || !sameContent(file, here)
			}})
			g.leaveWorktree(dir)
		} else if g.fallback != "" {
			g.reportUnseen(g.fallback, g.detail)
		}
	}
}

// leaveWorktree judges the commits that only a worktree leads to.
func (g gitCall) leaveWorktree(dir string) {
	g.dir, g.detail = dir, "removes the worktree "+dir
	g.leaveCommit("")
}

// gone returns what a script means by the branches that it has searched for that word, and by their worktrees.
func (g gitCall) gone() (branches, worktrees []string, known bool) {
	searches := func(step Step) bool {
		return (searchers.Has(step.Name) || scripted.Has(step.Name)) && strings.Contains(step.String(), "gone") && !step.Mentions("-v")
	}
	repository := g.repository()
	if repository == nil || !slices.ContainsFunc(g.result.Trace.Steps, searches) {
		return nil, nil, false
	}
	branches, worktrees, err := repository.Gone()
	return branches, worktrees, err == nil
}
