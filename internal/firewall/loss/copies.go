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
	"unicode"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// A few files are looked for among git's objects. One of a line or so may be there by chance.
const maxCompared, minComparedSize, maxComparedSize = 32, 64, 1 << 20

// blobID returns git's name for a file's content, or nil if the file is empty or too large.
func blobID(file string) []byte {
	text := regularfile.Text(file, maxComparedSize)
	if text == "" || len(text) == maxComparedSize {
		return nil
	}
	id := sha1.Sum(fmt.Appendf(nil, "blob %d\x00%s", len(text), text)) //nolint:gosec // as above
	return id[:]
}

// dropCopies takes out the files whose very content git holds, as in a stash or on another branch, or that have a twin.
// Of a file that the call names, git need only hold what it was before the session's own edits.
func (c *counter) dropCopies(repository *gitstate.Repository) {
	if len(c.Files) > maxCompared {
		return
	}
	maps.DeleteFunc(c.Files, func(file string, _ gitstate.State) bool { return !c.Git && c.hasTwin(file) })
	var files, ids []string
	lookFor := func(file string, id []byte) {
		if len(id) > 0 {
			files, ids = append(files, file), append(ids, hex.EncodeToString(id))
		}
	}
	for file, state := range c.Files {
		if info, err := os.Lstat(file); err == nil && info.Size() >= minComparedSize && state&gitstate.Staged == 0 {
			lookFor(file, blobID(file))
		}
		if slices.Contains(c.Named, file) && state == gitstate.Edited {
			lookFor(file, c.work.before(file))
		}
	}
	if len(ids) == 0 {
		return
	}
	contents, _ := repository.Objects(ids...) // without an answer they all count
	for i, content := range contents {
		if content != "" {
			delete(c.Files, files[i])
		}
	}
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
	if !c.OnlyResolved {
		return
	}
	var files, merged []string
	for file := range c.Files {
		if !c.work.changedByAgent(file) {
			files, merged = append(files, file), append(merged, "AUTO_MERGE:"+file[len(repository.Root)+1:])
		}
	}
	clear(c.Files)
	versions, _ := repository.Objects(merged...)
	for i, version := range versions {
		if version != "" && len(version) < maxComparedSize && withoutLayout(regularfile.Text(files[i], maxComparedSize)) != withoutLayout(version) {
			c.Files[files[i]] = gitstate.Conflicted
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
