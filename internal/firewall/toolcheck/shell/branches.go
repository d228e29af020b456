package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// list walks commands that are joined by && and ||. Each operator stands before the link of the same index.
func (in *Interpreter) list(links []*syntax.Stmt, operators []syntax.BinCmdOperator, stdin Value) Value {
	outputs, doubt := make([]Value, len(links)), in.Doubt
	var pending Stray // what holds again once the commands that depend on a cd are over
	mark := -1        // in the undo list, where the commands that may not run began
	needed, failed := len(in.needed), in.failed
	var survived []int // what must have succeeded for the script to go on after the list
	defer func() { in.needed, in.failed = append(in.needed[:needed], survived...), failed }()
	for i, link := range links {
		switch in.failed = failed; {
		case i == 0:
		case operators[i] == syntax.OrStmt:
			if in.failed = in.Started; ends(link) && i == len(links)-1 && !slices.Contains(operators[1:i], syntax.OrStmt) {
				survived = slices.Clone(in.needed[needed:])
			}
			if in.needed = in.needed[:needed]; mark >= 0 {
				in.optional(mark)
			}
			mark, in.Doubt = len(in.undo), doubt+1
		case isTest(links[i-1]):
			if mark < 0 {
				mark = len(in.undo)
			}
			if !testsForFile(links[i-1]) {
				in.Doubt = doubt + 1
			}
		}
		before, started := in.Stray, in.Started
		if outputs[i] = in.statement(link, stdin); i > 0 && operators[i] == syntax.AndStmt {
			in.guardIfEnds(links[0], links[i:i+1])
		}
		in.need(link, started)
		switch {
		case i > 0 && operators[i] == syntax.OrStmt && leaves(link):
			pending = Stray{}
		case i+1 < len(links) && in.Stray != before && in.Stray.Dir != "" && !in.Stray.silent:
			pending, in.Stray = in.Stray, before
		}
	}
	if mark >= 0 {
		in.optional(mark)
	}
	if in.Doubt = doubt; pending.Dir != "" {
		in.Stray = pending
	}
	return Join(outputs, "")
}

// ends reports whether a statement ends the script, the function or the turn of a loop.
func ends(statement *syntax.Stmt) bool {
	return runsOneOf(statement, "exit return continue break die fail fatal abort error")
}

// leaves reports whether a statement does so, or makes up for a cd that has failed.
func leaves(statement *syntax.Stmt) bool { return ends(statement) || runsOneOf(statement, "cd mkdir") }

func runsOneOf(statement *syntax.Stmt, names words.List) bool {
	if block, ok := statement.Cmd.(*syntax.Block); ok {
		return slices.ContainsFunc(block.Stmts, func(inner *syntax.Stmt) bool { return runsOneOf(inner, names) })
	}
	return names.Has(firstWord(statement))
}

func firstWord(statement *syntax.Stmt) string {
	if call, ok := statement.Cmd.(*syntax.CallExpr); ok && len(call.Args) > 0 {
		return call.Args[0].Lit()
	}
	return ""
}

func isTest(statement *syntax.Stmt) bool {
	_, extended := statement.Cmd.(*syntax.TestClause)
	return extended || words.List("[ test").Has(firstWord(statement))
}

// comparison returns the words of a plain test, such as [ "$1" = reset ].
func comparison(statement *syntax.Stmt) (operator string, operands []*syntax.Word) {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		args := command.Args
		if firstWord(statement) == "[" {
			args = args[:len(args)-1]
		}
		if isTest(statement) && len(args) == 3 {
			return args[1].Lit(), args[2:]
		} else if isTest(statement) && len(args) == 4 {
			return args[2].Lit(), []*syntax.Word{args[1], args[3]}
		}
	case *syntax.TestClause:
		switch test := command.X.(type) {
		case *syntax.UnaryTest:
			operand, _ := test.X.(*syntax.Word)
			return test.Op.String(), []*syntax.Word{operand}
		case *syntax.BinaryTest:
			left, _ := test.X.(*syntax.Word)
			right, _ := test.Y.(*syntax.Word)
			return test.Op.String(), []*syntax.Word{left, right}
		}
	}
	return "", nil
}

// FileTests are the operators that fail where a file is missing.
const FileTests words.List = "-e -f -d -s -r -x -L"

// testsForFile reports whether a condition holds whenever there is something to lose.
func testsForFile(statement *syntax.Stmt) bool {
	operator, operands := comparison(statement)
	return !statement.Negated && len(operands) == 1 && words.List("-e -d -f").Has(operator)
}

// guardIfEnds notes a file whose presence ends the script, or the turn of a loop.
func (in *Interpreter) guardIfEnds(condition *syntax.Stmt, then []*syntax.Stmt) {
	if !testsForFile(condition) {
		return
	}
	for _, statement := range then {
		if block, isBlock := statement.Cmd.(*syntax.Block); isBlock {
			in.guardIfEnds(condition, block.Stmts)
		} else if _, operands := comparison(condition); operands[0] != nil && words.List("exit return continue").Has(firstWord(statement)) {
			in.Guard(in.word(operands[0]).Text)
		}
	}
}

// Guard notes a file that the script writes only if it is missing.
func (in *Interpreter) Guard(name string) {
	if in.Guarded == nil {
		in.Guarded = map[string]bool{}
	}
	in.Guarded[in.Abs(name)] = true
}

// decide answers a condition in a script file that depends on nothing but its arguments.
func (in *Interpreter) decide(condition []*syntax.Stmt) (holds, known bool) {
	if len(condition) != 1 || in.Source == nil {
		return false, false
	}
	in.deciding = true
	defer func() { in.deciding = false }()
	operator, operands := comparison(condition[0])
	var texts []string
	for _, operand := range operands {
		if !in.isExact(operand) {
			return false, false
		}
		texts = append(texts, in.word(operand).Text)
	}
	switch {
	case len(texts) == 1 && (operator == "-z" || operator == "-n"):
		holds = (texts[0] == "") == (operator == "-z")
	case len(texts) == 2 && words.List("= == !=").Has(operator) && !strings.ContainsAny(texts[1], "*?["):
		holds = (texts[0] == texts[1]) == (operator != "!=")
	default:
		return false, false
	}
	return holds != condition[0].Negated, true
}

// isExact reports whether a word has one value for certain: it is made of text and of the script's arguments.
func (in *Interpreter) isExact(word *syntax.Word) bool {
	if word == nil || in.looping > 0 {
		return false
	}
	exact := true
	syntax.Walk(word, func(node syntax.Node) bool {
		switch node := node.(type) {
		case nil, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		case *syntax.ParamExp:
			exact = exact && in.isExactParameter(node)
		default:
			exact = false
		}
		return exact
	})
	return exact && in.word(word).Known()
}

func (in *Interpreter) isExactParameter(p *syntax.ParamExp) bool {
	if p.Param == nil || p.Excl || p.Repl != nil || p.Exp != nil && p.Exp.Op != syntax.DefaultUnset && p.Exp.Op != syntax.DefaultUnsetOrNull {
		return false
	}
	if strings.Trim(p.Param.Value, "0123456789") == "" {
		return len(in.arguments) > 0 && len(in.variables[shifted]) == 0 && Join(in.arguments, "").Known()
	}
	return len(in.variables[exactly+p.Param.Value]) > 0
}

// These are kept among the variables, so that they end with a subshell. No variable has a space in its name.
const (
	exactly = "exactly "
	shifted = "shifted "
	option  = "option "
	scoped  = "scoped "
	machine = "machine "
)

func (in *Interpreter) ifClause(clause *syntax.IfClause, stdin Value) Value {
	var outputs []Value
	var survived []int // what must have succeeded for the script to go on after the clause
	defer func(doubt, needed int) { in.Doubt, in.needed = doubt, append(in.needed[:needed], survived...) }(in.Doubt, len(in.needed))
	branches, exhaustive := choice{in: in}, false
	for first := clause; clause != nil && !exhaustive; clause = clause.Else {
		stray, started, needed := in.Stray, in.Started, len(in.needed)
		outputs = append(outputs, in.statements(clause.Cond, stdin))
		in.Stray = stray // the script itself looks at how a cd went
		succeeded, negated := in.successOf(clause.Cond, started)
		if !negated {
			in.needed = append(in.needed, succeeded...)
		}
		holds, known := in.decide(clause.Cond)
		switch {
		case known && !holds:
		case known || len(clause.Cond) == 0:
			outputs, exhaustive = append(outputs, branches.branch(clause.Then, stdin)), true
		case len(clause.Cond) == 1 && testsForFile(clause.Cond[0]):
			outputs = append(outputs, branches.branch(clause.Then, stdin))
			in.guardIfEnds(clause.Cond[0], clause.Then)
			in.Doubt++
		default:
			in.Doubt++
			outputs = append(outputs, branches.branch(clause.Then, stdin))
		}
		if in.needed = in.needed[:needed]; negated {
			in.needed = append(in.needed, succeeded...)
		}
		if negated && clause == first && slices.ContainsFunc(clause.Then, ends) {
			survived = succeeded
		}
	}
	branches.end(exhaustive)
	return Join(outputs, "")
}

func (in *Interpreter) caseClause(clause *syntax.CaseClause, stdin Value) Value {
	var outputs []Value
	in.deciding = in.Source != nil
	subject, known := in.word(clause.Word).Text, in.deciding && in.isExact(clause.Word)
	in.deciding = false
	branches, exhaustive := choice{in: in}, false
	defer func() { branches.end(exhaustive) }()
	for _, item := range clause.Items {
		matches := false
		for _, pattern := range item.Patterns {
			text := in.word(pattern).Text
			known = known && in.isExact(pattern) && !strings.Contains(text, "[")
			matches, exhaustive = matches || matchesGlob(text, subject), exhaustive || text == "*"
		}
		switch {
		case !known:
			in.Doubt++
			outputs = append(outputs, branches.branch(item.Stmts, stdin))
			in.Doubt--
		case matches && item.Op == syntax.Break:
			return Join(append(outputs, in.statements(item.Stmts, stdin)), "")
		case matches:
			outputs, known = append(outputs, in.statements(item.Stmts, stdin)), false
		}
	}
	return Join(outputs, "")
}
