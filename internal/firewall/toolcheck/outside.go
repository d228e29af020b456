package toolcheck

import (
	"errors"
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	changeOutside = "files.change-outside"
	deleteOutside = "files.delete-outside"

	// leftovers are what programs leave lying about.
	leftovers words.List = "*.lock *-lock.json *.pid *.sock *.log *.tmp *.new *.pyc *.hprof *.pdb *.tfplan *.aux *.bbl *.blg *.fls *.fdb_latexmk *.synctex.gz *.out .ds_store singleton*"
)

var (
	agentNotes = withAgents("!*airlock*", func(files agent.Files) string { return files.Notes })
	// installed are the places to which a build copies its program.
	installed    = paths.NewTable("~/bin/*$ ~/go/bin/*$ ~/.*/bin/*$")
	packages     = paths.NewTable("node_modules/* site-packages/* !/usr/lib*")
	serverCaches = paths.NewTable("/var/cache/*/* /var/www/*/cache /var/www/*/*/cache /srv/*/cache /srv/*/*/cache")
	runtimeFiles = paths.NewTable("/run/*.sock /run/*.pid /run/*/*.sock /run/*/*.pid /var/run/*.sock /var/run/*.pid /var/run/*/*.sock /var/run/*/*.pid")
	// states are where programs keep what is not worth a backup.
	states = paths.NewTable("~/.local/state/*/* !*airlock* !*history* !*.db !*.sqlite* !*key* !*.pem !*wallet* !*config*")
)

// removeOutside judges the deletion of a folder outside the workspace.
func (j *judge) removeOutside(name string) {
	detail, parts := "deletes "+name, j.places.Split(name)
	isPlain, output := namesOnePath(name), j.outputAround(name)
	switch {
	case j.isSpare(name), isPlain && len(parts) > 3 && loss.InToolFolder(path.Base(name)) && !j.places.IsSystem(name), isPlain && packages().Has(parts):
	case isPlain && j.looks() && j.isLinkedWorktree(name):
		j.risk("files.delete-unsaved", deleteOutside, detail, loss.Stake{Path: native(name), States: unsaved | gitstate.Staged})
		gitCall{judge: j}.leaveWorktree(name)
	case (isPlain || j.picksSome(name)) && paths.Within(name, j.shell.Dir) && j.inOtherCheckout(name):
		id := deleteOutside
		if j.shell.Source != nil { // that project's own task
			id = "files.delete-unsaved"
		}
		for _, file := range j.expand(name) {
			if j.afford(file) {
				j.risk(id, deleteOutside, detail, loss.Stake{Path: file, States: unsaved})
			}
		}
	case output != "" && j.looks():
		j.risk(deleteOutside, deleteOutside, detail, loss.Stake{Path: native(output), States: unsaved})
	case output != "":
	case isPlain && j.past && paths.Within(name, j.shell.Dir) && j.shell.Host == shell.Local && loss.IsNamedForOutput(name) && len(parts) > 2:
	case isPlain && (j.past || j.looks() && !exists(name)):
		j.reportUnless(deleteOutside, detail, func() bool { // the script is only making sure of a fresh start
			_, made := j.work().Wrote(native(name))
			defer j.did(created, name) // what lies there later is new
			return made || j.seemsOwn(name)
		})
	default:
		j.report(deleteOutside, detail)
	}
}

// builders has, by the name of a folder of output, the files beside it that show which tool fills it.
var builders = map[string]words.List{
	"build": "build.gradle build.gradle.kts pubspec.yaml CMakeLists.txt", "target": "Cargo.toml pom.xml build.sbt", "dist": "package.json pyproject.toml",
}

// outputAround returns the folder of another project's output that a path is or lies in, or "".
func (j *judge) outputAround(name string) string {
	for dir := name; namesOnePath(name) && len(j.places.Split(dir)) > 2 && !j.places.IsSystem(dir); dir = path.Dir(dir) {
		for sign := range builders[path.Base(dir)].All() {
			if j.past && j.shell.Host == shell.Local || j.looks() && j.afford(dir) && paths.IsFile(path.Dir(dir)+"/"+sign) {
				return dir
			}
		}
	}
	return ""
}

// isLinkedWorktree reports whether a folder is a checkout whose history is kept in another.
func (j *judge) isLinkedWorktree(name string) bool {
	own, shared := checkout.GitDirs(native(name))
	return own != shared && !paths.Within(filepath.ToSlash(shared), native(name))
}

// isNoFolder recognises a file or a link, for which rm needs no -r.
func (j *judge) isNoFolder(name string) bool {
	if !j.looks() || !namesOnePath(name) || j.shell.Wrote(name) {
		return false
	}
	info, err := os.Lstat(native(name))
	return err == nil && !info.IsDir()
}

// picksSome reports whether a wildcard stands for files of one folder, but for no hidden ones and not for all where the shell is.
func (j *judge) picksSome(name string) bool {
	dir, last := path.Split(name)
	return namesOnePath(dir) && !strings.ContainsAny(last, paths.Gap+"[") && strings.Count(last, "*") <= 2 && last[0] != '.' && name != j.shell.Dir+"/*"
}

// changeFileOutside judges the end of one file outside the workspace.
func (j *judge) changeFileOutside(verb, name string) {
	switch detail := verb + " " + name; {
	case j.isSpare(name), verb == "overwrites" && j.hasCopied(name):
	case j.hasCopied(name):
		j.reportUnless(changeOutside, detail, func() bool { return j.hasCopied(name) })
	case j.isLeftover(verb, name), j.outputAround(name) != "" && !loss.Precious(name) && !j.inOtherCheckout(name), verb == "overwrites" && j.past && !j.hasDone(read, name): // most such files are new
	case j.looks() && j.weighFileOutside(verb, name):
	case j.disk == nil && j.shell.Host == shell.Local && (verb == "overwrites" || installed().Has(j.places.Split(name))):
		j.reportFor(detail, changeOutside, detail+unseen)
	default:
		j.reportFor(detail, changeOutside, detail)
		j.did(created, name) // what lies there later is new
	}
}

// isLeftover goes by a file's name and place alone.
func (j *judge) isLeftover(verb, name string) bool {
	parts := j.places.Split(name)
	return !j.places.IsSystem(name) && !strings.Contains(name, "*") && leftovers.Matches(strings.ToLower(path.Base(name))) ||
		verb == "deletes" && runtimeFiles().Has(parts) && !strings.HasPrefix(path.Base(name), "*") ||
		j.shell.Host == shell.Local && states().Has(parts) && namesOnePath(name)
}

// weighFileOutside reports whether what is on the disk has settled the matter.
func (j *judge) weighFileOutside(verb, name string) (settled bool) {
	switch files := j.expand(name); {
	case !j.places.IsSystem(name) && holdsNothing(name, verb):
	case verb == "deletes" && len(files) > 0 && files[0] != native(name):
		for _, file := range files {
			if j.afford(file) && !j.made(file) {
				j.changeFileOutside(verb, paths.Abs("/", j.places.Home, file))
			}
		}
	case paths.IsFile(name) && j.inOtherCheckout(name):
		j.risk(changeOutside, changeOutside, verb+" "+name, loss.Stake{Path: native(name), States: unsaved, Named: []string{native(name)}})
	default:
		return verb == "deletes" && installed().Has(j.places.Split(name)) && loss.IsProgram(native(name))
	}
	return true
}

// takesWrites reports whether installs and tools write to a file outside the workspace as a matter of course.
func (j *judge) takesWrites(name string) bool {
	parts := j.places.Split(name)
	return replaceable().Has(parts) && !credentials().Has(parts)
}

// cutsDown reports whether a command would put a few words in the place of a file of settings that the session has not
// read, as a > does that was meant for >>.
func (j *judge) cutsDown(name, content string) bool {
	if !j.looks() || j.isTestedFor(name) || strings.Contains(content, paths.Gap) || loss.Disposable(name) {
		return false
	}
	info, err := os.Stat(native(name))
	return err == nil && j.halvesUnread(name, info, content)
}

// isSpare reports whether a path holds only what the agent put there, or a server's cache.
func (j *judge) isSpare(name string) bool {
	return j.shell.Host == shell.Remote && serverCaches().Has(j.places.Split(name)) ||
		j.hasDone(replaced, name) || j.seemsOwn(name) || namesOnePath(name) && agentNotes().Has(j.places.Split(name)) || j.liesInNewCopy(name)
}

// liesInNewCopy reports whether a path is below a folder that the script has made as a copy of another.
func (j *judge) liesInNewCopy(name string) bool {
	for dir := path.Dir(name); len(j.saved.copies) > 0 && dir != path.Dir(dir); dir = path.Dir(dir) {
		if _, copied := j.saved.copies[dir]; copied {
			return j.past && j.shell.Host == shell.Local || j.looks() && !exists(dir)
		}
	}
	return false
}

// inOtherCheckout reports whether git can say what would be lost of a path, which is not the repository itself.
func (j *judge) inOtherCheckout(name string) bool {
	return j.looks() && !strings.Contains(strings.ToLower(name)+"/", "/.git/") && j.look().Repository(native(path.Dir(name))) != nil
}

// namesOnePath is false for a name with a wildcard, or with a part that is known only at run time.
func namesOnePath(name string) bool { return !strings.ContainsAny(name, paths.Gap+"*?[") }

func exists(name string) bool {
	_, err := os.Lstat(native(name))
	return !errors.Is(err, fs.ErrNotExist)
}

// holdsNothing recognises an empty file, and a link that is deleted without what it leads to.
func holdsNothing(name, verb string) bool {
	info, err := os.Lstat(native(name))
	return err == nil && (info.Mode().IsRegular() && info.Size() == 0 || verb == "deletes" && info.Mode()&fs.ModeSymlink != 0)
}

// landsFreely reports whether the files that a wildcard picks are new to a folder outside the workspace.
func (j *judge) landsFreely(from, to string) bool {
	folder := path.Dir(to)
	if !strings.Contains(path.Base(to), "*") || strings.ContainsAny(folder, "*?[") || j.places.Zone(j.places.Follow(folder)) != paths.Outside || j.places.IsSystem(to) {
		return false
	}
	return j.past && j.shell.Host == shell.Local || j.looks() && !slices.ContainsFunc(j.expand(from), func(file string) bool {
		there := path.Join(folder, path.Base(file))
		return !j.afford(there) || exists(there) && !j.made(there)
	})
}

// hasRead reports whether the script has read a file, and could have its text to write back.
func (j *judge) hasRead(name string) bool {
	return j.shell.Spend(len(j.result.Trace.Reads)*wordCost) && slices.Contains(j.result.Trace.Reads, name) && !loss.Precious(name)
}

// hasCopied reports whether the script has put a copy of a file somewhere else.
func (j *judge) hasCopied(name string) bool {
	return j.shell.Spend(len(j.saved.copies)*wordCost) && slices.Contains(slices.Collect(maps.Values(j.saved.copies)), name)
}
