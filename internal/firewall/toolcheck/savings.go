package toolcheck

import (
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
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
	// rebased is the place of the latest rebase.
	rebased string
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

// keep notes that the script has made a copy of a path, or moved it.
func (j *judge) keep(from, to string, moved bool, left gaps) {
	if j.shell.Host != shell.Local || paths.Within(to, "/dev") || j.looks() && j.shell.IsMissing(path.Dir(to)) {
		return
	}
	if !moved && from != to {
		j.saved.copies[to] = from
	}
	if from != to {
		j.saved.makes(to, from)
	}
	if moved && j.hasDone(replaced, from) {
		j.did(replaced, to)
	}
	if j.shiftUnlessDropped(shift{from: anyState, paths: []string{native(from)}, gaps: left}, from); moved && j.places.Zone(from) != paths.Scratch {
		j.saved.moved[to] = from
	}
	if moved {
		delete(j.saved.moved, from)
		maps.DeleteFunc(j.saved.unadded, func(made, _ string) bool { return made != to && paths.Within(made, from) })
	}
}

// editsIn and a number stand for the original of a patch.
const editsIn = "the edits in patch "

// keepPatch notes that what git has just printed is in a file.
func (j *judge) keepPatch(to string, appended bool) {
	switch {
	case !j.looks():
		j.shift(*j.saved.diffed)
	case !j.shell.IsMissing(path.Dir(to)):
		if !appended || j.saved.copies[to] == "" {
			j.riskMoved(to)
			j.saved.copies[to] = editsIn + strconv.Itoa(j.shell.Started)
		}
		j.saved.makes(to, j.saved.copies[to])
		j.shiftUnlessDropped(*j.saved.diffed, j.saved.copies[to])
	}
}

// makes notes a new path. Each may cost a question to git, so only the first few are followed.
func (s *savings) makes(to, original string) {
	const maxFollowed = 32
	if len(s.unadded)+len(s.added) < maxFollowed {
		s.unadded[to] = original
	}
}

// shiftUnlessDropped notes a shift that is void if the script goes on to delete the copy of an original unused.
func (j *judge) shiftUnlessDropped(s shift, original string) {
	omits := s.omits
	s.omits = func(file string) bool {
		return slices.Contains(j.saved.dropped, original) || omits != nil && omits(file)
	}
	j.shift(s)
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
			shifts := j.saved.shifts
			j.saved.shifts = slices.DeleteFunc(slices.Clone(shifts), func(s shift) bool { return s.gitDir == "" })
			j.riskFiles("moves and deletes", from, true, loss.Stake{})
			j.saved.shifts, j.saved.dropped = shifts, append(j.saved.dropped, from)
			delete(j.saved.moved, to)
		}
	}
}

// hasUsed reports whether the script may have done something with a copy, such as putting it back.
func (j *judge) hasUsed(copied, original string) bool {
	trace, mentions := j.result.Trace, 0
	if strings.HasPrefix(original, editsIn) {
		mentions++ // a redirection has made it, and no step
	}
	for _, step := range trace.Steps {
		if j.shell.Spend(len(step.Args)*wordCost) && strings.Contains(step.String(), path.Base(copied)) && step.Name != "rm" {
			mentions++
		}
	}
	return mentions > 1 || trace.Partial || j.shell.Source != nil || slices.ContainsFunc(trace.Reads, func(name string) bool { return paths.Within(name, copied) })
}
