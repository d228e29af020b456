package toolcheck

import (
	"path"
	"slices"
	"strings"

	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

// savings is what the script has put in safety so far.
type savings struct {
	// states are stashed or committed, and indexed are added.
	states, indexed gitstate.State
	// unstaged is Staged once the index has been reset, so that only the working files hold that work.
	unstaged gitstate.State
	// unstagedPaths are the files and folders of which that holds.
	unstagedPaths []string
	// committed is the part of states that only a commit of the script holds.
	committed gitstate.State
	// rewound is the revision to which a reset has moved the branch, and undone the states of what only the files hold since.
	rewound string
	undone  gitstate.State
	// popped says that an older stash has been taken into the files, and drops counts those that were dropped.
	popped bool
	drops  int
	// kept are the files and folders that are copied, moved or replaced already. added wait for a commit.
	kept, added []string
	// copies maps each copy that has not been deleted again to its original.
	copies map[string]string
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
	// commits are merged, pushed or given another name. applied says that a stash is.
	commits, applied bool
	// diffed says that the last git command has printed all edits.
	diffed bool
	// head is the branch that the script has checked out, and shown a file whose committed text it has printed.
	head, shown string
	// archived is the folder of which the last git command has printed committed files, and members are their paths.
	archived string
	members  []string
}

// hasUnstaged reports whether the script has taken files at a path out of the index, which then holds no copy of them.
func (j *judge) hasUnstaged(name string) bool {
	return j.saved.unstaged != 0 || j.shell.Spend(len(j.saved.unstagedPaths)*wordCost) &&
		slices.ContainsFunc(j.saved.unstagedPaths, func(dir string) bool { return covers(dir, name) || covers(name, dir) })
}

// keep notes that the script has made a copy of a path, or moved it.
func (j *judge) keep(from, to string, moved bool) {
	if j.shell.Host != shell.Local || paths.Within(to, "/dev") || j.looks() && j.shell.IsMissing(path.Dir(to)) {
		return
	}
	if !moved && from != to {
		if j.saved.copies == nil {
			j.saved.copies = map[string]string{}
		}
		j.saved.copies[to] = from
	}
	if moved && j.hasDone(replaced, from) {
		j.did(replaced, to)
	}
	if j.saved.kept = append(j.saved.kept, from); moved && j.places.Zone(from) != paths.Scratch {
		if j.saved.moved == nil {
			j.saved.moved = map[string]string{}
		}
		j.saved.moved[to] = from
	}
	if moved {
		delete(j.saved.moved, from)
	}
}

// keepJoined notes the files whose text the last command, a cat, has put into another.
func (j *judge) keepJoined(to string) {
	for _, file := range shell.Parse(j.lastArgs, "").Operands {
		if from := j.shell.Abs(file.Text); from != to && j.afford(from) {
			j.keep(from, to, false)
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
		if delete(j.saved.copies, to); !j.hasCopied(from) && !j.hasUsed(to) {
			j.saved.dropped = append(j.saved.dropped, from)
		}
	}
	for to, from := range j.saved.moved {
		if j.shell.Spend(wordCost) && covers(target, to) {
			kept := j.saved.kept
			j.saved.kept = nil
			j.riskFiles("moves and deletes", from, true, loss.Stake{})
			j.saved.kept = kept
		}
	}
}

// hasUsed reports whether the script may have done something with a copy, such as putting it back.
func (j *judge) hasUsed(copied string) bool {
	trace, mentions := j.result.Trace, 0
	for _, step := range trace.Steps {
		if j.shell.Spend(len(step.Args)*wordCost) && strings.Contains(step.String(), path.Base(copied)) && step.Name != "rm" {
			mentions++
		}
	}
	return mentions > 1 || trace.Partial || j.shell.Source != nil || slices.ContainsFunc(trace.Reads, func(name string) bool { return paths.Within(name, copied) })
}
