package toolcheck

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// noteSaving follows the subcommands that put work in safety, or take it out again.
func (g gitCall) noteSaving(subcommand string) {
	saved := &g.saved
	saved.diffed = subcommand == "diff" && !g.Has("--stat --name-only --name-status --cached --staged") && (len(g.Operands) == 0 || g.Operand(0) == "HEAD")
	if saved.archived = ""; subcommand == "archive" && len(g.Operands) > 0 && !g.Has("--prefix --remote") {
		if saved.archived, saved.members = g.dir, g.files(g.After(1)); saved.members == nil {
			saved.members = []string{g.dir}
		}
	}
	switch subcommand {
	case "stash":
		g.noteStash()
	case "add":
		if g.Has("-A --all") && len(g.Operands) == 0 || slices.ContainsFunc(g.Operands, isEverything) {
			saved.indexed = gitstate.Edited | gitstate.Untracked
		}
		saved.added, saved.unstaged, saved.unstagedPaths = append(saved.added, g.files(g.Operands)...), 0, nil
	case "reset", "restore", "rm":
		g.noteUnstaging(subcommand)
	case "commit":
		taken := saved.indexed | gitstate.Staged
		if g.Has("-a --all") {
			taken |= gitstate.Edited
		}
		saved.committed |= taken &^ saved.states
		saved.states, saved.kept = saved.states|taken, append(saved.kept, saved.added...)
		saved.undone, saved.popped = 0, false
	case "merge", "push", "tag", "bundle", "branch":
		switch subcommand {
		case "tag":
			g.noteRefs(&saved.goneTags)
		case "branch":
			g.noteRefs(&saved.goneBranches)
		}
		if !g.Has("-D -d --delete -f -l --list --merged --no-merged --contains -M") && (len(g.Operands) > 0 || subcommand == "push") {
			saved.commits, saved.committed = true, 0
		}
	case "checkout", "switch":
		if g.Has("-b -c") {
			saved.commits, saved.committed = true, 0
		} else if len(g.Operands) == 1 && g.pathspecs == nil && !isManyFiles(g.Operands[0]) && !strings.HasPrefix(g.Operand(0), "-") {
			saved.head, saved.committed = g.Operand(0), 0
		}
	case "show":
		_, file, _ := strings.Cut(g.Operand(0), ":")
		saved.shown = g.abs(file)
	case "clone":
		g.creates(g.cloned())
	}
}

// noteUnstaging follows a reset of the index, or of the branch with it.
func (g gitCall) noteUnstaging(subcommand string) {
	saved := &g.saved
	if subcommand == "reset" && len(g.Operands) == 1 && g.pathspecs == nil && g.Operand(0) != "HEAD" && g.namesRevision(g.Operand(0)) {
		saved.rewound, saved.undone = g.Operand(0), gitstate.Edited
		switch {
		case g.Has("--hard --keep --merge"):
			saved.undone = 0
		case g.Has("--soft"):
			saved.undone = gitstate.Staged
		}
		return
	}
	if g.Has("--soft --hard") || subcommand != "reset" && !g.Has("-S --staged --cached") {
		return
	}
	if len(g.Operands) == 0 || len(g.Operands) == 1 && g.Operand(0) == "HEAD" || slices.ContainsFunc(g.Operands, isEverything) {
		saved.unstaged, saved.indexed = gitstate.Staged, 0
	} else if len(saved.unstagedPaths)+len(g.Operands) > maxTraced {
		saved.unstaged = gitstate.Staged
	} else {
		saved.unstagedPaths = append(saved.unstagedPaths, g.files(g.Operands)...)
	}
}

// namesRevision asks git only where the word does not tell.
func (g gitCall) namesRevision(word string) bool {
	if g.Has("--soft --hard --keep --merge") || words.List("HEAD~* HEAD^* origin/*").Matches(word) {
		return g.looks()
	}
	return g.looks() && !exists(g.abs(word)) && g.isRevision(word)
}

// noteRefs follows a branch or a tag that is deleted, or made to keep the stash.
func (g gitCall) noteRefs(gone *[]string) {
	if g.Has("-D -d --delete") && len(*gone) < maxTraced {
		*gone = append(*gone, strings.Fields(shell.Join(g.Operands, " ").Text)...)
	}
	g.saved.applied = g.saved.applied || words.List("stash stash@{0}").Has(g.Operand(1))
}

func (g gitCall) cloned() string {
	return g.abs(cmp.Or(g.Operand(1), strings.TrimSuffix(path.Base(g.Operand(0)), ".git")))
}

func (g gitCall) files(operands []shell.Value) (names []string) {
	for _, operand := range operands {
		if !isEverything(operand) {
			names = append(names, g.abs(operand.Text))
		}
	}
	return names
}
