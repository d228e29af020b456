package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

// maxWalks bounds how many of a variable's possible values are followed.
const maxWalks = 6

// HasNextWalk reports whether branches have left a value in a variable that no walk of the call has followed yet.
func (in *Interpreter) HasNextWalk() bool { return in.Walk+1 < in.walks && !in.TooLarge }

// WalkAfter makes this the next walk of the same call, with what is left of its budget.
func (in *Interpreter) WalkAfter(previous *Interpreter) {
	in.Walk, in.walks, in.spent = previous.Walk+1, previous.walks, previous.spent
}

// choice is a set of branches, of which at most one runs. The first walk takes them all, one after the other. A later
// walk starts each from the variables as they were, and goes on with another of the values that they leave.
type choice struct {
	in       *Interpreter
	branches int
	// left has, for each variable, what it held before the choice, and then after each branch that set it.
	left map[string][]binding
}

// branch walks one of the branches.
func (c *choice) branch(list []*syntax.Stmt, stdin Value) Value {
	defer c.setAside(len(c.in.undo))
	return c.in.statements(list, stdin)
}

// optional makes a choice of what was set since a mark in the undo list, which may not have run.
func (in *Interpreter) optional(mark int) {
	c := choice{in: in}
	c.setAside(mark)
	c.end(false)
}

// setAside takes the variables that were set since a mark in the undo list as those of a branch.
func (c *choice) setAside(mark int) {
	in := c.in
	c.branches++
	if len(in.undo) == mark || !in.Spend(len(in.undo)-mark) {
		return
	}
	if c.left == nil {
		c.left = map[string][]binding{}
	}
	seen := map[string]bool{}
	for _, old := range in.undo[mark:] {
		// The shell's own state stays as the last branch left it, like the current folder.
		if seen[old.name] || old.name == "OLDPWD" || strings.Contains(old.name, " ") {
			continue
		}
		if seen[old.name] = true; c.left[old.name] == nil {
			c.left[old.name] = []binding{old}
		}
		if c.left[old.name] = append(c.left[old.name], in.binding(old.name)); in.Walk > 0 {
			in.bind(old)
		}
	}
}

// end gives each variable its value for this walk. Exhaustive says that one of the branches must have run.
func (c *choice) end(exhaustive bool) {
	in := c.in
	for name, left := range c.left {
		if exhaustive && len(left) > c.branches {
			left = left[1:]
		}
		possible := possibleValues(left)
		for _, values := range possible[1:] {
			in.afford(values)
		}
		in.bind(binding{name, possible[min(in.Walk, len(possible)-1)], possible})
		in.walks = max(in.walks, len(possible))
	}
}

// possibleValues lists the latest first. An earlier one that may be empty is what the script has tested for and replaced.
func possibleValues(left []binding) (possible [][]Value) {
	for _, one := range slices.Backward(left) {
		if one.possible == nil {
			one.possible = [][]Value{one.values}
		}
		for _, values := range one.possible {
			isKnown := func(other []Value) bool { return slices.Equal(other, values) }
			if possible == nil || len(possible) < maxWalks && !mayBeEmpty(values) && !slices.ContainsFunc(possible, isKnown) {
				possible = append(possible, values)
			}
		}
	}
	return possible
}

func mayBeEmpty(values []Value) bool {
	return len(values) == 0 || values[0].Text == "" || strings.HasPrefix(values[0].Text, paths.Gap) && values[0].Origin == 0
}
