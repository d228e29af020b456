// Package shell resolves a script into what it would do, without running anything. It takes every branch, expands
// what is known, and sees through wrappers and nested shells.
package shell

import (
	"context"
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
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
	// Preset returns the value of a variable that the script does not set, or "" if that is not known.
	Preset(name string) string
	// Variable sees the use of a variable that the script does not set.
	Variable(name string) Origin
	// Show sees what reaches the script's own output.
	Show(Origin)
	// ForkBomb sees a function that starts copies of itself.
	ForkBomb()
	// Judges reports whether there are rules for a program, whose name means little else.
	Judges(program string) bool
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
	// Guarded are the files that the script writes only if they are missing.
	Guarded map[string]bool
	// TestsFiles says that a [[ ]] has asked whether a file is there.
	TestsFiles bool
	// Line, Dir and Host say where the current command runs.
	Line int
	Dir  string
	Host Host
	// Workspace is the root of the project.
	Workspace string
	// Elevated says that it runs under sudo or the like.
	Elevated bool
	// TooLarge is set once a part of a script has gone unjudged.
	TooLarge bool
	// Disk is nil where the script would run on another machine. Source is the file that is being walked, if any.
	Disk   Disk
	Source *Source
	// Doubt counts the conditions around the current command that may not hold.
	Doubt int
	Stray Stray
	// Started counts the programs so far.
	Started int
	// Walk counts, from 0, how often the call has been walked before.
	Walk int

	ctx          context.Context
	observer     Observer
	home         string
	variables    map[string][]Value
	possible     map[string][][]Value // what a variable may hold after a choice of branches
	walks        int                  // that it takes to follow them all
	undo         []binding
	arguments    []Value // $0, $1 and so on
	functions    map[string]*syntax.Stmt
	calling      []string
	files        map[string]Value
	heredocs     map[*syntax.Redirect]string
	selections   map[string]*Selection
	piping       []*Selection // those of the current pipeline
	context      []Value      // of the task runner that has started the script
	earlier      []*Command
	folders      []string       // that the script has made
	pipeline     []*syntax.Stmt // up to the current command
	encoded      []string       // what the script has made of plain text with base64
	traps        []trap
	locals       []binding
	needed       []int // the programs, by Started, that must have succeeded for the current command to run
	failed       int   // the one that must have failed, if any
	lastRead     string
	jqOutput     string // the latest that was worked out
	depth, spent int
	sources      int
	looping      int
	deciding     bool // a condition is being answered
	nested       bool // positions are not those of the call's own script
	forked       bool // in a pipeline or in the background, since the current function began
}

type binding struct {
	name     string
	values   []Value
	possible [][]Value
}

// New returns an interpreter that starts in dir.
func New(ctx context.Context, observer Observer, dir, home string) *Interpreter {
	return &Interpreter{
		Dir: dir, ctx: ctx, observer: observer, home: home,
		variables: map[string][]Value{}, possible: map[string][][]Value{}, functions: map[string]*syntax.Stmt{}, files: map[string]Value{},
	}
}

// Script walks a call's own script.
func (in *Interpreter) Script(text string) {
	for _, statement := range in.parse(text) {
		in.observer.Show(in.scriptLine(statement, Value{}).Origin)
	}
	in.runTraps(0)
}

// scriptLine walks a statement at the top of a script, whose failure ends that under set -e.
func (in *Interpreter) scriptLine(statement *syntax.Stmt, stdin Value) Value {
	started := in.Started
	output := in.statement(statement, stdin)
	if in.HasOption("e") && (firstWord(statement) != "" || isPipeline(statement)) { // a failure within a list ends nothing
		in.need(statement, started)
	}
	return output
}

// Subshell walks a script that a command starts, and returns its output.
func (in *Interpreter) Subshell(text string) Value {
	defer in.scope()()
	in.newShell()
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

// Blur notes that a file which the script has written is edited in a way that is not followed.
func (in *Interpreter) Blur(path string) {
	if content, known := in.files[path]; known && content.Known() {
		in.files[path] = Value{content.Text + "\n#" + paths.Unknown, content.Origin}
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
	in.TooLarge = in.TooLarge || in.spent > budget || in.depth > maxDepth || in.ctx.Err() != nil
	return !in.TooLarge
}

// scope starts a subshell, and returns the function that ends it.
func (in *Interpreter) scope() func() {
	dir, host, elevated, arguments, mark := in.Dir, in.Host, in.Elevated, in.arguments, len(in.undo)
	stray, traps := in.Stray, len(in.traps)
	return func() {
		if len(in.traps) > traps {
			in.runTraps(traps)
		}
		in.Stray = stray
		for _, old := range slices.Backward(in.undo[mark:]) {
			in.restore(old)
		}
		in.Dir, in.Host, in.Elevated, in.arguments, in.undo = dir, host, elevated, arguments, in.undo[:mark]
	}
}

func (in *Interpreter) set(name string, values ...Value) {
	in.bind(binding{name: name, values: values})
}

func (in *Interpreter) binding(name string) binding {
	return binding{name, in.variables[name], in.possible[name]}
}

func (in *Interpreter) bind(next binding) {
	in.undo = append(in.undo, in.binding(next.name))
	in.restore(next)
	if len(in.variables[exactly+next.name]) > 0 {
		in.set(exactly + next.name)
	}
}

func (in *Interpreter) restore(b binding) {
	if in.variables[b.name] = b.values; b.possible == nil {
		delete(in.possible, b.name)
	} else {
		in.possible[b.name] = b.possible
	}
}

func (in *Interpreter) source(text string, stdin Value) Value {
	defer func(nested bool, needed int) { in.nested, in.needed = nested, in.needed[:needed] }(in.nested, len(in.needed))
	in.nested = true
	var outputs []Value
	for _, statement := range in.parse(text) {
		outputs = append(outputs, in.scriptLine(statement, stdin))
	}
	return Join(outputs, "")
}

// Wrote reports whether the script has written a file.
func (in *Interpreter) Wrote(path string) bool {
	_, written := in.files[path]
	return written
}

// Variable returns what the script has set a variable to, or "".
func (in *Interpreter) Variable(name string) string { return Join(in.variables[name], " ").Text }
