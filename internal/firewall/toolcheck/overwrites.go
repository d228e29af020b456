package toolcheck

import (
	"cmp"
	"os"
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/inline"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// maxCompared is how much of two files is compared.
const maxCompared = 1 << 20

// isReplaceable reports whether an overwrite needs no look: it is outside the workspace, or behind a test for the file.
func (j *judge) isReplaceable(name string) bool {
	return !j.looks() || j.isTestedFor(name) || j.places.Zone(name) != paths.Inside && j.places.Zone(name) != paths.Root
}

// isTestedFor reports whether a file seems to be written only if it is missing. In a file of code, any condition may mean that.
func (j *judge) isTestedFor(name string) bool {
	switch {
	case j.shell.Guarded[name]:
		return true
	case j.shell.Doubt == 0:
		return false
	}
	steps := j.result.Trace.Steps
	return j.shell.Source != nil || j.shell.TestsFiles || j.shell.Wrote(name) || !j.shell.Spend(len(steps)*wordCost) ||
		slices.ContainsFunc(steps, func(step Step) bool { return j.probes(step, name) })
}

// probes reports whether a step may serve to learn if a file is there. A search for certain text does not.
func (j *judge) probes(step Step, name string) bool {
	if words.List("[ test").Has(step.Name) {
		return step.Mentions(shell.FileTests)
	}
	if !words.List("ls stat cat head wc cut sed awk find source .").Has(step.Name) && (step.Name != "grep" || !step.Mentions(".")) ||
		!j.shell.Spend(len(step.Args)*wordCost) {
		return false
	}
	operands := shell.Parse(step.Args, "").Operands
	return step.Name == "ls" && len(operands) == 0 ||
		slices.ContainsFunc(operands, func(operand shell.Value) bool { return covers(paths.Abs(step.Dir, j.places.Home, operand.Text), name) })
}

var testsForAbsence = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(not |!)[\w.()'"/-]*(exists|isfile)`) })

// noteGuards notes the files that inline code seems to write only if they are missing.
func (j *judge) noteGuards(program inline.Program, code string) {
	const tests words.List = "exists existssync isfile"
	if !j.looks() || !program.Uses(tests) || !testsForAbsence().MatchString(code) {
		return
	}
	for _, call := range program.Calls {
		if tests.Has(call.Name) {
			j.shell.Guard(cmp.Or(strings.Join(call.Args, ""), call.Receiver))
		}
	}
}

// riskRewrite judges new content for a whole file. Writing a file anew is how agents edit, so that counts only where
// the file is precious, is left empty, or is unread and then cut down or given a program's output. A file tool shows the
// user its change, so for that only data counts.
func (j *judge) riskRewrite(name, content string, shown bool) {
	if j.isReplaceable(name) {
		return
	}
	if !j.work().Saw(native(name)) {
		if name = j.places.Follow(name); j.isReplaceable(name) {
			return
		}
	}
	info, err := os.Stat(native(name))
	if err != nil {
		return
	}
	known := !strings.Contains(content, paths.Gap)
	switch {
	case loss.Precious(name) && !keepsMost(regularfile.Text(native(name), maxCompared), content), strings.TrimSpace(content) == "",
		name == j.saved.shown,
		(!shown || loss.InDataFolder(strings.TrimPrefix(name, j.places.Workspace))) && j.halvesUnread(name, info, content) && (known || !j.isResult(name, info)):
		j.riskFiles("overwrites", name, false, loss.Stake{OnlyPrecious: !known})
	}
}

// halvesUnread reports whether content is less than half of a file that the session has not read.
func (j *judge) halvesUnread(name string, info os.FileInfo, content string) bool {
	return int64(len(content)) < info.Size()/2 && !j.work().Saw(native(name))
}

// isResult reports whether a file seems to be what a program wrote the last time that it ran.
func (j *judge) isResult(name string, info os.FileInfo) bool {
	return loss.IsNamedForResult(name) || j.work().RanAt(info.ModTime()) || j.isProjectsOwn(j.shell.Source)
}

// keepsMost reports whether new content has more than half the lines of the old.
func keepsMost(old, content string) bool {
	lines, balance := map[string]bool{}, 0
	for line := range strings.Lines(content) {
		lines[strings.TrimSpace(line)] = true
	}
	for line := range strings.Lines(old) {
		switch line = strings.TrimSpace(line); {
		case line == "" || line[0] == '#':
		case lines[line]:
			balance++
		default:
			balance--
		}
	}
	return balance >= 0
}

// riskCopy judges what a copy or a move lands on. Putting a new version or a backup in a file's place is an edit.
func (j *judge) riskCopy(from, to string) {
	if j.isReplaceable(to) || strings.Contains(from, paths.Gap) {
		return
	}
	to = j.places.FollowParent(to)
	if _, taken := j.saved.moved[to]; taken && !strings.Contains(to, "*") && from != to {
		j.riskMoved(to)
	}
	written := j.shell.Wrote(from) || j.made(from)
	isVersion := strings.HasPrefix(path.Base(from), path.Base(to)+".") && words.List(".bak .backup .orig .old .tmp .new .save").Has(path.Ext(from))
	wasRead := j.work().Saw(native(to))
	if from == j.saved.sample && loss.InDataFolder(strings.TrimPrefix(to, j.places.Workspace)) {
		j.riskFiles("cuts down", to, false, loss.Stake{})
	}
	if !isVersion && (!written || loss.Precious(to) && !wasRead) {
		source, target := from, to
		needsNoSource := loss.Precious(to) || j.lastProgram == "ln"
		if strings.ContainsAny(path.Base(from), "*?") && path.Base(from) == path.Base(to) {
			source, target = path.Dir(from), path.Dir(to)
		}
		j.riskFiles("overwrites", to, true, loss.Stake{OnlyPrecious: !loss.IsTemplate(from), Hits: func(file string) bool {
			counterpart := native(source) + strings.TrimPrefix(file, native(target))
			return written || (paths.IsFile(counterpart) || file == native(to) && needsNoSource) && !sameContent(counterpart, file)
		}})
	}
}

// takesSample reports whether a program keeps a few lines, and not all or all but a few.
func takesSample(program string, args []shell.Value) bool {
	if !words.List("head tail shuf").Has(program) {
		return false
	}
	count := shell.Join(shell.Parse(args, "-n --lines -c").Values("-n --lines -c"), "").Text
	return !strings.ContainsAny(count, "+-"+paths.Gap) && (count != "" || program != "shuf")
}

func sameContent(a, b string) bool {
	return regularfile.Text(a, maxCompared) == regularfile.Text(b, maxCompared)
}

// riskOutputs judges the files that a program is told to write, as in `op inject -o .env`.
func (j *judge) riskOutputs(command *shell.Command) {
	const outputs words.List = "-o -out --out --output --out-file --outfile --output-file"
	if words.List("unzip tar bsdtar ls cpio rsync find [ test").Has(command.Name) || searchers.Has(command.Name) {
		return // their -o names no output
	}
	for i, arg := range command.Args {
		option, file, joined := strings.Cut(arg.Text, "=")
		if !joined && i+1 < len(command.Args) {
			file = command.Args[i+1].Text
		}
		if command.Name == "sqlite3" {
			option, file, _ = strings.Cut(arg.Text, " ")
		}
		if (outputs.Has(option) || words.List(".backup .save .output .once").Has(option)) && j.afford(file) {
			j.riskRewrite(j.shell.Abs(strings.Trim(file, `'"`)), paths.Unknown, false)
		}
	}
}

// riskNewKey judges ssh-keygen, which asks before it replaces a key and takes its input for the answer.
func (j *judge) riskNewKey(command *shell.Command) {
	options := shell.Parse(command.Args, "-f -t -N -C -b -P -m")
	if command.Stdin.Text == "" || options.Has("-y -l -p -e -i -R -F -Y -c -s -L") {
		return
	}
	for _, file := range options.Values("-f") {
		j.shell.Store(j.shell.Abs(file.Text), shell.Value{Text: paths.Unknown}, false)
	}
}

// riskHeap judges a move of many files to a folder that is not there. Done one by one, each lands on the last.
func (j *judge) riskHeap(from, to string) {
	if !j.looks() || !j.shell.Repeats() || !namesOnePath(to) || !j.shell.IsMissing(to) {
		return
	}
	if j.shell.Selection(from) != nil && path.Ext(to) == "" || len(j.expand(from)) > 1 {
		j.riskRemoval(from, from, false)
	}
}
