package loss

import (
	"os"
	"path"
	"strings"
	"unicode"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// The changes that nobody has made by hand.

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
		if below := file[len(repository.Root)+1:]; !c.work.ChangedByAgent(file) {
			files, names = append(files, file), append(names, gitstate.MergeResult+":"+below, "HEAD:"+below)
		}
	}
	clear(c.Files)
	versions, err := repository.Objects(names...)
	for i, file := range files {
		version := versions[2*i]
		if version == "" && !c.conflicted[file] {
			version = versions[2*i+1]
		}
		if err == nil && version != "" && len(version) < maxComparedSize && withoutLayout(regularfile.Text(file, maxComparedSize)) != withoutLayout(version) {
			c.Files[file] = gitstate.Conflicted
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
