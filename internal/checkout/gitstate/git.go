// Package gitstate asks git what a checkout holds, without letting the checkout run anything. Its configuration can
// name programs that even `git status` starts, so each of those settings is overridden, and nothing is written.
package gitstate

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
)

// Repository is one checkout, for as long as a context lasts. It is not safe for concurrent use.
type Repository struct {
	// Root is the top of the checkout, with slashes.
	Root string
	ctx  context.Context
	// answers are those that recall has had.
	answers map[string]answer
}

type answer struct {
	text string
	err  error
}

// Open returns the checkout whose top is root.
func Open(ctx context.Context, root string) *Repository {
	return &Repository{Root: filepath.ToSlash(root), ctx: ctx, answers: map[string]answer{}}
}

// git runs a command in dir, and returns its output.
func (r *Repository) git(dir, input string, args ...string) (string, error) {
	safe := []string{
		"--no-pager", "--no-optional-locks", "-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
		"-c", "core.quotePath=false", "--work-tree", r.Root, "-C", dir,
	}
	command := exec.CommandContext(r.ctx, "git", append(safe, args...)...)
	if strings.HasPrefix(filepath.ToSlash(command.Path), r.Root+"/") {
		return "", errors.New("the git on the PATH belongs to the checkout")
	}
	// A partial clone would fetch what it lacks, through a program of its choice.
	command.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_ALLOW_PROTOCOL=none", "GIT_NO_LAZY_FETCH=1", "GIT_TERMINAL_PROMPT=0", "LC_ALL=C")
	if input != "" {
		command.Stdin = strings.NewReader(input)
	}
	output := bounded{}
	command.Stdout, command.WaitDelay = &output, 100*time.Millisecond
	err := command.Run()
	return output.text.String(), err
}

// recall runs a command at the root once, however often it is asked.
func (r *Repository) recall(args ...string) (string, error) {
	key := strings.Join(args, "\x00")
	known, found := r.answers[key]
	if !found {
		known.text, known.err = r.git(r.Root, "", args...)
		r.answers[key] = known
	}
	return known.text, known.err
}

const maxOutput = 32 << 20

type bounded struct{ text strings.Builder }

func (b *bounded) Write(data []byte) (int, error) {
	if b.text.Len()+len(data) > maxOutput {
		return 0, errors.New("git has too much to say")
	}
	return b.text.Write(data)
}

// foundNothing reports whether git only answered no.
func foundNothing(err error) bool {
	exit, exited := errors.AsType[*exec.ExitError](err)
	return exited && exit.ExitCode() == 1
}

// withoutFilters returns the options that turn off each filter. Git runs those to compare a file with its index.
func (r *Repository) withoutFilters() (options []string, err error) {
	keys, err := r.git(r.Root, "", "config", "-z", "--name-only", "--get-regexp", `^filter\.`)
	if err != nil && !foundNothing(err) {
		return nil, err
	}
	if strings.ContainsAny(keys, "=\n") {
		return nil, errors.New("a filter has a name that cannot be overridden")
	}
	for key := range strings.FieldsFuncSeq(keys, isNul) {
		options = append(options, "-c", key+"=")
	}
	return options, nil
}

func isNul(r rune) bool { return r == 0 }

// State is a set of the ways in which a file differs from the last commit.
type State uint8

// The states.
const (
	Edited State = 1 << iota // it differs from the index
	Staged
	Untracked
	Ignored
	Conflicted // a merge has left it for someone to resolve
)

// Entry is a file, or a folder that is untracked or ignored as a whole.
type Entry struct {
	// Path is below the root.
	Path     string
	State    State
	IsFolder bool
	// IsAdded says that the index has the file, and the last commit does not.
	IsAdded bool
	// SkipsWorktree says that the file has git's mark of that name, so that git's own commands leave it alone.
	SkipsWorktree bool
}

// Status lists the files in the wanted states, or more, among those that the pathspecs match from dir.
func (r *Repository) Status(dir string, wanted State, pathspecs []string) (entries []Entry, err error) {
	if wanted&(Edited|Staged|Conflicted) == 0 && slices.Equal(pathspecs, []string{"."}) {
		if pathspecs, err = r.strangers(dir); err != nil || len(pathspecs) == 0 {
			return nil, err
		}
	}
	hidden := make(chan []Entry, 1)
	go func() {
		defer close(hidden)
		if wanted&Edited != 0 {
			hidden <- r.hidden(dir, pathspecs)
		}
	}()
	args, err := r.withoutFilters()
	if err != nil {
		return nil, err
	}
	args = append(args, "status", "--porcelain", "-z", "--no-renames", "--ignore-submodules=all", "--untracked-files=no")
	if wanted&(Untracked|Ignored) != 0 {
		args = append(args, "--untracked-files=normal", "--ignored=matching")
	}
	output, err := r.git(dir, "", slices.Concat(args, []string{"--"}, pathspecs)...)
	if err != nil {
		return nil, err
	}
	for line := range strings.FieldsFuncSeq(output, isNul) {
		if len(line) > len("XY ") {
			name, isFolder := strings.CutSuffix(line[len("XY "):], "/")
			entries = append(entries, Entry{Path: name, State: stateOf(line[0], line[1]), IsFolder: isFolder, IsAdded: line[0] == 'A'})
		}
	}
	return append(entries, <-hidden...), nil
}

// Ignores reports whether git would ignore a path, or cannot say. One that ends in a slash is a folder.
func (r *Repository) Ignores(name string) bool {
	_, err := r.recall("check-ignore", "--quiet", "--no-index", "--", name)
	return !foundNothing(err)
}

// IsClean reports whether none of the files that the pathspecs match is in one of the states, for certain.
func (r *Repository) IsClean(states State, pathspecs []string) bool {
	entries, err := r.Status(r.Root, states, pathspecs)
	return err == nil && !slices.ContainsFunc(entries, func(entry Entry) bool { return entry.State&states != 0 })
}

// HasConflicts reports whether a merge has left files unresolved.
func (r *Repository) HasConflicts() bool {
	unmerged, _ := r.recall("ls-files", "--unmerged")
	return unmerged != ""
}

// maxHidden is more files than anyone hides by hand. A sparse checkout marks all that it leaves out in the same way.
const maxHidden = 256

// hidden lists the edited files that git has been told to take for unchanged.
func (r *Repository) hidden(dir string, pathspecs []string) (edited []Entry) {
	var marked []Entry
	var names []string
	output, _ := r.git(dir, "", append([]string{"ls-files", "-z", "-v", "--full-name", "--"}, pathspecs...)...)
	for line := range strings.FieldsFuncSeq(output, isNul) {
		if tag, name, _ := strings.Cut(line, " "); tag == "h" || tag == "S" || tag == "s" {
			marked, names = append(marked, Entry{Path: name, State: Edited, SkipsWorktree: tag != "h"}), append(names, Index+":"+name)
		}
	}
	if len(marked) == 0 || len(marked) > maxHidden {
		return nil
	}
	staged, err := r.Objects(names...)
	for i, entry := range marked {
		text := regularfile.Text(r.Root+"/"+entry.Path, maxFile)
		if err == nil && len(text) < maxFile && text != staged[i] && strings.ReplaceAll(text, "\r\n", "\n") != staged[i] {
			edited = append(edited, entry)
		}
	}
	return edited
}

// MaxPathspecs keeps a command line short.
const MaxPathspecs = 100

// strangers returns pathspecs for what git does not track in dir. With them, status need not look at each tracked file.
func (r *Repository) strangers(dir string) (pathspecs []string, err error) {
	names, err := r.git(dir, "", "ls-files", "-z", "--others", "--directory")
	if strings.Count(names, "\x00") > MaxPathspecs {
		return []string{"."}, err
	}
	for name := range strings.FieldsFuncSeq(names, isNul) {
		pathspecs = append(pathspecs, ":(literal)"+name)
	}
	return pathspecs, err
}

// stateOf reads the two letters of a line of status. A deleted file has nothing left to lose.
func stateOf(index, tree byte) (state State) {
	switch index {
	case '?':
		return Untracked
	case '!':
		return Ignored
	case 'M', 'A', 'T':
		state = Staged
	}
	if tree != ' ' && tree != 'D' {
		state |= Edited
	}
	if index == 'U' || tree == 'U' || index == 'A' && tree == 'A' {
		state |= Conflicted
	}
	return state
}
