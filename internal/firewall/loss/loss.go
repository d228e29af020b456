// Package loss looks at the disk to count what a call would destroy for good: files that git does not hold, that no
// tool can make again, and that the agent did not make itself. Paths here are the system's own, with slashes.
package loss

import (
	"context"
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

// Many is where the counting of files stops.
const Many = 500

// Stake is files that a call would delete or overwrite.
type Stake struct {
	// Path is a file or a folder. With Git it is where a git command runs, and Pathspecs are that command's own.
	Path      string
	Git       bool
	Pathspecs []string
	// Named are the files that the call spells out one by one, so that none of them goes by oversight.
	Named []string
	// States are those in which a file would go.
	States gitstate.State
	// OnlyPrecious counts an ignored file only if its name or its folder's says that it matters.
	OnlyPrecious bool
	// Flat spares the folders in which git tracks nothing.
	Flat bool
	// Nested says that a git command would take other checkouts too.
	Nested bool
	// OnlyResolved counts a file only if someone other than an agent has changed what a merge left in it.
	OnlyResolved bool
	// Hits, if set, picks the files that would go.
	Hits func(file string) bool
	// Safe, if set, returns the states in which the call has put a file in safety by then. An added one is in no commit yet.
	Safe func(file string, isAdded bool) gitstate.State
}

// Loss is what would be gone.
type Loss struct {
	Files Files
	// Stashed counts the files in a stash.
	Stashed, Commits int
}

// Files has the state of each file, by its path.
type Files map[string]gitstate.State

// Look is one call's look at the disk. It asks git about each checkout once, and gives up when its context ends.
type Look struct {
	ctx      context.Context
	home     string
	work     *Work
	expected map[string][]string
	statuses map[string][]gitstate.Entry
	opened   map[string]*gitstate.Repository
	// doomed are the paths of all the call's stakes.
	doomed []string
	// DropsStash says that no stash counts as a copy, since the call drops one.
	DropsStash bool
}

// NewLook returns a look for the session that has done this work.
func NewLook(ctx context.Context, home string, work *Work) *Look {
	return &Look{
		ctx: ctx, home: home, work: work,
		expected: map[string][]string{}, statuses: map[string][]gitstate.Entry{}, opened: map[string]*gitstate.Repository{},
	}
}

// Repository returns the checkout that holds a folder, or nil.
func (l *Look) Repository(dir string) *gitstate.Repository {
	root, found := checkout.RootFor(dir, l.home)
	if own, _ := checkout.GitDirs(root); !found || !exists(own+"/HEAD") { // a sandbox may put an empty .git anywhere
		return nil
	}
	if l.opened[root] == nil {
		l.opened[root] = gitstate.Open(l.ctx, root)
	}
	return l.opened[root]
}

// Expect announces a stake, so that one question to git covers all of them.
func (l *Look) Expect(stake Stake) {
	l.doomed = append(l.doomed, stake.Path)
	if repository := l.Repository(stake.Path); repository != nil && !stake.Git {
		l.expected[repository.Root] = append(l.expected[repository.Root], stake.Path)
	}
}

// Count returns what would be lost of a stake.
func (l *Look) Count(stake Stake) (Loss, error) {
	c := counter{Look: l, Stake: stake, Loss: Loss{Files: Files{}}}
	repository := l.Repository(stake.Path)
	var err error
	switch {
	case repository != nil:
		if err = c.checkout(repository); err == nil {
			c.dropUnresolved(repository)
			c.dropByproducts(repository)
			c.dropCopies(repository)
		}
	case stake.Git:
		err = fs.ErrNotExist
	case stake.States&gitstate.Untracked != 0:
		err = c.walk(stake.Path, gitstate.Untracked)
	}
	return c.Loss, err
}

func (l *Look) status(repository *gitstate.Repository, stake Stake) (entries []gitstate.Entry, err error) {
	if stake.Git {
		return repository.Status(stake.Path, stake.States, stake.Pathspecs)
	}
	root := repository.Root
	if entries, known := l.statuses[root]; known {
		return entries, nil
	}
	magic := ":(literal)"
	if ignoresCase(root) {
		magic = ":(literal,icase)"
	}
	var pathspecs []string
	for _, name := range l.expected[root] {
		if name == root || len(pathspecs) == gitstate.MaxPathspecs {
			pathspecs = nil // the whole checkout
			break
		}
		pathspecs = append(pathspecs, magic+name[len(root)+1:])
	}
	if entries, err = repository.Status(root, gitstate.Edited|gitstate.Untracked, pathspecs); err == nil {
		l.statuses[root] = entries
	}
	return entries, err
}

func ignoresCase(root string) bool { return exists(root + "/.GIT") }

type counter struct {
	*Look
	Stake
	Loss
	// top is the root of the checkout, ignored what git ignores in it, conflicted what a merge has left unresolved, and
	// added what only the index has.
	top                        string
	ignored, conflicted, added map[string]bool
}

func (c *counter) checkout(repository *gitstate.Repository) error {
	entries, err := c.status(repository, c.Stake)
	if err != nil {
		return err
	}
	c.note(repository.Root, entries)
	for _, entry := range entries {
		if name := c.overlap(c.top + "/" + entry.Path); name != "" && c.takes(entry, name) {
			if err := c.walk(name, entry.State&c.States); err != nil {
				return err
			}
		}
	}
	if !c.Git && paths.IsDirectory(c.Path) {
		for _, root := range repository.Submodules() {
			if paths.Within(root, c.Path) {
				if err := c.nested(root); !errors.Is(err, fs.SkipDir) {
					return err
				}
			}
		}
	}
	if !c.Git && c.Hits == nil && c.Path == c.top && paths.IsDirectory(c.top+"/.git") && !c.made(c.top+"/.git/config") {
		c.Commits, err = repository.Unpushed()
	}
	return err
}

func (c *counter) note(top string, entries []gitstate.Entry) {
	c.top, c.ignored, c.conflicted, c.added = top, map[string]bool{}, map[string]bool{}, map[string]bool{}
	for _, entry := range entries {
		if name := c.top + "/" + entry.Path; entry.State == gitstate.Ignored {
			c.ignored[name] = true
		} else if entry.State&gitstate.Conflicted != 0 {
			c.conflicted[name] = true
		} else if entry.IsAdded {
			c.added[name] = true
		}
	}
}

// overlap returns the part of an entry that is at stake, or "".
func (c *counter) overlap(name string) string {
	within := func(name, dir string) bool {
		return paths.Within(name, dir) || paths.Within(strings.ToLower(name), strings.ToLower(dir)) && ignoresCase(c.top)
	}
	switch {
	case c.Git || within(name, c.Path):
		return name
	case within(c.Path, name):
		return c.Path
	}
	return ""
}

// takes judges an entry by its state and by the folders that it lies in.
func (c *counter) takes(entry gitstate.Entry, name string) bool {
	folders, whole := path.Dir(name[len(c.top):]), name == c.top+"/"+entry.Path
	switch {
	case entry.State&c.States == 0, c.Git && entry.SkipsWorktree, c.Flat && entry.IsFolder, InToolFolder(folders),
		entry.State == gitstate.Ignored && inFrameworkFolder(name):
		return false
	case entry.State == gitstate.Ignored:
		if !entry.IsFolder || !whole && Precious(name) {
			return Precious(name) || !hasPart(folders, outputFolders+" "+ignoredFolders)
		}
		return !hasPart(folders, outputFolders) && (whole || !isOutputFolder(c.top+"/"+entry.Path, entry.State))
	case entry.State == gitstate.Untracked:
		return !entry.IsFolder || whole || !isOutputFolder(c.top+"/"+entry.Path, entry.State)
	}
	return !hasPart(folders, "dist generated")
}

// walk counts the files at or under a path, which are all in one state.
func (c *counter) walk(start string, state gitstate.State) error {
	return filepath.WalkDir(start, func(name string, entry fs.DirEntry, err error) error {
		name = filepath.ToSlash(name)
		ignored := state != gitstate.Ignored && c.ignored[name] // it has an entry of its own
		switch {
		case c.ctx.Err() != nil:
			return c.ctx.Err()
		case len(c.Files) >= Many:
			return fs.SkipAll
		case entry == nil || err != nil && entry.IsDir():
			return fs.SkipDir // what cannot be listed cannot be deleted
		case !entry.IsDir():
			if !ignored {
				c.count(name, entry, state)
			}
		case ignored:
			return fs.SkipDir
		case isOutputFolder(name, state):
			c.dotenvsIn(name, state)
			return fs.SkipDir
		case exists(name + "/.git"):
			return c.nested(name)
		}
		return nil
	})
}

// dotenvsIn counts the settings that someone has put beside a built program, unless the build copied the project's.
func (c *counter) dotenvsIn(output string, state gitstate.State) {
	if !IsNamedForOutput(output) {
		return
	}
	for base := range DotenvFiles.All() {
		name := output + "/" + base
		if info, err := os.Lstat(name); err == nil && !isCopyOfDotenv(name, info) {
			c.count(name, fs.FileInfoToDirEntry(info), state)
		}
	}
}

// nested counts a checkout that lies in a folder at stake, and returns fs.SkipDir if that went well.
func (c *counter) nested(root string) error {
	if c.Git && !c.Nested {
		return fs.SkipDir
	}
	stake := c.Stake
	stake.Git, stake.Path, stake.States = false, root, gitstate.Edited|gitstate.Untracked|gitstate.Ignored
	inner, err := NewLook(c.ctx, c.home, c.work).Count(stake)
	if err != nil {
		return err
	}
	maps.Copy(c.Files, inner.Files)
	c.Commits += inner.Commits
	return fs.SkipDir
}

func (c *counter) count(name string, entry fs.DirEntry, state gitstate.State) {
	if c.Safe != nil {
		state &^= c.Safe(name, c.added[name])
	}
	if state != 0 && c.isOnlyCopy(name, entry, state) {
		c.Files[name] = state
	}
}

func (c *counter) isOnlyCopy(name string, entry fs.DirEntry, state gitstate.State) bool {
	if !entry.Type().IsRegular() || Disposable(entry.Name()) || c.Hits != nil && !c.Hits(name) {
		return false
	}
	if c.OnlyPrecious && state == gitstate.Ignored && !Precious(name) && !InDataFolder(name[len(c.top):]) {
		return false
	}
	info, err := entry.Info()
	if err != nil || info.Size() == 0 {
		return false
	}
	isNew, named := state&(gitstate.Untracked|gitstate.Ignored) != 0, slices.Contains(c.Named, name)
	if isNew && (c.work.madeBy(name, info, named) || named && c.top != "" && isToolState(name[len(c.top):], info.Size())) {
		return false
	}
	return !isMade(name, state)
}

func (c *counter) made(name string) bool {
	info, err := os.Lstat(name)
	return err == nil && c.work.Made(name, info)
}
