package shell

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// Stray is where the shell still is if a cd has failed.
type Stray struct {
	Dir string
	// Likely says that the folder is not there, and that nothing in the script makes it.
	Likely bool
	// silent says that no && would notice, since a cd to an empty variable succeeds.
	silent bool
}

func (in *Interpreter) changeDirectory(target string) {
	switch target {
	case "":
		target = "~"
	case "-":
		target = Join(in.variable("OLDPWD"), "").Text
	}
	in.set("OLDPWD", Value{Text: in.Dir})
	dir := in.Abs(target)
	switch stray := in.strayOf(target, dir); {
	case stray.Dir != "" && in.Stray.Dir == "":
		in.Stray = stray
	case stray.Dir != "":
	case strings.IndexAny(target, "/~") == 0 || in.Stray.Dir == "":
		in.Stray = Stray{}
	default:
		in.Stray.Dir = paths.Abs(in.Stray.Dir, in.home, target)
	}
	in.Dir = dir
	in.TooLarge = in.TooLarge || len(dir) > paths.MaxLength
}

func (in *Interpreter) strayOf(target, dir string) Stray {
	variable, rest := paths.CutVariable(target)
	switch {
	case in.Host != Local || paths.Within(in.Dir, dir) || dir == in.home || strings.HasPrefix(dir, "/tmp/"+paths.Unknown):
		return Stray{}
	case variable != "" && rest == "" && variable != "OLDPWD" && !in.HasOption("u"):
		return Stray{Dir: in.Dir, silent: true}
	case in.HasOption("e") || slices.ContainsFunc(in.folders, func(made string) bool { return paths.Within(made, dir) }):
		return Stray{}
	case in.Disk == nil || strings.ContainsAny(dir, paths.Gap+"*?"):
		return Stray{Dir: in.Dir}
	case paths.IsDirectory(dir):
		return Stray{}
	}
	return Stray{Dir: in.Dir, Likely: in.IsMissing(dir)}
}

// IsMissing reports whether a folder is not on the disk, and nothing in the script makes it.
func (in *Interpreter) IsMissing(dir string) bool {
	if len(dir) > paths.MaxLength || strings.ContainsAny(dir, paths.Gap+"*?") || paths.IsDirectory(dir) || !in.Spend(len(dir)*wordCost) {
		return false
	}
	for !paths.IsDirectory(path.Dir(dir)) && path.Dir(dir) != dir {
		dir = path.Dir(dir)
	}
	return !in.mayHaveMade(path.Base(dir))
}

// mayHaveMade reports whether an earlier command has the folder's name among its words, as a clone would.
func (in *Interpreter) mayHaveMade(name string) bool {
	return !in.Spend(len(in.earlier)*wordCost) || slices.ContainsFunc(in.earlier, func(command *Command) bool {
		return !words.List("cd pushd rm ls echo cat").Has(command.Name) &&
			slices.ContainsFunc(command.Args, func(arg Value) bool { return strings.Contains(arg.Text, name) })
	})
}

// trap is code that is left for the end of a script. It depends only on what had to succeed for it to be set.
type trap struct {
	code   Value
	needed []int
}

// setTrap judges the earlier traps at once where it removes them, since the script may have ended by now.
func (in *Interpreter) setTrap(code Value, atExit bool) {
	if code.Text == "-" && atExit && in.Doubt == 0 && in.depth <= topDepth {
		in.runTraps(0)
	} else if in.Spend(len(in.needed)) {
		in.traps = append(in.traps, trap{code, slices.Clone(in.needed)})
	}
}

// topDepth is that of a simple command in the call's own script.
const topDepth = 2

// runTraps walks the code that the script has left for its end, with the variables as they are by now.
func (in *Interpreter) runTraps(first int) {
	defer func(needed []int) { in.needed = needed }(in.needed)
	for _, trap := range slices.Clone(in.traps[first:]) {
		if in.needed = trap.needed; in.Spend(stepCost) {
			end := in.scope()
			in.observer.Show(in.evaluateHere(trap.code, &Command{Name: "trap"}).Origin)
			end()
		}
	}
	in.traps = in.traps[:first]
}
