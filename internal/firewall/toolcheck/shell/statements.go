package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

func (in *Interpreter) statements(list []*syntax.Stmt, stdin Value) Value {
	outputs := make([]Value, len(list))
	for i, statement := range list {
		outputs[i] = in.statement(statement, stdin)
	}
	return Join(outputs, "")
}

func (in *Interpreter) statement(statement *syntax.Stmt, stdin Value) Value {
	in.depth++
	defer func() { in.depth-- }()
	if !in.Spend(stepCost) {
		return Value{}
	}
	if !in.nested {
		in.Line = int(statement.Pos().Line())
	}
	line := in.Line
	in.forked = in.forked || statement.Background
	withoutBang(statement)
	for _, redirect := range statement.Redirs {
		stdin = in.input(redirect, stdin)
	}
	output := stdin // a bare $(<file)
	if statement.Cmd != nil {
		needed := len(in.needed)
		output = in.compound(statement.Cmd, stdin)
		in.forgetSuccess(statement, needed)
	}
	in.Line = line
	for _, redirect := range statement.Redirs {
		if in.truncatesInput(statement, redirect) {
			output.Text = ""
		}
		output = in.output(redirect, output)
	}
	if !in.Spend(len(output.Text)) {
		return Value{}
	}
	return output
}

func (in *Interpreter) compound(command syntax.Command, stdin Value) Value {
	switch command := command.(type) {
	case *syntax.CallExpr:
		return in.call(command, stdin)
	case *syntax.BinaryCmd:
		return in.chain(command, stdin)
	case *syntax.Block:
		return in.statements(command.Stmts, stdin)
	case *syntax.Subshell:
		defer in.scope()()
		return in.statements(command.Stmts, stdin)
	case *syntax.IfClause:
		return in.ifClause(command, stdin)
	case *syntax.CaseClause:
		return in.caseClause(command, stdin)
	case *syntax.WhileClause:
		in.looping, in.Doubt = in.looping+1, in.Doubt+1
		defer func() { in.looping, in.Doubt = in.looping-1, in.Doubt-1 }()
		return in.while(command, stdin)
	case *syntax.ForClause:
		in.looping++
		defer func() { in.looping-- }()
		return in.loop(command, stdin)
	case *syntax.DeclClause:
		return in.declare(command)
	case *syntax.FuncDecl:
		if command.Name != nil {
			in.functions[command.Name.Value] = command.Body
			return Value{}
		}
	}
	return in.descend(command, stdin)
}

// descend walks every statement and substitution under a node.
func (in *Interpreter) descend(root syntax.Node, stdin Value) Value {
	var outputs []Value
	syntax.Walk(root, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.Stmt:
			outputs = append(outputs, in.statement(node, stdin))
		case *syntax.Word:
			in.word(node)
		case *syntax.UnaryTest:
			in.TestsFiles = in.TestsFiles || FileTests.Has(node.Op.String())
			return in.Spend(wordCost)
		default:
			return in.Spend(wordCost)
		}
		return false
	})
	return Join(outputs, "")
}

// chain walks a pipeline, or a list joined by && and ||. It loops, since such a tree is as deep as it is long.
func (in *Interpreter) chain(command *syntax.BinaryCmd, stdin Value) Value {
	piped := isPipe(command)
	links, operators := []*syntax.Stmt{command.Y}, []syntax.BinCmdOperator{command.Op}
	for {
		left, isBinary := command.X.Cmd.(*syntax.BinaryCmd)
		if !isBinary || isPipe(left) != piped || len(command.X.Redirs) > 0 {
			break
		}
		command = left
		links, operators = append(links, command.Y), append(operators, command.Op)
	}
	links, operators = append(links, command.X), append(operators, syntax.AndStmt)
	slices.Reverse(operators)
	slices.Reverse(links)
	if !piped {
		return in.list(links, operators, stdin)
	}
	in.forked = true
	defer func(outer []*syntax.Stmt) { in.pipeline = outer }(in.pipeline)
	in.piping = nil
	for i, link := range links {
		in.pipeline = links[:i+1]
		end := in.scope()
		stdin = in.statement(link, stdin)
		end()
	}
	return stdin
}

func isPipeline(statement *syntax.Stmt) bool {
	command, isBinary := statement.Cmd.(*syntax.BinaryCmd)
	return isBinary && isPipe(command)
}

func isPipe(command *syntax.BinaryCmd) bool {
	return command.Op == syntax.Pipe || command.Op == syntax.PipeAll
}

func (in *Interpreter) loop(clause *syntax.ForClause, stdin Value) Value {
	iteration, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords {
		return in.descend(clause, stdin)
	}
	items := in.fields(iteration.Items)
	if len(items) == 0 {
		items = Values(paths.Unknown)
	}
	var outputs []Value
	for _, item := range items {
		if !in.Spend(len(clause.Do) * wordCost) {
			break
		}
		in.set(iteration.Name.Value, item)
		outputs = append(outputs, in.statements(clause.Do, stdin))
	}
	return Join(outputs, "")
}

// while walks the body once, or once for each line that its condition reads.
func (in *Interpreter) while(clause *syntax.WhileClause, stdin Value) Value {
	body := slices.Concat(clause.Cond, clause.Do)
	if stdin.Text == "" || !slices.ContainsFunc(clause.Cond, isRead) {
		return in.statements(body, stdin)
	}
	var outputs []Value
	for line := range strings.Lines(stdin.Text) {
		if !in.Spend(len(body) * wordCost) {
			break
		}
		outputs = append(outputs, in.statements(body, Value{line, stdin.Origin}))
	}
	return Join(outputs, "")
}

func isRead(statement *syntax.Stmt) bool { return firstWord(statement) == "read" }

func (in *Interpreter) declare(clause *syntax.DeclClause) Value {
	command := Command{Name: clause.Variant.Value}
	for _, assignment := range clause.Args {
		if command.Name == "local" && assignment.Name != nil && len(in.calling) > 0 {
			in.locals = append(in.locals, in.binding(assignment.Name.Value))
		}
		command.Args = append(command.Args, in.assign(assignment))
		name, _, _ := strings.Cut(command.Args[len(command.Args)-1].Text, "=")
		in.noteScope(name, command.Name == "export" || strings.HasPrefix(command.Args[0].Text, "-") && strings.Contains(command.Args[0].Text, "x"))
	}
	return Value{Origin: in.observer.Run(&command)}
}

// assign sets a variable, and returns the assignment as one word.
func (in *Interpreter) assign(assignment *syntax.Assign) Value {
	if assignment.Name == nil {
		return in.word(assignment.Value)
	}
	name := assignment.Name.Value
	if assignment.Naked {
		return Value{Text: name}
	}
	values := []Value{in.word(assignment.Value)}
	if assignment.Array != nil {
		values = nil
		for _, element := range assignment.Array.Elems {
			values = append(values, in.fields([]*syntax.Word{element.Value})...)
		}
	}
	if assignment.Append {
		if values = slices.Concat(in.variable(name), values); assignment.Array == nil {
			values = []Value{Join(values, "")}
		}
	}
	exact := in.Source != nil && in.Doubt == 0 && !assignment.Append && in.isExact(assignment.Value)
	if in.set(name, values...); exact {
		in.set(exactly+name, Value{})
	}
	word := Join(values, " ")
	in.Spend(len(word.Text) + len(values)*wordCost)
	return Value{name + "=" + word.Text, word.Origin}
}
