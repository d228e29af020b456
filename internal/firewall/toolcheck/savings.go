package toolcheck

import (
	"os"
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// savings is what the script has put in safety so far.
type savings struct {
	shifts  []shift
	keepers []keeper
	// stashes counts its own that are still there, and stashed is what the latest one took.
	stashes int
	stashed shift
	// rewound is the revision to which a reset has moved the branch, and undone the states of what only the files hold since.
	rewound string
	undone  gitstate.State
	// popped says that an older stash has been taken into the files, and drops counts those that were dropped.
	popped bool
	drops  int
	// copies maps each copy that has not been deleted again to its original.
	copies map[string]string
	// unadded maps each copy, patch or moved path to its original, until git may have taken it in. added has those that wait for a commit.
	unadded, added map[string]string
	// dropped are the originals whose copies it has deleted unused.
	dropped []string
	// spelt are the files that it has replaced under no condition.
	spelt []string
	// sample is the latest file into which it has put the first or the last lines of another.
	sample string
	// moved maps a place to the path whose files are there by now.
	moved map[string]string
	// goneBranches and goneTags are those that it has deleted.
	goneBranches, goneTags []string
	// applied says that a stash is in the files too, or has another name.
	applied bool
	// diffed is set if the last git command has printed edits. They are safe once that is stored.
	diffed *shift
	// heads has the state of each checkout, by its root.
	heads map[string]head
	// shown is a file whose committed text it has printed.
	shown string
	// archived is the folder of which the last git command has printed committed files, and members are their paths.
	archived string
	members  []string
}

func newSavings() savings {
	return savings{
		copies: map[string]string{}, unadded: map[string]string{}, added: map[string]string{}, moved: map[string]string{}, heads: map[string]head{},
	}
}

// gaps picks the files that a copy passes over, and those at which it would fail. Either may be nil.
type gaps struct{ omits, failsFor func(file string) bool }

// keep notes that the script has made a copy of a path, or moved it.
func (j *judge) keep(from, to string, moved bool, left gaps) {
	if j.shell.Host != shell.Local || paths.Within(to, "/dev") || j.looks() && j.shell.IsMissing(path.Dir(to)) {
		return
	}
	if !moved && from != to {
		j.saved.copies[to] = from
	}
	if from != to {
		j.saved.unadded[to] = from
	}
	if moved && j.hasDone(replaced, from) {
		j.did(replaced, to)
	}
	if j.shiftUnlessDropped(shift{from: anyState, paths: []string{native(from)}, gaps: left}, from); moved && j.places.Zone(from) != paths.Scratch {
		j.saved.moved[to] = from
	}
	if moved {
		delete(j.saved.moved, from)
	}
}

// editsIn and the name of a patch stand for its original.
const editsIn = "the edits in "

// keepPatch notes that what git has just printed is in a file.
func (j *judge) keepPatch(to string) {
	if !j.looks() {
		j.shift(*j.saved.diffed)
		return
	}
	j.saved.copies[to], j.saved.unadded[to] = editsIn+to, editsIn+to
	j.shiftUnlessDropped(*j.saved.diffed, j.saved.copies[to])
}

// shiftUnlessDropped notes a shift that is void if the script goes on to delete the copy of an original unused.
func (j *judge) shiftUnlessDropped(s shift, original string) {
	omits := s.omits
	s.omits = func(file string) bool {
		return slices.Contains(j.saved.dropped, original) || omits != nil && omits(file)
	}
	j.shift(s)
}

// gapsOf works out what cp or mv leaves behind of one source.
func (j *judge) gapsOf(program string, options shell.Options, from, to string) (left gaps) {
	if !j.looks() || program != "cp" && program != "mv" {
		return left
	}
	from, to = native(from), native(to)
	depth, excluded := strings.Count(from, "/")+1, options.Values("--exclude")
	// split returns the source that a file is or lies in, where that lands, and the rest of the file's path.
	split := func(file string) (source, landing, rest string) {
		parts := strings.Split(file, "/")
		source = strings.Join(parts[:min(depth, len(parts))], "/")
		if landing = to; path.Base(from) == path.Base(to) {
			landing = path.Dir(to) + "/" + path.Base(source)
		}
		return source, landing, file[len(source):]
	}
	dotted := j.shell.HasOption(shell.DotGlob) || j.shell.Selection(from) != nil
	left.omits = func(file string) bool {
		source, landing, rest := split(file)
		return !dotted && skipsDotted(from, source) || isExcluded("/"+path.Base(source)+rest, excluded) ||
			options.Has("-n --no-clobber --ignore-existing") && paths.IsFile(landing+rest) && !sameContent(file, landing+rest)
	}
	steps := j.result.Trace.Steps
	left.failsFor = func(file string) bool {
		_, landing, rest := split(file)
		if rest == "" || program == "cp" {
			return rest != "" && !options.Has("-r -R -a --recursive --archive")
		}
		there, _ := os.ReadDir(landing) // no folder is moved onto one that has files
		return len(there) > 0 && !slices.ContainsFunc(steps[:max(len(steps)-1, 0)], func(step Step) bool { return words.List("rm mv").Has(step.Name) })
	}
	return left
}

// keepJoined notes the files whose text the last command, a cat, has put into another.
func (j *judge) keepJoined(to string) {
	for _, file := range shell.Parse(j.lastArgs, "").Operands {
		if from := j.shell.Abs(file.Text); from != to && j.afford(from) {
			j.keep(from, to, false, gaps{})
		}
	}
}

// riskMoved judges the end of what the script has moved to a place.
func (j *judge) riskMoved(target string) {
	for to, from := range j.saved.copies {
		if j.shell.Spend(wordCost) && !covers(target, to) {
			if covers(target, from) && j.isUsers(from) && paths.Within(to, j.places.Workspace) {
				j.work().Disown(native(to))
			}
			continue
		}
		if delete(j.saved.copies, to); !j.hasCopied(from) && !j.hasUsed(to, from) {
			j.saved.dropped = append(j.saved.dropped, from)
		}
	}
	for to, from := range j.saved.moved {
		if j.shell.Spend(wordCost) && covers(target, to) {
			if delete(j.saved.moved, to); !j.hasCopied(from) {
				j.saved.dropped = append(j.saved.dropped, from)
			}
			j.riskFiles("moves and deletes", from, true, loss.Stake{})
		}
	}
}

// hasUsed reports whether the script may have done something with a copy, such as putting it back.
func (j *judge) hasUsed(copied, original string) bool {
	trace, mentions := j.result.Trace, 0
	if original == editsIn+copied {
		mentions++ // a redirection has made it, and no step
	}
	for _, step := range trace.Steps {
		if j.shell.Spend(len(step.Args)*wordCost) && strings.Contains(step.String(), path.Base(copied)) && step.Name != "rm" {
			mentions++
		}
	}
	return mentions > 1 || trace.Partial || j.shell.Source != nil || slices.ContainsFunc(trace.Reads, func(name string) bool { return paths.Within(name, copied) })
}
