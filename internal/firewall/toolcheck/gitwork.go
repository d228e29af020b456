package toolcheck

import (
	"cmp"
	"os"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	discardWork = "git.discard-work"
	discardFile = "git.discard-file"
	dropSaved   = "git.drop-saved-work"
	changed     = gitstate.Edited | gitstate.Staged
)

// gitCall is a git command that may drop work.
type gitCall struct {
	*judge
	shell.Options
	// args are the words after the subcommand.
	args        []shell.Value
	dir, detail string
	// fallback is the rule that the words alone break, if any.
	fallback string
	// pathspecs are the operands after a --, and nil without one.
	pathspecs []shell.Value
}

// weighWork judges a subcommand by the files and commits that it would drop.
func (g gitCall) weighWork(subcommand string) {
	forced := g.Has("-f --force --discard-changes")
	if (forced && subcommand == "checkout" || g.Has("--hard") || subcommand == "restore" && !g.Has("-S --staged") || g.Has("--recurse-submodules") && forced) && g.recurses() {
		g.discardInSubmodules(changed, g.pathspecs)
	}
	switch {
	case subcommand == "reset" && g.Has("--hard"):
		g.hardReset(cmp.Or(g.Operand(0), "HEAD"))
	case (subcommand == "checkout" || subcommand == "switch") && (forced && g.pathspecs == nil || g.Has("-B -C")):
		g.forcedSwitch(forced)
	case subcommand == "checkout", subcommand == "restore":
		g.revert(subcommand)
	case subcommand == "switch" && len(g.Operands) == 1 && !g.Has("-c --create"):
		g.leaveCommit(g.Operand(0))
	case subcommand == "clean":
		g.clean()
	case subcommand == "rm" && forced && !g.Has("--cached -n"):
		g.discard(changed, g.Operands)
		g.discardInSubmodules(changed|gitstate.Untracked, g.Operands)
	case subcommand == "apply" && g.Has("-R --reverse") && g.saved.diffed != nil && g.saved.diffed.from != gitstate.Staged &&
		len(g.Operands) == 0 && !g.Has("--cached --check"):
		g.discard(gitstate.Edited, shell.Values(g.saved.diffed.paths...))
	case subcommand == "branch":
		g.branch()
	case subcommand == "update-ref":
		g.updateRef()
	case subcommand == "stash":
		g.dropStash()
	case subcommand == "worktree" && g.Operand(0) == "remove":
		g.removeWorktree(forced)
	case g.fallback != "":
		g.discard(changed, nil)
	}
}

func (g gitCall) hardReset(revision string) {
	g.removesCopies(g.saved.added, loss.Stake{States: gitstate.Untracked}, g.narrowed(shift{}, nil))
	if revision == "HEAD" {
		g.discard(changed, nil)
		return
	}
	g.discard(changed|inCommit, nil)
	g.fallback = "" // it has had its say
	g.strand(discardWork, "", revision)
	g.overwritesUntracked(revision, nil)
}

// overwritesUntracked judges the files that are in the way of those which a revision brings.
func (g gitCall) overwritesUntracked(revision string, pathspecs []shell.Value) {
	repository := g.repository()
	if repository == nil || revision == "HEAD" || !namesOnePath(revision) {
		return
	}
	inWay, folder := map[string]bool{}, ""
	for _, file := range repository.Added(native(g.dir), revision, forGit(pathspecs)) {
		if g.shell.Spend(wordCost) && paths.IsFile(file) {
			inWay[file], folder = true, cmp.Or(folder, file)
			for !paths.Within(file, folder) {
				folder = path.Dir(folder)
			}
		}
	}
	if folder != "" {
		g.risk(discardWork, "", g.detail, loss.Stake{Path: folder, States: gitstate.Untracked | gitstate.Ignored, Hits: func(file string) bool { return inWay[file] }})
	}
}

// discardsEarlierSteps judges the end of what an earlier command has taken out of a commit or a stash, and left in the files.
func (g gitCall) discardsEarlierSteps(states gitstate.State) {
	g.fallback = ""
	if states&g.saved.undone != 0 {
		g.strand(discardWork, "", g.saved.rewound)
	}
	if states&gitstate.Edited != 0 && g.saved.popped {
		g.loseStash(discardWork, "stash@{0}")
	}
	if states&gitstate.Edited != 0 && g.saved.applied && !g.ranGit("commit branch tag") {
		g.saved.applied = false
	}
}

// discard risks the files in these states, among those that the pathspecs match or else in the whole checkout.
func (g gitCall) discard(states gitstate.State, pathspecs []shell.Value) {
	g.riskPathspecs(loss.Stake{Path: native(g.dir), Git: true, States: states}, pathspecs)
	if len(pathspecs) == 0 || slices.ContainsFunc(pathspecs, isEverything) {
		g.discardsEarlierSteps(states)
	}
}

func (g gitCall) riskPathspecs(stake loss.Stake, pathspecs []shell.Value) {
	if stake.Pathspecs = forGit(pathspecs); stake.Pathspecs == nil {
		pathspecs = nil
	}
	id := discardWork
	for _, pathspec := range pathspecs {
		stake.Named = append(stake.Named, native(g.abs(pathspec.Text)))
	}
	if len(pathspecs) == 1 && stake.States&changed != 0 && g.looks() && paths.IsFile(g.abs(pathspecs[0].Text)) {
		id = discardFile
	}
	g.risk(id, g.fallback, g.detail, stake)
}

// forGit spells pathspecs for the look. If one is not known they could be any, so there are none.
func forGit(pathspecs []shell.Value) (texts []string) {
	for _, pathspec := range pathspecs {
		if !pathspec.Known() {
			return nil
		}
		texts = append(texts, native(pathspec.Text))
	}
	return texts
}

// repository returns the command's checkout, or nil where it cannot be looked at.
func (g gitCall) repository() *gitstate.Repository {
	if !g.looks() || !g.shell.Spend(lookupCost) {
		return nil
	}
	return g.look().Repository(native(g.dir))
}

func (g gitCall) abs(name string) string { return paths.Abs(g.dir, g.places.Home, name) }

func (g gitCall) forcedSwitch(forced bool) {
	if forced {
		g.discard(changed, nil)
		g.overwritesUntracked(cmp.Or(g.Operand(0), "HEAD"), nil)
		if len(g.Operands) == 1 && !g.Has("-b -B -c -C") {
			g.leaveCommit(g.Operand(0))
		}
	}
	for _, branch := range g.Values("-B -C") {
		g.strand(dropSaved, branch.Text, cmp.Or(g.Operand(0), "HEAD"))
	}
}

// revert judges a checkout or a restore of files. Taken from a commit, they replace what is staged too.
func (g gitCall) revert(subcommand string) {
	if g.Has("-b -p --patch --orphan") || g.Has("-S --staged") && !g.Has("-W --worktree") {
		return
	}
	if g.Has("--ours --theirs -m --merge --conflict") {
		if files := append(g.Values("-m"), g.Operands...); len(files) > 0 { // -m was read as if it took a value
			g.discardResolved(gitstate.Conflicted|gitstate.Edited, files)
		}
		return
	}
	files, fromCommit := g.Operands, g.Has("-S --staged")
	switch {
	case g.Has("--pathspec-from-file"):
		files = shell.Values(paths.Unknown)
	case subcommand == "restore":
	case g.pathspecs != nil:
		files, fromCommit = g.pathspecs, len(g.pathspecs) < len(g.Operands)
	case len(files) > 0 && !g.isPath(files[0].Text):
		files, fromCommit = files[1:], true
	}
	states := gitstate.Edited
	if fromCommit {
		states = changed
	}
	if len(files) > 0 {
		g.discard(states, files)
		if fromCommit && subcommand == "checkout" {
			g.overwritesUntracked(g.Operand(0), files)
		} else if g.Has("-s --source") {
			g.overwritesUntracked(g.Values("-s --source")[0].Text, files)
		}
	} else if subcommand == "checkout" && len(g.Operands) == 1 && g.looks() {
		g.leaveCommit(g.Operand(0))
	} else if g.fallback != "" && !g.looks() {
		g.reportUnseen(g.fallback, g.detail)
	}
}

// isPath tells a file from a branch, which wins where there are both.
func (g gitCall) isPath(name string) bool {
	if !g.looks() || isEverything(shell.Value{Text: name}) || strings.Contains(name, "*") {
		return isManyFiles(shell.Value{Text: name})
	}
	if _, err := os.Lstat(native(g.abs(name))); err != nil {
		return strings.Contains(name, paths.Gap) && g.ranGit("--name-only ls-files")
	}
	return !g.isRevision(name)
}

func (g gitCall) isRevision(name string) bool {
	repository := g.repository()
	if repository == nil {
		return false
	}
	commit, _ := repository.Resolve(name)
	return commit != ""
}

// ranGit reports whether the script has run git with one of these words.
func (g gitCall) ranGit(marks words.List) bool {
	return slices.ContainsFunc(g.result.Trace.Steps, func(step Step) bool { return step.Name == "git" && step.Mentions(marks) })
}
