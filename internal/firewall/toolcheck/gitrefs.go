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

// What goes with a branch.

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
	branch = cmp.Or(branch, g.head().branch)
	g.loseKeepers(branch)
	keepers, keepsAll := g.keepersSoFar()
	if keepsAll {
		return
	}
	revision = strings.Replace(revision, "HEAD", cmp.Or(g.head().branch, "HEAD"), 1)
	g.inRepository(id, func(repository *gitstate.Repository) (lost loss.Loss, err error) {
		tip, err := repository.Resolve(cmp.Or(branch, "HEAD"))
		if err != nil || tip == "" {
			return lost, err
		}
		// A revision that is not there yet may come with a fetch, and the remotes' branches stay anyway.
		keeper, err := repository.Resolve(revision)
		if err != nil {
			return lost, err
		}
		moved := branch
		if moved == "" { // asking for the current one starts git
			moved = cmp.Or(repository.Branch(), "HEAD")
		}
		lost.Commits, err = repository.Stranded(tip, g.withKeepers(gitstate.Remainder{GoneBranches: []string{moved}, Keepers: strings.Fields(keeper)}, keepers))
		return lost, err
	})
}

// leaveCommit judges a switch away from commits that were made while no branch was checked out.
func (g gitCall) leaveCommit(revision string) {
	if repository := g.repository(); repository != nil && g.head().branch == "" && repository.CommittedDetached() && repository.UnderWay() == "" {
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
	if repository == nil || len(lists) != 1 || !shell.Join(lists[0].Args, "").Known() || lists[0].Mentions("--show-current") || g.ranGit("checkout switch") && g.head().branch == "" ||
		slices.ContainsFunc(g.Operands, func(name shell.Value) bool { return name.Text != paths.Unknown }) {
		return nil, false
	}
	branches, err := repository.Branches(strings.Fields(shell.Join(shell.Parse(lists[0].Args[1:], "--format --sort --no-merged --contains").Operands, " ").Text))
	current := cmp.Or(g.head().branch, repository.Branch())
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
	g.loseKeepers(branches...)
	keepers, keepsAll := g.keepersSoFar()
	if keepsAll {
		return
	}
	stays := gitstate.Remainder{GoneBranches: slices.Concat(g.saved.goneBranches, branches), GoneTags: g.saved.goneTags}
	switched, rewound := g.head().branch, g.saved.rewound
	g.inRepository(dropSaved, func(repository *gitstate.Repository) (lost loss.Loss, err error) {
		if rewound != "" { // the current branch no longer has what it has now
			stays.GoneBranches = append(stays.GoneBranches, cmp.Or(switched, repository.Branch()))
		}
		stays.Keepers = slices.DeleteFunc([]string{cmp.Or(rewound, switched, "HEAD"), "origin/HEAD", "origin/main", "origin/master", "main", "master"},
			func(name string) bool {
				return slices.Contains(stays.GoneBranches, name) && name != rewound || strings.HasPrefix(name, "-")
			})
		stays = g.withKeepers(stays, keepers)
		for _, branch := range branches {
			count, err := repository.Stranded("refs/heads/"+branch, stays)
			if err != nil {
				return lost, err
			}
			lost.Commits += count
		}
		return lost, nil
	})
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
