package toolcheck

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// noteSaving follows the subcommands that put work in safety, or take it out again.
func (g gitCall) noteSaving(subcommand string) {
	saved := &g.saved
	if saved.diffed, saved.archived = nil, ""; subcommand == "archive" && len(g.Operands) > 0 && !g.Has("--prefix --remote") {
		if saved.archived, saved.members = g.dir, g.files(g.After(1)); saved.members == nil {
			saved.members = []string{g.dir}
		}
	}
	switch subcommand {
	case "stash":
		g.noteStash()
	case "add":
		g.noteAdding()
	case "reset", "restore", "rm":
		g.noteUnstaging(subcommand)
	case "diff":
		g.noteDiff()
	case "commit":
		g.noteCommit()
	case "show":
		_, file, _ := strings.Cut(g.Operand(0), ":")
		saved.shown = g.abs(file)
	case "clone":
		g.creates(g.cloned())
	}
	g.noteKeepers(subcommand)
}

// shiftFiles notes what the command does to the files that its pathspecs match, or without any to the whole checkout.
func (g gitCall) shiftFiles(s shift, pathspecs []shell.Value) { g.shift(g.narrowed(s, pathspecs)) }

func (g gitCall) narrowed(s shift, pathspecs []shell.Value) shift {
	var excluded []shell.Value
	for _, pathspec := range pathspecs {
		switch text := pathspec.Text; {
		case words.List(":!* :^* :(exclude)*").Matches(text):
			excluded = append(excluded, shell.Value{Text: strings.TrimPrefix(text[2:], "exclude)")})
		case text == ":/" || text == ":/*":
			s.paths = append(s.paths, "/")
		default:
			s.paths = append(s.paths, native(strings.TrimSuffix(g.abs(text), "/*")))
		}
	}
	if len(excluded) > 0 && g.looks() {
		s.omits = func(file string) bool { return isExcluded(file, excluded) }
	}
	s.gitDir = native(g.dir)
	return s
}

// noteDiff notes the work that a patch holds.
func (g gitCall) noteDiff() {
	revisions := g.Operands[:max(len(g.Operands)-len(g.pathspecs), 0)]
	if at := slices.IndexFunc(revisions, func(word shell.Value) bool { return isManyFiles(word) || g.looks() && exists(g.abs(word.Text)) }); at >= 0 {
		revisions = revisions[:at]
	}
	held := gitstate.Edited
	switch {
	case g.Has("--stat --numstat --shortstat --name-only --name-status --summary --raw --diff-filter --quiet --check --no-index"), len(revisions) > 1,
		len(revisions) == 1 && !namesOneCommit(revisions[0].Text):
		return
	case g.Has("--cached --staged"):
		held = gitstate.Staged
	case len(revisions) == 1:
		held = changed
	}
	patch := g.narrowed(shift{from: held}, g.After(len(revisions)))
	if excluded := patch.omits; g.looks() && !g.Has("--binary") {
		patch.omits = func(file string) bool {
			return excluded != nil && excluded(file) || strings.Contains(regularfile.Text(file, 8000), "\x00")
		}
	}
	g.saved.diffed = &patch
}

// namesOneCommit tells a revision from a range, a missing file or an unknown word, without asking git.
func namesOneCommit(word string) bool { return namesOnePath(word) && !strings.Contains(word, ".") }

func (g gitCall) noteAdding() {
	taken := gitstate.Edited | gitstate.Untracked
	switch {
	case g.Has("-n -N --intent-to-add -p --patch -i"), len(g.Operands) == 0 && !g.Has("-A --all -u --update"):
		return
	case g.Has("-u --update"):
		taken = gitstate.Edited
	case g.Has("-f --force"):
		taken |= gitstate.Ignored
	}
	adding := g.narrowed(shift{from: taken, to: gitstate.Staged}, g.Operands)
	if g.shift(adding); taken != gitstate.Edited && g.shell.Spend(len(g.saved.unadded)*len(adding.paths)*wordCost) {
		for to, from := range g.saved.unadded {
			made := native(to)
			if g.reaches(adding, path.Dir(made), made) || slices.ContainsFunc(adding.paths, func(name string) bool { return covers(made, name) }) {
				g.saved.added[to] = from
				delete(g.saved.unadded, to)
			}
		}
	}
}

func (g gitCall) noteCommit() {
	options := shell.Parse(g.args, "-m --message -F --file -C -c --reuse-message -t --template --author --date --fixup --squash --trailer --cleanup")
	commit := shift{from: gitstate.Staged, to: inCommit}
	if options.Has("-a --all") || len(options.Operands) > 0 {
		commit.from |= gitstate.Edited
	}
	if !options.Has("-n --no-verify") {
		commit.failsFor = g.failsIf((*gitstate.Repository).HasCommitHook)
	}
	g.shiftFiles(commit, options.Operands)
	addedAll := func(step Step) bool {
		return step.Name == "git" && step.Mentions("add") && step.Mentions("-A --all -u --update . :/")
	}
	takesAll := len(options.Operands) == 0 && (options.Has("-a --all") || slices.ContainsFunc(g.result.Trace.Steps, addedAll))
	g.saved.undone, g.saved.popped = 0, g.saved.popped && !takesAll
	clear(g.saved.added)
	g.moveHead(func(h *head) { h.committed = true })
}

// failsIf asks the repository only once a later command counts on this one.
func (g gitCall) failsIf(obstacle func(*gitstate.Repository) bool) func(file string) bool {
	if !g.looks() {
		return nil
	}
	fails := sync.OnceValue(func() bool {
		repository := g.look().Repository(native(g.dir))
		return repository != nil && obstacle(repository)
	})
	return func(string) bool { return fails() }
}

// noteUnstaging follows a reset of the index, or of the branch with it.
func (g gitCall) noteUnstaging(subcommand string) {
	saved, pathspecs := &g.saved, g.Operands
	unstaging := shift{from: gitstate.Staged, to: unstaged, undoes: true}
	switch {
	case subcommand == "rm":
		unstaging.to = unsaved // even a committed file becomes untracked, or ignored
	case subcommand == "reset" && len(g.Operands) == 1 && g.pathspecs == nil && g.Operand(0) != "HEAD" && g.namesRevision(g.Operand(0)):
		saved.rewound, saved.undone, pathspecs = g.Operand(0), gitstate.Edited, nil
		g.shiftFiles(shift{from: inCommit, to: gitstate.Staged}, nil)
		if g.Has("--hard --keep --merge") {
			saved.undone = 0
		} else if g.Has("--soft") {
			saved.undone = gitstate.Staged
		}
	case subcommand == "reset" && g.Operand(0) == "HEAD":
		pathspecs = g.After(1)
	}
	if subcommand == "reset" && !g.Has("--soft --hard --keep --merge") || g.Has("-S --staged --cached") {
		g.shiftFiles(unstaging, pathspecs)
	}
}

// namesRevision asks git only where the word does not tell.
func (g gitCall) namesRevision(word string) bool {
	if g.Has("--soft --hard --keep --merge") || words.List("HEAD~* HEAD^* origin/*").Matches(word) {
		return g.looks()
	}
	return g.looks() && !exists(g.abs(word)) && g.isRevision(word)
}

func (g gitCall) cloned() string {
	return g.abs(cmp.Or(g.Operand(1), strings.TrimSuffix(path.Base(g.Operand(0)), ".git")))
}

func (g gitCall) files(operands []shell.Value) (names []string) {
	for _, operand := range slices.DeleteFunc(slices.Clone(operands), isEverything) {
		names = append(names, g.abs(operand.Text))
	}
	return names
}
