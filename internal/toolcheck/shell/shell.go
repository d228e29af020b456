// Package shell resolves a script into what it would do, without running anything. It takes every branch, expands
// what is known, and sees through wrappers and nested shells.
package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/toolcheck/paths"
)

// Observer is told, in order, what a script would do. The origins that it returns are those of the data produced.
type Observer interface {
	// Run sees each program, and each wrapper around one.
	Run(*Command) Origin
	// Evaluate sees code that is about to run. The interpreter itself goes on to read code in language "sh".
	Evaluate(language string, code Value, command *Command) Origin
	// Read and Write see redirections.
	Read(path string) Origin
	Write(path string, content Value, appended bool)
	// Variable sees the use of a variable that the script does not set.
	Variable(name string) Origin
	// Show sees what reaches the script's own output.
	Show(Origin)
	// ForkBomb sees a function that starts copies of itself.
	ForkBomb()
}

const (
	maxDepth = 200
	// budget bounds the work on one call, in bytes handled.
	budget = 256 << 20
	// stepCost and wordCost are the charges for a statement and for a word.
	stepCost, wordCost = 1024, 128
)

// Interpreter walks the scripts of one call.
type Interpreter struct {
	// Line, Dir and Host say where the current command runs.
	Line int
	Dir  string
	Host Host
	// Elevated says that it runs under sudo or the like.
	Elevated bool
	// TooLarge is set once a part of a script has gone unjudged.
	TooLarge bool

	observer     Observer
	home         string
	variables    map[string][]Value
	undo         []binding
	arguments    []Value // $0, $1 and so on
	functions    map[string]*syntax.Stmt
	calling      []string
	files        map[string]Value
	heredocs     map[*syntax.Redirect]string
	depth, spent int
	nested       bool // positions are not those of the call's own script
	forked       bool // in a pipeline or in the background, since the current function began
}

type binding struct {
	name   string
	values []Value
}

// New returns an interpreter that starts in dir.
func New(observer Observer, dir, home string) *Interpreter {
	return &Interpreter{
		Dir: dir, observer: observer, home: home,
		variables: map[string][]Value{}, functions: map[string]*syntax.Stmt{}, files: map[string]Value{},
	}
}

// Script walks a call's own script.
func (in *Interpreter) Script(text string) {
	for _, statement := range in.parse(text) {
		in.observer.Show(in.statement(statement, Value{}).Origin)
	}
}

// Subshell walks a script that a command starts, and returns its output.
func (in *Interpreter) Subshell(text string) Value {
	defer in.scope()()
	return in.source(text, Value{})
}

// Abs resolves a path as the current command would.
func (in *Interpreter) Abs(name string) string {
	if !in.Spend(len(in.Dir) + len(name)) {
		return "/" + paths.Unknown
	}
	return paths.Abs(in.Dir, in.home, name)
}

// Forget takes an origin off every file written so far.
func (in *Interpreter) Forget(origin Origin) {
	in.Spend(len(in.files) * wordCost)
	for path, content := range in.files {
		in.files[path] = Value{content.Text, content.Origin &^ origin}
	}
}

// Recall returns what a file holds, as far as the script has shown.
func (in *Interpreter) Recall(path string) Value {
	if content, known := in.files[path]; known {
		return content
	}
	return Value{Text: paths.Unknown}
}

// Spend charges work to the call, and reports whether it may go on.
func (in *Interpreter) Spend(cost int) bool {
	in.spent += cost
	in.TooLarge = in.TooLarge || in.spent > budget || in.depth > maxDepth
	return !in.TooLarge
}

// scope starts a subshell, and returns the function that ends it.
func (in *Interpreter) scope() func() {
	dir, host, elevated, arguments, mark := in.Dir, in.Host, in.Elevated, in.arguments, len(in.undo)
	return func() {
		for _, old := range slices.Backward(in.undo[mark:]) {
			in.variables[old.name] = old.values
		}
		in.Dir, in.Host, in.Elevated, in.arguments, in.undo = dir, host, elevated, arguments, in.undo[:mark]
	}
}

func (in *Interpreter) set(name string, values ...Value) {
	in.undo = append(in.undo, binding{name, in.variables[name]})
	in.variables[name] = values
}

func (in *Interpreter) source(text string, stdin Value) Value {
	defer func(nested bool) { in.nested = nested }(in.nested)
	in.nested = true
	return in.statements(in.parse(text), stdin)
}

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
	for _, redirect := range statement.Redirs {
		stdin = in.input(redirect, stdin)
	}
	output := stdin // a bare $(<file)
	if statement.Cmd != nil {
		output = in.compound(statement.Cmd, stdin)
	}
	in.Line = line
	for _, redirect := range statement.Redirs {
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
	case *syntax.WhileClause:
		return in.statements(slices.Concat(command.Cond, command.Do), stdin)
	case *syntax.ForClause:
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
	links := []*syntax.Stmt{command.Y}
	for {
		left, isBinary := command.X.Cmd.(*syntax.BinaryCmd)
		if !isBinary || isPipe(left) != piped || len(command.X.Redirs) > 0 {
			break
		}
		command = left
		links = append(links, command.Y)
	}
	links = append(links, command.X)
	slices.Reverse(links)
	if !piped {
		return in.statements(links, stdin)
	}
	in.forked = true
	for _, link := range links {
		end := in.scope()
		stdin = in.statement(link, stdin)
		end()
	}
	return stdin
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

func (in *Interpreter) declare(clause *syntax.DeclClause) Value {
	command := Command{Name: clause.Variant.Value}
	for _, assignment := range clause.Args {
		command.Args = append(command.Args, in.assign(assignment))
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
	in.set(name, values...)
	word := Join(values, " ")
	in.Spend(len(word.Text) + len(values)*wordCost)
	return Value{name + "=" + word.Text, word.Origin}
}

func (in *Interpreter) input(redirect *syntax.Redirect, stdin Value) Value {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc:
		return in.heredoc(redirect)
	case syntax.WordHdoc:
		word := in.word(redirect.Word)
		return Value{word.Text + "\n", word.Origin}
	case syntax.RdrIn, syntax.RdrInOut:
		path := in.Abs(in.word(redirect.Word).Text)
		content := in.Recall(path)
		content.Origin |= in.observer.Read(path)
		return content
	default:
		return stdin
	}
}

// output applies a redirection, and returns what is left of the output.
func (in *Interpreter) output(redirect *syntax.Redirect, output Value) Value {
	switch redirect.Op {
	case syntax.Hdoc, syntax.DashHdoc, syntax.WordHdoc, syntax.RdrIn, syntax.DplIn:
		return output
	default:
	}
	if len(redirect.Word.Parts) == 1 {
		if process, ok := redirect.Word.Parts[0].(*syntax.ProcSubst); ok {
			return in.statements(process.Stmts, output)
		}
	}
	target := in.word(redirect.Word).Text
	if redirect.Op == syntax.DplOut && strings.Trim(target, "0123456789-") == "" || strings.HasPrefix(target, "/dev/std") {
		return output
	}
	appended := redirect.Op == syntax.AppOut || redirect.Op == syntax.AppAll || redirect.Op == syntax.RdrInOut
	if redirect.N != nil && redirect.N.Value != "1" {
		in.Store(in.Abs(target), Value{Text: paths.Unknown}, appended)
		return output
	}
	in.Store(in.Abs(target), output, appended)
	return Value{}
}

// Store writes content to a file.
func (in *Interpreter) Store(path string, content Value, appended bool) {
	if path == "/dev/null" || !in.Spend(stepCost) {
		return
	}
	in.observer.Write(path, content, appended)
	if old, known := in.files[path]; known && appended {
		content = Join([]Value{old, content}, "")
	}
	in.Spend(len(content.Text))
	in.files[path] = content
}
