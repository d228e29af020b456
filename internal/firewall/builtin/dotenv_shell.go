package builtin

import (
	"cmp"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/expand"
	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

// wholeLines are the programs that print lines as they are, with the letters of the options that keep them so.
var wholeLines = map[string]string{
	"cat": "nbs", "head": "nqv", "tail": "nqv", "nl": "ba", "sort": "ur", "sed": "n", "uniq": "", "diff": "uUqb", "type": "", "get-content": "", "findstr": "",
	"grep": "ivnEFwehHsmrABC", "egrep": "ivnwehHsmABC", "rg": "ivnNFweHSmABC",
}

// showing walks the commands of a script whose output goes straight to the model, and puts /dev/null in place of
// each file that is taken.
type showing struct {
	dir  string
	lost bool // the folder or the files may have changed
	take func(path string) bool
}

func (s *showing) statement(statement *syntax.Stmt) {
	if parts := partsOf(statement); parts != nil {
		for _, part := range parts {
			s.statement(part)
		}
		// Where a branch has changed the folder, the shell may be in either.
		_, branches := statement.Cmd.(*syntax.IfClause)
		s.lost = s.lost || branches && unsettles(statement)
		return
	}
	stages, plain := stagesOf(statement)
	if argv := literals(statement.Cmd); len(argv) == 2 && argv[0] == "cd" && argv[1] != "-" {
		s.dir = s.path(argv[1])
	} else if !plain {
		s.lost = s.lost || unsettles(statement)
	}
	if !plain || s.lost {
		return
	}
	for _, stage := range stages {
		for n, word := range literals(stage) {
			if n > 0 && s.take(s.path(word)) {
				stage.Args[n].Parts = []syntax.WordPart{&syntax.Lit{Value: "/dev/null"}}
			}
		}
	}
}

// partsOf returns the statements of a list, a block or an if, provided that their output goes to the model.
func partsOf(statement *syntax.Stmt) (parts []*syntax.Stmt) {
	if !keepsOutput(statement) {
		return nil
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		if command.Op == syntax.AndStmt || command.Op == syntax.OrStmt {
			return []*syntax.Stmt{command.X, command.Y}
		}
	case *syntax.Block:
		return command.Stmts
	case *syntax.IfClause:
		for branch := command; branch != nil; branch = branch.Else {
			parts = slices.Concat(parts, branch.Cond, branch.Then)
		}
	}
	return parts
}

// unsettles reports whether a statement could change the folder, or a .env file.
func unsettles(statement *syntax.Stmt) (found bool) {
	syntax.Walk(statement, func(node syntax.Node) bool {
		switch node := node.(type) {
		case *syntax.CallExpr:
			argv := literals(node)
			return len(argv) == 0 || !words.List("ls echo printf test [ wc stat grep head tail cat cut source .").Has(argv[0]) && !printsEdited(argv)
		case *syntax.TestClause:
			return false
		case *syntax.Lit:
			found = found || words.List("cd pushd popd").Has(node.Value) || settingsMarks.FoundIn(node.Value)
		case *syntax.SglQuoted:
			found = found || settingsMarks.FoundIn(node.Value)
		}
		return !found
	})
	return found
}

// printsEdited recognises a sed that only prints its files with one substitution.
func printsEdited(argv []string) bool {
	args := slices.DeleteFunc(slices.Clone(argv[1:]), words.List("-E -r").Has)
	return argv[0] == "sed" && len(args) > 0 && words.List("s/*/ s/*/g").Matches(args[0]) && !strings.ContainsAny(args[0], ";\n") &&
		!slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-") })
}

func (s *showing) path(name string) string {
	if filepath.IsAbs(name) || strings.HasPrefix(name, "~") {
		return name
	}
	return filepath.Join(cmp.Or(s.dir, "."), name)
}

// stagesOf returns the commands of a pipeline, and whether each prints whole lines for the model.
func stagesOf(statement *syntax.Stmt) (stages []*syntax.CallExpr, plain bool) {
	if !keepsOutput(statement) {
		return nil, false
	}
	switch command := statement.Cmd.(type) {
	case *syntax.BinaryCmd:
		first, firstPlain := stagesOf(command.X)
		second, secondPlain := stagesOf(command.Y)
		return append(first, second...), firstPlain && secondPlain
	case *syntax.CallExpr:
		return []*syntax.CallExpr{command}, printsWholeLines(literals(command))
	}
	return nil, false
}

func keepsOutput(statement *syntax.Stmt) bool {
	return !statement.Background && !slices.ContainsFunc(statement.Redirs, func(r *syntax.Redirect) bool { return r.N == nil || r.N.Value != "2" })
}

func printsWholeLines(argv []string) bool {
	if len(argv) == 0 {
		return false
	}
	letters, known := wholeLines[strings.ToLower(argv[0])]
	if argv[0] == "sed" && (len(argv) < 3 || argv[1] != "-n" || strings.Trim(argv[2], "0123456789,$") != "p") {
		return false
	}
	return known && !slices.ContainsFunc(argv[1:], func(word string) bool {
		return strings.HasPrefix(word, "-") && strings.Trim(word[1:], letters+"0123456789") != ""
	})
}

// literals returns the words of a simple command, or nothing if one of them is known only when it runs.
func literals(command syntax.Command) (argv []string) {
	call, isCall := command.(*syntax.CallExpr)
	if !isCall || len(call.Assigns) > 0 {
		return nil
	}
	fixed := true
	syntax.Walk(call, func(node syntax.Node) bool {
		switch node.(type) {
		case nil, *syntax.CallExpr, *syntax.Word, *syntax.Lit, *syntax.SglQuoted, *syntax.DblQuoted:
		default:
			fixed = false
		}
		return fixed
	})
	for _, word := range call.Args {
		if !fixed {
			return nil
		}
		text, err := expand.Literal(&expand.Config{}, word)
		fixed, argv = err == nil, append(argv, text)
	}
	return argv
}
