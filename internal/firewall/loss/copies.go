package loss

import (
	"crypto/sha1" //nolint:gosec // it is how git names a file's content
	"encoding/hex"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

const (
	// maxTwins is how many files are compared with those beside them. One of a line or so may equal another by chance.
	maxTwins, minComparedSize, maxComparedSize = 32, 64, 1 << 20
	// maxHashed bounds the bytes of all files, and maxLookups the pairs of a file and a commit.
	maxHashed, maxLookups = 16 << 20, 4096
)

// blobID returns git's name for a file's content, or "" if the file is empty or too large.
func blobID(file string) string {
	text := regularfile.Text(file, maxComparedSize)
	if text == "" || len(text) == maxComparedSize {
		return ""
	}
	id := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)) //nolint:gosec // as above
	return hex.EncodeToString(id[:])
}

// dropCopies takes out the files that have a twin, or whose very content a commit or a stash holds.
func (c *counter) dropCopies(repository *gitstate.Repository) {
	if len(c.Files) <= maxTwins && !c.Git {
		maps.DeleteFunc(c.Files, func(file string, _ gitstate.State) bool { return c.hasTwin(file) })
	}
	if len(c.Files) == 0 || len(c.Files) >= Many {
		return
	}
	all := c.candidates(repository)
	if len(all) == 0 {
		return
	}
	keepers := c.keepers(repository)
	keepers = keepers[:min(len(keepers), maxLookups/len(all))]
	var names []string
	isMerging := repository.UnderWay() != "" || repository.IsSquashing()
	for _, file := range all {
		for _, keeper := range keepers {
			// A merge can be made again. A stash may have been applied on top of staged work, which its result then holds too.
			if keeper == gitstate.MergeResult && !isMerging && !c.conflicted[file.name] {
				keeper = "HEAD"
			}
			names = append(names, keeper+":"+file.path)
		}
	}
	ids, err := repository.IDs(names...)
	if err != nil {
		return // without an answer they all count
	}
	committed := sync.OnceValue(repository.Committed)
	for i, file := range all {
		if c.isHeld(file, ids[i*len(keepers):][:len(keepers)]) || c.isCommittedElsewhere(file, committed) {
			delete(c.Files, file.name)
		}
	}
}

// candidate is a file of which git may have a copy.
type candidate struct {
	// name is absolute, and path is below the root.
	name, path string
	// working and staged are the ids of what would go, as far as git has such objects.
	working, staged string
	// editedSince is nil unless the call names the file, and the session was the last to change it.
	editedSince func(id string) bool
}

func (c *counter) candidates(repository *gitstate.Repository) (all []candidate) {
	var names []string
	room := int64(maxHashed)
	for name, state := range c.Files {
		file, working, staged := candidate{name: name, path: name[len(repository.Root)+1:]}, "", ""
		if info, err := os.Lstat(name); err == nil && info.Size() < room {
			working, room = blobID(name), room-min(info.Size(), maxComparedSize)
		}
		if c.conflicted[name] {
			staged = gitstate.Ours + ":" + file.path
		} else if state&gitstate.Staged != 0 {
			staged = gitstate.Index + ":" + file.path
		}
		if state&(gitstate.Edited|gitstate.Staged) != 0 && slices.Contains(c.Named, name) {
			file.editedSince = c.work.ownEdits(name)
		}
		all, names = append(all, file), append(names, working, staged)
	}
	ids, _ := repository.IDs(names...)
	for i := range all {
		all[i].working, all[i].staged = ids[2*i], ids[2*i+1]
	}
	return slices.DeleteFunc(all, func(file candidate) bool { return file.working+file.staged == "" && file.editedSince == nil })
}

// keepers returns the revisions that outlast the call. An object that none of them leads to is no copy, such as that of a
// stash which was popped, or of a file that was once staged.
func (c *counter) keepers(repository *gitstate.Repository) []string {
	keepers := []string{"HEAD", gitstate.MergeResult}
	if c.States&gitstate.Staged == 0 {
		keepers = append(keepers, gitstate.Index)
	}
	return append(keepers, repository.RecentCommits(!c.DropsStash)...)
}

// isHeld takes the ids that the keepers have at a file's path. Of the session's own edits, they need hold only the start.
func (c *counter) isHeld(file candidate, held []string) bool {
	has := func(id string) bool { return id != "" && slices.Contains(held, id) }
	if file.editedSince != nil && slices.ContainsFunc(held, file.editedSince) {
		return file.staged == "" || file.staged == file.working || has(file.staged) || file.editedSince(file.staged)
	}
	return (file.staged == "" || has(file.staged)) && (c.Files[file.name] == gitstate.Staged && file.staged != "" || has(file.working))
}

// isCommittedElsewhere recognises a committed file that has been copied or moved.
func (c *counter) isCommittedElsewhere(file candidate, committed func() map[string]string) bool {
	if file.working == "" || c.Files[file.name]&gitstate.Edited != 0 || file.staged != "" && file.staged != file.working {
		return false
	}
	info, err := os.Lstat(file.name)
	original, found := committed()[file.working]
	return found && err == nil && (info.Size() >= minComparedSize || strings.HasPrefix(path.Base(file.name), path.Base(original)))
}

// hasTwin reports whether a file beside this one has the same content, and outlasts the call.
func (c *counter) hasTwin(file string) bool {
	info, err := os.Lstat(file)
	if err != nil || info.Size() >= maxComparedSize || !slices.Contains(c.doomed, file) {
		return false
	}
	entries, _ := os.ReadDir(path.Dir(file))
	at := slices.IndexFunc(entries, func(entry os.DirEntry) bool {
		twin := path.Join(path.Dir(file), entry.Name())
		if c.ctx.Err() != nil || !entry.Type().IsRegular() {
			return false
		}
		other, err := entry.Info()
		return err == nil && other.Size() == info.Size() && !os.SameFile(info, other) && !Disposable(entry.Name()) &&
			!slices.ContainsFunc(c.doomed, func(dir string) bool { return paths.Within(twin, dir) }) &&
			regularfile.Text(twin, maxComparedSize) == regularfile.Text(file, maxComparedSize)
	})
	if at >= 0 {
		c.work.Disown(path.Join(path.Dir(file), entries[at].Name()))
	}
	return at >= 0
}

// isCopyOfDotenv reports whether a file in a folder of output equals a .env beside that folder, or is older than its namesake there.
func isCopyOfDotenv(file string, info os.FileInfo) bool {
	project := path.Dir(path.Dir(file))
	if original, err := os.Stat(project + "/" + path.Base(file)); err == nil && original.ModTime().After(info.ModTime()) {
		return true
	}
	text := regularfile.Text(file, maxComparedSize)
	for base := range (DotenvFiles + " .env.example").All() {
		if regularfile.Text(project+"/"+base, maxComparedSize) == text {
			return true
		}
	}
	return false
}
