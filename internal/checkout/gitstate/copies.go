package gitstate

import (
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
)

// So many tips of branches, latest commits of the current one, and stashes are searched for a copy.
const maxTips, maxAncestors, maxStashes = 40, 20, 8

// These stand in the place of a revision.
const (
	Index = ":0"
	// Ours is what the index had of a file before its conflict.
	Ours = ":2"
	// MergeResult is what the merge under way has put in the working files, with its conflict markers.
	MergeResult = "AUTO_MERGE"
)

const rebaseFolder = "rebase-merge"

// UnderWay returns the subcommand that has stopped halfway, such as merge, or "".
func (r *Repository) UnderWay() string {
	own, _ := checkout.GitDirs(r.Root)
	// A rebase makes use of the others.
	for _, sign := range [][2]string{{"rebase", rebaseFolder}, {"merge", "MERGE_HEAD"}, {"cherry-pick", "CHERRY_PICK_HEAD"}, {"revert", "REVERT_HEAD"}} {
		if _, err := os.Lstat(filepath.Join(own, sign[1])); err == nil {
			return sign[0]
		}
	}
	return ""
}

// IsSquashing reports whether a squashed merge waits for its commit.
func (r *Repository) IsSquashing() bool {
	own, _ := checkout.GitDirs(r.Root)
	_, err := os.Lstat(filepath.Join(own, "SQUASH_MSG"))
	return err == nil
}

// Rebased returns the branch to which an aborted rebase goes back, or "".
func (r *Repository) Rebased() string {
	own, _ := checkout.GitDirs(r.Root)
	branch, isBranch := strings.CutPrefix(regularfile.Text(filepath.Join(own, rebaseFolder, "head-name"), maxFile), "refs/heads/")
	if !isBranch {
		return ""
	}
	return strings.TrimSpace(branch)
}

// IDs returns the id of each object, by its id or as REVISION:PATH. One that is missing has none.
func (r *Repository) IDs(names ...string) ([]string, error) {
	output, err := r.catFile("--batch-check=%(objectname)", names)
	ids := make([]string, len(names))
	for i := range ids {
		if ids[i], output, _ = strings.Cut(output, "\n"); strings.Contains(ids[i], " ") {
			ids[i] = ""
		}
	}
	return ids, err
}

// RecentCommits returns those from which files are most likely to have been taken. A branch or a stash leads to each.
func (r *Repository) RecentCommits(withStashes bool) (commits []string) {
	list := func(args ...string) []string {
		output, _ := r.git(r.Root, "", args...) // without an answer, nothing counts as a copy
		return strings.Fields(output)
	}
	if withStashes {
		commits = list("rev-list", "--ignore-missing", "--walk-reflogs", "--max-count="+strconv.Itoa(maxStashes), "refs/stash", "--")
		for _, stash := range slices.Clone(commits) {
			commits = append(commits, stash+"^3") // its untracked files
		}
	}
	tips := list("for-each-ref", "--format=%(objectname)", "--sort=-committerdate", "--count="+strconv.Itoa(maxTips), "refs/heads", "refs/remotes", "refs/tags")
	ancestors := list(slices.Concat([]string{"rev-list", "--ignore-missing", "--max-count=" + strconv.Itoa(maxAncestors), "HEAD"}, tips[:min(len(tips), 2)], []string{"--"})...)
	return slices.Concat(commits, tips, ancestors)
}

// Committed returns a path for the id of each file of the last commit.
func (r *Repository) Committed() map[string]string {
	listing, _ := r.git(r.Root, "", "ls-tree", "-r", "-z", "HEAD")
	files := map[string]string{}
	for entry := range strings.FieldsFuncSeq(listing, isNul) {
		about, name, _ := strings.Cut(entry, "\t")
		files[about[strings.LastIndexByte(about, ' ')+1:]] = name
	}
	return files
}
