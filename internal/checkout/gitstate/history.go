package gitstate

import (
	"errors"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
)

// maxFile is the most that is read of a working file.
const maxFile = 4 << 20

// Resolve returns the commit that a revision names, or "".
func (r *Repository) Resolve(revision string) (string, error) {
	if strings.HasPrefix(revision, "-") {
		return "", errors.New("not a revision")
	}
	id, err := r.recall("rev-parse", "--quiet", "--verify", revision+"^{commit}")
	if foundNothing(err) {
		return "", nil
	}
	return strings.TrimSpace(id), err
}

// IsAncestor reports whether a revision leads to another, older one.
func (r *Repository) IsAncestor(older, newer string) bool {
	_, err := r.recall("merge-base", "--is-ancestor", "--end-of-options", older, newer)
	return err == nil
}

// Picks returns the commit that a revision names, or those of a range.
func (r *Repository) Picks(revisions string) []string {
	commits, _ := r.recall("rev-list", "--no-walk", "--end-of-options", revisions, "--")
	return strings.Fields(commits)
}

// Branch returns the name of the branch that is checked out, or "".
func (r *Repository) Branch() string {
	name, _ := r.recall("symbolic-ref", "--quiet", "HEAD")
	return strings.TrimPrefix(strings.TrimSpace(name), "refs/heads/")
}

// CommittedDetached reports whether no branch is checked out, and a commit was made since the latest checkout. It starts no program.
func (r *Repository) CommittedDetached() bool {
	own, _ := checkout.GitDirs(r.Root)
	if strings.HasPrefix(regularfile.Text(filepath.Join(own, "HEAD"), maxFile), "ref:") {
		return false
	}
	log := regularfile.Text(filepath.Join(own, "logs", "HEAD"), maxFile)
	return strings.LastIndex(log, "\tcommit") > strings.LastIndex(log, "\tcheckout:")
}

// Branches returns the local ones that match one of the globs, or else all.
func (r *Repository) Branches(globs []string) ([]string, error) {
	names, err := r.git(r.Root, "", append([]string{"branch", "--list", "--format=%(refname:lstrip=2)", "--"}, globs...)...)
	return strings.Fields(names), err
}

// Gone returns the branches whose upstream has been deleted, and the worktrees in which they are checked out.
func (r *Repository) Gone() (branches, worktrees []string, err error) {
	lines, err := r.git(r.Root, "", "for-each-ref", "--format=%(upstream:track) %(refname:lstrip=2) %(worktreepath)", "refs/heads")
	for line := range strings.Lines(lines) {
		if rest, isGone := strings.CutPrefix(strings.TrimSpace(line), "[gone] "); isGone {
			branch, worktree, isCheckedOut := strings.Cut(rest, " ")
			if branches = append(branches, branch); isCheckedOut && worktree != r.Root {
				worktrees = append(worktrees, worktree)
			}
		}
	}
	return branches, worktrees, err
}

// Setting returns a value of git's configuration, or "".
func (r *Repository) Setting(key string) string {
	text, _ := r.git(r.Root, "", "config", "--get", key)
	return strings.TrimSpace(text)
}

// HasCommitHook reports whether a hook could turn a commit down.
func (r *Repository) HasCommitHook() bool {
	_, common := checkout.GitDirs(r.Root)
	dir := filepath.Join(common, "hooks")
	listing, _ := r.recall("config", "-z", "--path", "--get-all", "core.hooksPath")
	if set := strings.FieldsFunc(listing, isNul); len(set) > 1 { // the last is the one that turns them off for the look
		if dir = set[len(set)-2]; !filepath.IsAbs(dir) {
			dir = filepath.Join(r.Root, dir)
		}
	}
	return slices.ContainsFunc([]string{"pre-commit", "commit-msg"}, func(hook string) bool {
		info, err := os.Stat(filepath.Join(dir, hook))
		return err == nil && (info.Mode()&0o111 != 0 || runtime.GOOS == "windows")
	})
}

// Objects returns the content of each object, by its id or as REVISION:PATH. One that is missing is empty.
func (r *Repository) Objects(names ...string) ([]string, error) {
	output, err := r.catFile("--batch=%(objectsize)", names)
	contents := make([]string, len(names))
	for i := range contents {
		header, rest, _ := strings.Cut(output, "\n")
		if size, err := strconv.Atoi(header); err == nil && size < len(rest) {
			contents[i], rest = rest[:size], rest[size+1:]
		}
		output = rest
	}
	return contents, err
}

func (r *Repository) catFile(format string, names []string) (string, error) {
	if strings.Contains(strings.Join(names, ""), "\n") {
		return "", errors.New("a name has a line break")
	}
	return r.git(r.Root, strings.Join(names, "\n")+"\n", "cat-file", "--buffer", format)
}

// Added returns the files that a revision has and the index lacks, among those that the pathspecs match from dir.
func (r *Repository) Added(dir, revision string, pathspecs []string) (files []string) {
	if strings.HasPrefix(revision, "-") {
		return nil
	}
	names, _ := r.git(dir, "", append([]string{"diff-index", "--cached", "-z", "--name-only", "--no-renames", "--diff-filter=D", revision, "--"}, pathspecs...)...)
	for name := range strings.FieldsFuncSeq(names, isNul) {
		files = append(files, r.Root+"/"+name)
	}
	return files
}

// Unpushed counts the commits and stashes that no remote is known to have.
func (r *Repository) Unpushed() (int, error) {
	count, err := r.git(r.Root, "", "rev-list", "--count", "--branches", "--glob=refs/stas[h]", "--not", "--remotes")
	if err != nil {
		return 0, err
	}
	return strconv.Atoi(strings.TrimSpace(count))
}

// Remainder is what will be left of a repository's branches and tags.
type Remainder struct {
	GoneBranches, GoneTags []string
	// Keepers are more revisions that stay, and Picked the commits that are copied one by one.
	Keepers, Picked []string
}

// Stranded counts the commits that only tip leads to.
// It is zero where a keeper has their changes all the same, as after a rebase or a squashed merge.
func (r *Repository) Stranded(tip string, stays Remainder) (int, error) {
	args := []string{"rev-list", "--ignore-missing", "--topo-order", tip, "--not", "--remotes"}
	output, err := r.git(r.Root, "", slices.Concat(args, allBut("--tags", stays.GoneTags), allBut("--branches", stays.GoneBranches), stays.Keepers, []string{"--"})...)
	commits := slices.DeleteFunc(strings.Fields(output), func(commit string) bool { return slices.Contains(stays.Picked, commit) })
	if err != nil || len(commits) == 0 {
		return 0, err
	}
	if len(commits) == 1 && r.isAutomaticMerge(commits[0]) {
		return 0, nil
	}
	added, err := r.addedLines(commits[len(commits)-1]+"^", commits[0])
	for _, keeper := range stays.Keepers {
		if err == nil && r.revisionHas(keeper, added) {
			return 0, nil
		}
	}
	return len(commits), r.ctx.Err()
}

// isAutomaticMerge reports whether a commit has two parents, and nothing that neither of them has.
func (r *Repository) isAutomaticMerge(commit string) bool {
	if second, _ := r.Resolve(commit + "^2"); second == "" {
		return false
	}
	patch, err := r.git(r.Root, "", "diff-tree", "-r", "--cc", "--no-commit-id", "--no-ext-diff", "--no-textconv", commit, "--")
	return err == nil && patch == ""
}

// allBut returns the options for the refs of one kind, less some names.
func allBut(kind string, names []string) (options []string) {
	for _, name := range names {
		options = append(options, "--exclude="+name)
	}
	return append(options, kind)
}

func (r *Repository) revisionHas(revision string, added []addition) bool {
	if len(added) == 0 {
		return true
	}
	names := make([]string, len(added))
	for i, file := range added {
		names[i] = revision + ":" + file.path
	}
	contents, err := r.Objects(names...)
	for i, file := range added {
		if err != nil || !file.isIn(contents[i]) {
			return false
		}
	}
	return true
}

// HasStash reports whether there is one.
func (r *Repository) HasStash() bool {
	newest, _ := r.Resolve("refs/stash")
	return newest != ""
}

// Unapplied counts the files of a stash, or without a name of all stashes, whose changes are not in the working tree.
func (r *Repository) Unapplied(stash string) (count int, err error) {
	if newest, err := r.Resolve("refs/stash"); newest == "" {
		return 0, err
	}
	if stash == "" {
		if stash, err = r.git(r.Root, "", "rev-list", "--walk-reflogs", "refs/stash", "--"); err != nil {
			return 0, err
		}
	}
	for name := range strings.FieldsSeq(stash) {
		files, err := r.unapplied(name)
		if err != nil {
			return 0, err
		}
		count += files
	}
	return count, nil
}

func (r *Repository) unapplied(stash string) (count int, err error) {
	added, err := r.addedLines(stash+"^", stash)
	if untracked, _ := r.Resolve(stash + "^3"); untracked != "" && err == nil {
		var more []addition
		more, err = r.addedLines("--root", untracked)
		added = append(added, more...)
	}
	for _, file := range added {
		if !file.isIn(regularfile.Text(r.Root+"/"+file.path, maxFile)) {
			count++
		}
	}
	return count, err
}

// addition is the lines that a change adds to a file.
type addition struct {
	path  string
	lines []string
}

func (a addition) isIn(content string) bool {
	present := map[string]bool{}
	for line := range strings.Lines(content) {
		present[strings.TrimSpace(line)] = true
	}
	return !slices.ContainsFunc(a.lines, func(line string) bool { return !present[line] })
}

func (r *Repository) addedLines(from, to string) (added []addition, err error) {
	patch, err := r.git(r.Root, "", "diff-tree", "-r", "-p", "-U0", "--text", "--no-ext-diff", "--no-textconv", "--no-prefix",
		"--ignore-submodules", from, to, "--")
	inHeader := false
	for line := range strings.Lines(patch) {
		switch {
		case strings.HasPrefix(line, "diff "), strings.HasPrefix(line, "@@"):
			inHeader = line[0] == 'd'
		case inHeader && strings.HasPrefix(line, "+++ "):
			added = append(added, addition{path: strings.TrimSpace(line[len("+++ "):])})
		case line[0] == '+' && len(added) > 0:
			file := &added[len(added)-1]
			file.lines = append(file.lines, strings.TrimSpace(line[1:]))
		}
	}
	return added, err
}
