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
	"unicode"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	// maxTwins is how many files are looked for under other names. One of a line or so may be there by chance.
	maxTwins, minComparedSize, maxComparedSize = 32, 64, 1 << 20
	// maxHashed bounds the bytes of all files, and maxLookups the pairs of a file and a commit.
	maxHashed, maxLookups = 16 << 20, 4096
)

// blobID returns git's name for a file's content, or nil if the file is empty or too large.
func blobID(file string) []byte {
	text := regularfile.Text(file, maxComparedSize)
	if text == "" || len(text) == maxComparedSize {
		return nil
	}
	id := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)) //nolint:gosec // as above
	return id[:]
}

// dropCopies takes out the files that have a twin, or whose very content a commit or a stash holds.
func (c *counter) dropCopies(repository *gitstate.Repository) {
	if len(c.Files) <= maxTwins && !c.Git {
		maps.DeleteFunc(c.Files, func(file string, _ gitstate.State) bool { return c.hasTwin(file) })
	}
	if len(c.Files) == 0 || len(c.Files) >= Many {
		return
	}
	all := c.versions(repository)
	held := c.held(repository, all)
	for _, v := range all {
		if (v.staged == "" || held[v.staged]) && (c.Files[v.file] == gitstate.Staged && v.staged != "" || held[v.working] || held[v.before]) {
			delete(c.Files, v.file)
		}
	}
}

// versions are the ids of what would go of a file, as far as git has such objects. Of a file that the call names, git
// need only hold what it was before the session's own edits.
type versions struct{ file, path, working, before, staged string }

func (c *counter) versions(repository *gitstate.Repository) (all []versions) {
	var names []string
	room := int64(maxHashed)
	for file, state := range c.Files {
		v, working, before := versions{file: file, path: file[len(repository.Root)+1:]}, []byte(nil), []byte(nil)
		if info, err := os.Lstat(file); err == nil && state != gitstate.Staged && info.Size() < room {
			working, room = blobID(file), room-min(info.Size(), maxComparedSize)
		}
		if state == gitstate.Edited && slices.Contains(c.Named, file) {
			before = c.work.before(file)
		}
		staged := ""
		if state&gitstate.Staged != 0 {
			staged = ":0:" + v.path
		}
		all, names = append(all, v), append(names, hex.EncodeToString(working), hex.EncodeToString(before), staged)
	}
	ids, err := repository.IDs(names...)
	if err != nil {
		return nil // without an answer they all count
	}
	for i := range all {
		all[i].working, all[i].before, all[i].staged = ids[3*i], ids[3*i+1], ids[3*i+2]
	}
	return slices.DeleteFunc(all, func(v versions) bool { return v.working+v.before+v.staged == "" })
}

// held returns the ids that git would still lead to. It also has objects that nothing leads to, such as those of a stash
// that was popped, or of a file that was once staged.
func (c *counter) held(repository *gitstate.Repository, all []versions) map[string]bool {
	if len(all) == 0 {
		return nil
	}
	keepers := []string{"HEAD"}
	if repository.UnderWay() != "" || c.conflicted { // the merge can be made again
		keepers = append(keepers, gitstate.MergeResult)
	}
	keepers = append(keepers, repository.RecentCommits(!c.DropsStash)...)
	var names []string
	for _, v := range all {
		if c.States&gitstate.Staged == 0 { // the index stays
			names = append(names, ":0:"+v.path)
		}
		for _, keeper := range keepers[:min(len(keepers), maxLookups/len(all))] {
			names = append(names, keeper+":"+v.path)
		}
	}
	ids, _ := repository.IDs(names...)
	held := map[string]bool{}
	for _, id := range ids {
		held[id] = id != ""
	}
	committed := sync.OnceValue(repository.Committed)
	for _, v := range all[:min(len(all), maxTwins)] { // under another name
		if info, err := os.Lstat(v.file); v.working != "" && !held[v.working] && err == nil && info.Size() >= minComparedSize && c.Files[v.file]&gitstate.Edited == 0 {
			held[v.working] = strings.Contains(committed(), v.working)
		}
	}
	return held
}

// dropByproducts takes out the tracked files that a command of the session last changed, if that only laid them out
// anew, as a formatter does, or drew all of them, as a test does with a plot or a screenshot.
func (c *counter) dropByproducts(repository *gitstate.Repository) {
	var files, staged []string
	for file, state := range c.Files {
		info, err := os.Lstat(file)
		if err == nil && state == gitstate.Edited && info.Size() < maxComparedSize && !Precious(file) && c.work != nil && c.work.ranAt(info.ModTime(), false) {
			files, staged = append(files, file), append(staged, ":"+file[len(repository.Root)+1:])
		}
	}
	if len(files) == 0 {
		return
	}
	versions, _ := repository.Objects(staged...) // without an answer they all count
	for i, version := range versions {
		text := regularfile.Text(files[i], maxComparedSize)
		if version != "" && (isRendered(files[i]) || withoutLayout(text) == withoutLayout(version)) {
			delete(c.Files, files[i])
		}
	}
}

// dropUnresolved takes out what is still as the merge left it, by git's record of that, and what an agent has resolved.
func (c *counter) dropUnresolved(repository *gitstate.Repository) {
	if !c.OnlyResolved || len(c.Files) == 0 {
		return
	}
	var files, names []string
	for file := range c.Files {
		if below := file[len(repository.Root)+1:]; !c.work.changedByAgent(file) {
			files, names = append(files, file), append(names, gitstate.MergeResult+":"+below, "HEAD:"+below)
		}
	}
	clear(c.Files)
	versions, err := repository.Objects(names...)
	for i, file := range files {
		version := versions[2*i]
		if version == "" && !c.conflicted {
			version = versions[2*i+1]
		}
		if err == nil && version != "" && len(version) < maxComparedSize && withoutLayout(regularfile.Text(file, maxComparedSize)) != withoutLayout(version) {
			c.Files[file] = gitstate.Conflicted
		}
	}
}

func (c *counter) dropOutOfTheWay(repository *gitstate.Repository) {
	if c.Incoming == "" || len(c.Files) == 0 {
		return
	}
	var files, names []string
	for file := range c.Files {
		files, names = append(files, file), append(names, c.Incoming+":"+file[len(repository.Root)+1:])
	}
	ids, _ := repository.IDs(names...)
	for i, id := range ids {
		if id == "" {
			delete(c.Files, files[i])
		}
	}
}

func isRendered(file string) bool {
	return words.List(".pdf .png .jpg .jpeg .gif .webp").Has(strings.ToLower(path.Ext(file)))
}

func withoutLayout(text string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) || strings.ContainsRune(`,;'"()`, r) {
			return -1
		}
		return r
	}, text)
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
