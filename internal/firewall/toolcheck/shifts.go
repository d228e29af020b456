package toolcheck

import (
	"path"
	"path/filepath"
	"slices"

	"github.com/airlock-otel/airlock/internal/checkout"
	"github.com/airlock-otel/airlock/internal/checkout/gitstate"
	"github.com/airlock-otel/airlock/internal/firewall/loss"
)

// The disk shows a file as it is before the call. Each earlier command of the call may shift it to another state.

// Only a commit or a stash of the call itself holds the work in these states. Work in no state is safe.
const (
	inCommit = gitstate.Conflicted << (iota + 1)
	inStash
	anyState = ^gitstate.State(0)
	// unstaged is where a staged file goes when it leaves the index. Only one that no commit has becomes untracked.
	unstaged = gitstate.Edited | gitstate.Untracked
)

// shift is what one command does to files. Its paths are the system's own.
type shift struct {
	from, to gitstate.State
	// undoes takes work back to its state on the disk. Only what was staged there goes to the other one.
	undoes bool
	// paths may be folders, and have wildcards. Without any, the whole checkout is meant.
	paths []string
	// gitDir is where git ran, unless this is a copy. It reaches no other checkout.
	gitDir string
	gaps
	// by says which of the call's programs it is.
	by int
}

func (s shift) apply(onDisk, now gitstate.State, mayBeAdded bool) gitstate.State {
	switch {
	case now&s.from == 0:
		return now
	case s.undoes && onDisk != gitstate.Staged:
		return now&^s.from | onDisk
	case s.to == unstaged && !mayBeAdded:
		return now&^s.from | gitstate.Edited
	}
	return now&^s.from | s.to
}

func (j *judge) shift(s shift) {
	s.by = j.shell.Started
	j.saved.shifts = append(j.saved.shifts, s)
}

// shiftsSoFar returns those that have happened if the current command runs.
func (j *judge) shiftsSoFar() (shifts []shift) {
	if !j.shell.Spend(len(j.saved.shifts) * wordCost) {
		return nil
	}
	for _, s := range j.saved.shifts {
		if s.failsFor != nil && j.shell.DependsOn(s.by) {
			s.failsFor = nil
		}
		if !j.shell.FollowsFailure(s.by) {
			shifts = append(shifts, s)
		}
	}
	return shifts
}

// afterShifts turns a stake's states, which are those when its command runs, into those that the disk shows now.
func (j *judge) afterShifts(stake loss.Stake) loss.Stake {
	shifts, taken := j.shiftsSoFar(), stake.States
	if len(shifts) == 0 {
		return stake
	}
	whole := stake.Path
	if root := j.checkoutOf(stake.Path).root; stake.Git && root != "" {
		whole = root
	}
	stake.States = reaching(taken, shifts, true, func(s shift) (may, must bool) {
		return true, s.omits == nil && s.failsFor == nil && j.reaches(s, whole, whole)
	})
	stake.Safe = func(file string, isAdded bool) gitstate.State {
		return ^reaching(taken, shifts, isAdded || j.saved.rewound != "", func(s shift) (may, must bool) {
			must = j.reaches(s, path.Dir(file), file) && (s.omits == nil || !s.omits(file)) && (s.failsFor == nil || !s.failsFor(file))
			return must, must
		})
	}
	return stake
}

// reaching returns the states on the disk from which the shifts may lead to a taken one.
func reaching(taken gitstate.State, shifts []shift, mayBeAdded bool, happens func(shift) (may, must bool)) (states gitstate.State) {
	onDisk := [...]gitstate.State{gitstate.Edited, gitstate.Staged, gitstate.Untracked, gitstate.Ignored, gitstate.Conflicted}
	now := onDisk
	for _, s := range shifts {
		may, must := happens(s)
		for i := range now {
			if next := s.apply(onDisk[i], now[i], mayBeAdded); must {
				now[i] = next
			} else if may {
				now[i] |= next
			}
		}
	}
	for i := range now {
		if now[i]&taken != 0 {
			states |= onDisk[i]
		}
	}
	return states
}

// reaches reports whether a shift is about a file, or about all of a folder, which belongs to the checkout of dir.
func (j *judge) reaches(s shift, dir, name string) bool {
	if s.gitDir != "" {
		here, there := j.checkoutOf(dir), j.checkoutOf(s.gitDir)
		if here.real != there.real {
			return false
		}
		name = there.root + name[len(here.root):]
	}
	return len(s.paths) == 0 || slices.ContainsFunc(s.paths, func(pattern string) bool { return covers(pattern, name) })
}

// checkoutRoot is the top of a checkout as a path spells it, and behind its links. It is empty where none can be seen.
type checkoutRoot struct{ root, real string }

func (j *judge) checkoutOf(dir string) checkoutRoot {
	top, known := j.checkouts[dir]
	if !known && j.disk != nil {
		if root, found := checkout.RootFor(dir, native(j.places.Home)); found {
			top.root = filepath.ToSlash(root)
			top.real, _ = filepath.EvalSymlinks(root)
		}
		j.checkouts[dir] = top
	}
	return top
}
