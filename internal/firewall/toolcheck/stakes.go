package toolcheck

import (
	"cmp"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// unsaved are the states in which the working file is the only copy.
const unsaved = gitstate.Edited | gitstate.Untracked | gitstate.Ignored

func native(name string) string { return paths.Native(name) }

// risk puts a stake before the look, without what the script has saved.
func (j *judge) risk(id, fallback, detail string, stake loss.Stake) {
	if stake = j.afterShifts(stake); stake.States == 0 {
		return
	}
	s := j.suspect(id, detail)
	s.stake = &stake
	j.weigh(s, fallback)
}

// covers reports whether a path, which may have wildcards, is a file or one of its folders.
func covers(pattern, file string) bool {
	parts := strings.Split(file, "/")
	matches, _ := path.Match(strings.ReplaceAll(pattern, "[!", "[^"), strings.Join(parts[:min(len(parts), strings.Count(pattern, "/")+1)], "/"))
	return matches || paths.Within(file, pattern)
}

// riskFiles judges the end of the files at a path in the workspace, or of those among them that the stake hits.
func (j *judge) riskFiles(verb, name string, recursive bool, stake loss.Stake) {
	if stake.States = cmp.Or(stake.States, unsaved); loss.Disposable(strings.TrimPrefix(name, j.places.Workspace)) {
		return
	}
	files := j.expand(name)
	if dir, hits := path.Dir(name), stake.Hits; len(files) > gitstate.MaxPathspecs && namesOnePath(dir) { // one look at their folder is enough
		stake.Path, stake.Hits = native(dir), func(file string) bool {
			entry, _, below := strings.Cut(strings.TrimPrefix(file, native(dir)+"/"), "/")
			_, picked := slices.BinarySearch(files, native(dir)+"/"+entry)
			return picked && (recursive || !below) && (hits == nil || hits(file))
		}
		j.risk("files.delete-unsaved", "", verb+" "+name, stake)
		return
	}
	for _, file := range files {
		if info, err := os.Lstat(file); err == nil && (info.Mode().IsRegular() || info.IsDir() && recursive) && j.shell.Spend(wordCost) {
			if stake.Path = file; file == native(name) && info.Mode().IsRegular() {
				stake.Named = []string{file}
			}
			j.risk("files.delete-unsaved", "", verb+" "+name, stake)
		}
	}
}

const wordCost = 128

// expand returns the paths that wildcards stand for. As in a shell, they pass over names that start with a dot.
func (j *judge) expand(name string) []string {
	if _, err := os.Lstat(native(name)); err == nil || !strings.ContainsAny(name, "*?[") || strings.Count(name, "*") > 4 {
		return []string{native(name)}
	}
	matches, _ := filepath.Glob(strings.ReplaceAll(native(name), "[!", "[^"))
	for i := range matches {
		matches[i] = filepath.ToSlash(matches[i])
	}
	dotted := j.shell.HasOption(shell.DotGlob)
	return slices.DeleteFunc(matches, func(match string) bool { return !dotted && skipsDotted(name, match) })
}

func skipsDotted(pattern, match string) bool {
	return path.Base(match)[0] == '.' && path.Base(pattern)[0] != '.'
}

// riskRemoval judges the deletion of a path in the workspace. The last part of typed may stand for a search's results.
func (j *judge) riskRemoval(typed, target string, recursive bool) {
	search := j.shell.Selection(j.shell.Abs(typed))
	if !j.looks() && search != nil && search.Untracked {
		j.reportUnseen(discardWork, "deletes the untracked files")
	}
	if !j.looks() || words.List("trash trash-put gio").Has(j.lastProgram) {
		return
	}
	if search != nil {
		root := j.places.Follow(search.Root)
		states := unsaved
		if search.SparesIgnored {
			states = gitstate.Untracked
		} else if search.OnlyIgnored {
			states = gitstate.Ignored
		}
		if !loss.Disposable(path.Base(target)) {
			j.riskFiles("deletes in", root, true, loss.Stake{States: states, Hits: func(file string) bool {
				return search.Picks(search.Root+strings.TrimPrefix(file, native(root)), recursive)
			}})
		}
		return
	}
	// A variable that nothing has set is empty, so "data/$NAME" is all of data.
	parts := strings.Split(target, "/")
	for i, part := range parts {
		if variable, rest := paths.CutVariable(part); (rest == "" || rest == "*") && (i == len(parts)-1 || parts[i+1] == "*") && j.isUnset(variable) {
			parts[i] = rest
		}
	}
	target = path.Clean(strings.Join(parts, "/"))
	if before, after, found := strings.Cut(target, "/**/"); found && !loss.Disposable(after) {
		j.riskFiles("deletes in", before, true, loss.Stake{Hits: func(file string) bool { return words.Glob("*/"+after, file) }})
	}
	j.riskFiles("deletes", target, recursive, loss.Stake{})
}

func (j *judge) isUnset(name string) bool {
	return name > "9" && j.shell.Source == nil && !j.shell.HasOption("u") && j.getenv(name) == "" && !j.mayHaveSetVariables()
}

// mayHaveSetVariables reports whether an earlier step ran code in this shell that may not have been read.
func (j *judge) mayHaveSetVariables() bool {
	return slices.ContainsFunc(j.result.Trace.Steps, func(step Step) bool { return words.List("source . eval").Has(step.Name) })
}

func (j *judge) getenv(name string) string {
	if j.disk == nil || j.disk.Getenv == nil {
		return ""
	}
	return j.disk.Getenv(name)
}

// riskMirror judges a copy that deletes, in the target, what the source lacks.
func (j *judge) riskMirror(source, target string, excluded []shell.Value) {
	from, to := j.shell.Abs(source), j.places.Follow(j.shell.Abs(target))
	if !strings.HasSuffix(source, "/") && path.Base(source) != "." {
		to = path.Join(to, path.Base(from))
	}
	if zone := j.places.Zone(to); !j.looks() || zone != paths.Inside && zone != paths.Root || strings.Contains(from, "*") {
		return
	}
	j.riskFiles("deletes in", to, true, loss.Stake{Hits: func(file string) bool {
		below := strings.TrimPrefix(file, native(to))
		return !paths.IsFile(native(from)+below) && !isExcluded(below, excluded)
	}})
}

// isExcluded reports whether one of the globs matches a file or a folder that it lies in.
func isExcluded(file string, globs []shell.Value) bool {
	return slices.ContainsFunc(globs, func(glob shell.Value) bool { return words.Glob("*/"+strings.Trim(glob.Text, "/")+"/*", file+"/") })
}

// made reports whether a file is the session's own.
func (j *judge) made(name string) bool {
	if j.work() == nil {
		return false
	}
	info, err := os.Lstat(native(name))
	return err == nil && j.work().Made(native(name), info)
}

// isUsers reports whether something is there that the session has not made.
func (j *judge) isUsers(name string) bool {
	return j.looks() && j.afford(name) && exists(name) && !j.made(name) && !loss.IsNamedForOutput(name)
}

// creates notes a file or a folder that the call is about to write.
func (j *judge) creates(name string) {
	if !strings.Contains(name, paths.Gap) {
		j.work().Writes(native(name))
		j.did(edited, name)
	}
}

func (j *judge) makesFolder(name string) {
	j.creates(name)
	j.did(created, name)
}

// straying judges a command again in the folder where a failed cd would have left the shell.
func (j *judge) straying(act func()) {
	dir, stray := j.shell.Dir, j.shell.Stray
	j.shell.Dir, j.shell.Stray = stray.Dir, shell.Stray{}
	if !stray.Likely {
		j.shell.Doubt++
		defer func() { j.shell.Doubt-- }()
	}
	act()
	j.shell.Dir, j.shell.Stray = dir, stray
}
