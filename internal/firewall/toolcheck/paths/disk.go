package paths

import (
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout"
)

// MaxLength is the longest path that a system accepts.
const MaxLength = 4096

// maxLinks stops a loop of symbolic links, as the kernel does.
const maxLinks = 40

// Link records a symbolic link that the call would create.
func (m *Map) Link(name, target string) {
	if m.links == nil {
		m.links = map[string]string{}
	}
	m.links[name] = target
}

// Follow resolves the symbolic links in name. The result is spelt as the workspace and home are, if those are links.
func (m *Map) Follow(name string) string {
	name = m.respell(name)
	resolved := m.resolve(name, 0)
	if resolved == name {
		return name
	}
	for _, root := range []string{m.Workspace, m.Home} {
		if target := m.resolve(root, 0); Within(resolved, target) {
			return path.Join(root, resolved[len(target):])
		}
	}
	return resolved
}

// respell gives a path the letter case of the workspace and the home, where the disk does not tell the two apart.
func (m *Map) respell(name string) string {
	for _, root := range []string{m.Workspace, m.Home} {
		length := min(len(name), len(root))
		if typed, own := name[:length], root[:length]; typed != own && strings.EqualFold(typed, own) && m.ignoresCase(typed, own) {
			return own + name[length:]
		}
	}
	return name
}

// ignoresCase looks if it can. Otherwise it goes by what is usual on Windows and macOS.
func (m *Map) ignoresCase(typed, own string) bool {
	known, err := os.Stat(Native(own))
	if err != nil {
		return HasDrive(m.Home) || strings.HasPrefix(m.Home, "/Users/")
	}
	other, err := os.Stat(Native(typed))
	return err == nil && os.SameFile(known, other)
}

// FollowParent is Follow for acts on a link itself, such as removing it.
func (m *Map) FollowParent(name string) string {
	if name = m.respell(name); name == m.Workspace || name == m.Home {
		return name
	}
	return path.Join(m.Follow(path.Dir(name)), path.Base(name))
}

func (m *Map) resolve(name string, followed int) string {
	// The links in /dev and /proc are those of this process, not of the one that is judged.
	if len(name) <= 1 || len(name) > MaxLength || followed > maxLinks || name == "/dev" || name == "/proc" {
		return name
	}
	if dir := m.resolve(path.Dir(name), followed); dir != path.Dir(name) {
		name = path.Join(dir, path.Base(name))
	}
	target, known := m.links[name]
	if !known && !Within(name, "/dev") && !Within(name, "/proc") {
		target, _ = os.Readlink(Native(name))
		m.Link(name, target)
	}
	if target == "" {
		return name
	}
	// A loop then meets a plain name, however many ways lead into it.
	m.links[name] = ""
	resolved := m.resolve(Abs(path.Dir(name), m.Home, filepath.ToSlash(target)), followed+1)
	m.links[name] = resolved
	return resolved
}

// MayBeFile reports whether a file could be at name: one is, or the workspace is not on this machine to look at.
func (m *Map) MayBeFile(name string) bool { return IsFile(name) || !IsDirectory(m.Workspace) }

// IsFile reports whether a regular file is at name.
func IsFile(name string) bool {
	info, err := os.Stat(Native(name))
	return err == nil && info.Mode().IsRegular()
}

// IsDirectory reports whether a directory is at name.
func IsDirectory(name string) bool {
	info, err := os.Stat(Native(name))
	return err == nil && info.IsDir()
}

// inRepository reports whether name lies elsewhere in the workspace's repository, or in a linked worktree of any.
// Those are made for one task, and their history is kept in another place. For an agent that was started in the home,
// each checkout there counts, hidden folders apart.
func (m *Map) inRepository(name string) bool {
	if len(name) > MaxLength {
		return false
	}
	if !IsDirectory(m.Workspace) {
		return m.seemsInRepository(name)
	}
	other := m.repositoryOf(path.Dir(name))
	if other == "" || other == m.repositoryOf(m.Workspace) {
		return other != ""
	}
	if m.Workspace == m.Home && Within(name, m.Home) && !strings.Contains(name[len(m.Home):], "/.") {
		return true
	}
	root, _ := checkout.RootFor(Native(path.Dir(name)), Native(m.Home))
	own, shared := checkout.GitDirs(root)
	return own != shared
}

// seemsInRepository goes by where worktrees are usually kept, for want of a disk to look at.
func (m *Map) seemsInRepository(name string) bool {
	if _, below, found := strings.Cut(name, "worktrees/"); found && strings.Contains(below, "/") {
		return true
	}
	main, _, found := strings.Cut(m.Workspace, "/.")
	return found && strings.Contains(m.Workspace, "worktrees/") && !Within(m.Home, main) && Within(name, main)
}

func (m *Map) repositoryOf(dir string) string {
	repository, known := m.repositories[dir]
	if known {
		return repository
	}
	// A repository of dotfiles does not make the home a workspace.
	if root, found := checkout.RootFor(Native(dir), Native(m.Home)); found && dir != m.Home && len(root) > 1 {
		_, shared := checkout.GitDirs(root)
		repository = m.Follow(Abs("/", m.Home, filepath.ToSlash(shared)))
	}
	if m.repositories == nil {
		m.repositories = map[string]string{}
	}
	m.repositories[dir] = repository
	return repository
}
