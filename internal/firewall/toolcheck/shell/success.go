package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// need notes that what follows runs only if a statement has succeeded, before which so many programs had been started.
func (in *Interpreter) need(statement *syntax.Stmt, started int) {
	switch all, last := in.vouchesFor(statement); {
	case firstWord(statement) != "" && last: // its own program, and the last that it has started
		in.needed = append(in.needed, started+1, in.Started)
	case all && in.Spend(in.Started-started):
		for n := started; n < in.Started; n++ {
			in.needed = append(in.needed, n+1)
		}
	case last && in.Started > started:
		in.needed = append(in.needed, in.Started)
	}
}

// vouchesFor reports whether a statement's success means that of all its commands, and that of its last one.
func (in *Interpreter) vouchesFor(statement *syntax.Stmt) (all, last bool) {
	if statement.Negated || statement.Background || !in.Spend(wordCost) {
		return false, false
	}
	var inner []*syntax.Stmt
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		isProgram := len(command.Args) > 0 && in.functions[firstWord(statement)] == nil
		return isProgram, isProgram
	case *syntax.Block:
		inner = command.Stmts
	case *syntax.Subshell:
		inner = command.Stmts
	case *syntax.BinaryCmd:
		if command.Op == syntax.OrStmt {
			return false, false
		}
		if all, last = in.vouchesFor(command.Y); all && (command.Op == syntax.AndStmt || in.HasOption(pipeFail)) {
			all, _ = in.vouchesFor(command.X)
			return all, last
		}
		return false, last
	}
	if len(inner) == 0 {
		return false, false
	}
	all, last = in.vouchesFor(inner[len(inner)-1])
	return all && len(inner) == 1, last
}

// forgetSuccess drops what was proved within a function, a loop or a subshell, since a failure may have ended only that.
func (in *Interpreter) forgetSuccess(statement *syntax.Stmt, needed int) {
	switch statement.Cmd.(type) {
	case *syntax.CallExpr, *syntax.Subshell, *syntax.ForClause, *syntax.WhileClause:
		in.needed = in.needed[:min(needed, len(in.needed))]
	}
}

// DependsOn reports whether the current command runs only if an earlier one has succeeded, which was the nth to be started.
func (in *Interpreter) DependsOn(n int) bool {
	return in.Spend(len(in.needed)) && n > 0 && slices.Contains(in.needed, n)
}

// FollowsFailure reports whether the current command runs because an earlier one has failed, which was the nth to be started.
func (in *Interpreter) FollowsFailure(n int) bool { return n > 0 && n == in.failed }

// successOf returns the programs that must succeed for a condition to hold, or for a negated one to fail.
func (in *Interpreter) successOf(condition []*syntax.Stmt, started int) (programs []int, negated bool) {
	if len(condition) != 1 {
		return nil, false
	}
	plain, before := *condition[0], len(in.needed)
	plain.Negated = false
	in.need(&plain, started)
	programs, in.needed = slices.Clone(in.needed[before:]), in.needed[:before]
	return programs, condition[0].Negated
}
