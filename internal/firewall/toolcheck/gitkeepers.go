package toolcheck

import (
	"cmp"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// keeper is a revision that the script has merged, pushed or given another name.
type keeper struct {
	// dir is where the revision has its meaning.
	dir, revision string
	// holder is the branch or the tag that leads to it since. It is "" for the branch on which the call began.
	holder string
	// picked says that only this commit was taken, or this range, and not all that came before.
	picked bool
	// forwards says that it was merged only if the holder had nothing of its own, and diverged that the script gave it something.
	forwards, diverged bool
	// aborted says that the script takes it back if it fails.
	aborted bool
	// by says which of the call's programs made it a keeper.
	by int
}

const (
	// elsewhere holds what was pushed or bundled. No branch has a space in its name.
	elsewhere   = "some remote"
	allBranches = "all branches"
)

// noteKeepers follows the subcommands after which more than one branch or tag leads to a commit.
func (g gitCall) noteKeepers(subcommand string) {
	saved := &g.saved
	switch subcommand {
	case "merge", "rebase", "cherry-pick":
		g.noteMerging(subcommand)
	case "reset":
		if saved.rewound != "" && saved.rewound == g.Operand(0) {
			g.keepCommits(keeper{revision: saved.rewound, holder: g.head().branch})
		}
	case "push":
		g.notePush()
	case "bundle":
		g.keepElsewhere(g.After(2), g.Has("--all --branches"))
	case "tag":
		g.noteName(shell.Parse(g.args, "-m --message -F -u"), &saved.goneTags)
	case "branch":
		options := shell.Parse(g.args, "")
		if options.Has("-m -M -c -C") { // the new name comes last
			slices.Reverse(options.Operands)
		}
		g.noteName(options, &saved.goneBranches)
	case "checkout", "switch":
		if names := g.Values("-b -c"); len(names) > 0 {
			g.keepCommits(keeper{revision: cmp.Or(g.Operand(0), "HEAD"), holder: names[0].Text})
			g.switchTo(names[0].Text)
		} else if len(g.Operands) == 1 && g.pathspecs == nil && !isManyFiles(g.Operands[0]) && !strings.HasPrefix(g.Operand(0), "-") {
			g.switchTo(g.Operand(0))
		} else if g.Operand(0) == "-" && g.head().switched {
			g.switchTo(g.head().previous)
		}
	}
}

func (g gitCall) noteMerging(subcommand string) {
	valued := words.List("-m --message -F -s --strategy -X --strategy-option")
	if subcommand == "rebase" {
		valued = "-s --strategy -X --strategy-option --onto -x --exec"
	}
	options := shell.Parse(g.args, valued)
	if options.Has("--abort") {
		for i, k := range g.saved.keepers {
			g.saved.keepers[i].aborted = k.aborted || g.shell.FollowsFailure(k.by)
		}
	}
	revisions := options.Operands
	if subcommand == "rebase" {
		if branch := options.Operand(1); branch != "" && branch != "HEAD" && namesOnePath(branch) {
			g.switchTo(branch)
		}
		revisions = append(options.Values("--onto"), revisions...)
		revisions, g.saved.rebased = revisions[:min(len(revisions), 1)], g.place()
	}
	// Another branch that the script has rebased is most likely ahead of this one by now.
	forwards := options.Has("--ff-only") && (g.saved.rebased == "" || g.saved.rebased == g.place())
	for _, revision := range revisions {
		h := g.head()
		g.keepCommits(keeper{revision: g.spelt(revision.Text), holder: h.branch, picked: subcommand == "cherry-pick", forwards: forwards, diverged: h.committed})
	}
}

func (g gitCall) notePush() {
	refs := g.After(1)
	if len(refs) == 0 && !g.Has("--tags") {
		refs = shell.Values("HEAD")
	}
	if !g.Has("-n -d --delete") {
		g.keepElsewhere(refs, g.Has("--all --branches --mirror"))
	}
}

func (g gitCall) keepElsewhere(refs []shell.Value, all bool) {
	if all {
		refs = shell.Values(allBranches, "HEAD")
	}
	for _, ref := range refs {
		source, _, _ := strings.Cut(strings.TrimPrefix(ref.Text, "+"), ":")
		if _, tip, isRange := strings.Cut(source, ".."); isRange {
			source = cmp.Or(tip, "HEAD")
		}
		g.keepCommits(keeper{revision: source, holder: elsewhere})
	}
}

// noteName follows a branch or a tag that is made or deleted.
func (g gitCall) noteName(options shell.Options, gone *[]string) {
	switch {
	case options.Has("-D -d --delete"):
		if names := strings.Fields(shell.Join(g.Operands, " ").Text); len(*gone) < maxTraced {
			*gone = append(*gone, names...)
			g.loseKeepers(names...)
		}
	case len(options.Operands) == 0, options.Has("-l --list -r --merged --no-merged --contains --points-at -u --set-upstream-to"):
	default:
		g.saved.applied = g.saved.applied || words.List("stash stash@{0}").Has(options.Operand(1))
		g.keepCommits(keeper{revision: cmp.Or(options.Operand(1), "HEAD"), holder: options.Operand(0)})
	}
}

func (g gitCall) keepCommits(k keeper) {
	saved, source, current := &g.saved, k.revision, g.head().branch
	if k.revision == "" || !g.shell.Spend(len(saved.keepers)*wordCost) {
		return
	}
	if strings.Contains(source, paths.Gap) && k.holder != current { // it is most likely the current commit
		g.keepCommits(keeper{revision: "HEAD", holder: k.holder})
	} else if strings.Contains(source, paths.Gap) && current != "" { // or the one that the script has left
		g.keepCommits(keeper{revision: "@", holder: k.holder})
	}
	if source == "HEAD" {
		source = current
	}
	// Which branch the call began on is not known yet, so any that gets a new holder may be the one with its commit.
	if k.holder != current && (source == current || current == "" && (k.holder == elsewhere || g.head().committed && source == g.currentBranch())) {
		g.shiftFiles(shift{from: inCommit}, nil)
	}
	k.dir, k.by = g.dir, g.shell.Started
	k.revision = strings.Replace(k.revision, "HEAD", cmp.Or(current, "HEAD"), 1)
	for _, earlier := range saved.keepers {
		if earlier.holder == source && len(saved.keepers) < maxTraced {
			earlier.holder = k.holder
			saved.keepers = append(saved.keepers, earlier)
		}
	}
	saved.keepers = append(saved.keepers, k)
}

// loseKeepers notes that branches or tags are deleted, or moved to another commit.
func (g gitCall) loseKeepers(holders ...string) {
	if g.shell.Spend(len(g.saved.keepers) * len(holders) * wordCost) {
		g.saved.keepers = slices.DeleteFunc(g.saved.keepers, func(k keeper) bool { return slices.Contains(holders, k.holder) })
	}
}

// keepersSoFar returns those that hold if the current command runs, and whether they are taken to keep all that it drops.
func (g gitCall) keepersSoFar() (keepers []keeper, all bool) {
	for _, k := range g.saved.keepers {
		if g.shell.DependsOn(k.by) {
			k.forwards, k.aborted = false, false
		}
		if !g.shell.FollowsFailure(k.by) && !k.aborted && (!k.forwards || !k.diverged) {
			mayBeSame := strings.Contains(k.revision, paths.Gap) && strings.Contains(g.detail, paths.Gap)
			keepers, all = append(keepers, k), all || mayBeSame || k.revision == allBranches || !g.looks()
		}
	}
	return keepers, all
}

// withKeepers adds to what stays of a repository, whose gone branches hold nothing.
func (g gitCall) withKeepers(stays gitstate.Remainder, keepers []keeper) gitstate.Remainder {
	for _, k := range keepers {
		repository := g.look().Repository(native(k.dir))
		switch {
		case repository == nil, k.holder == "" && slices.Contains(stays.GoneBranches, repository.Branch()):
		case k.forwards && !repository.IsAncestor(cmp.Or(k.holder, "HEAD"), k.revision):
		case k.picked:
			stays.Picked = append(stays.Picked, repository.Picks(k.revision)...)
		default:
			commit, _ := repository.Resolve(k.revision)
			stays.Keepers = append(stays.Keepers, strings.Fields(commit)...)
		}
	}
	return stays
}
