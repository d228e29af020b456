package tasks

import (
	"regexp"
	"strings"
	"sync"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

var (
	// rakeHead matches the first line of a namespace or a task: its indent, its kind, its name, and the rest.
	rakeHead = sync.OnceValue(func() *regexp.Regexp {
		return regexp.MustCompile(`^(\s*)(namespace|task)[ (]+:?["']?([\w:]*\w)["']?(.*)`)
	})
	rakeShell = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`(?m)^(\s*)sh([ (])`) })
	rakeNeed  = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\w[\w:]*`) })
)

type rakeTask struct {
	scope, body string
	needs       []string
}

// rakeSteps reads the Rakefile, and the file in which Rails would keep each task's namespace.
func rakeSteps(c Call, _, text string, include func(string) string) (steps []Step) {
	tasks := map[string]*rakeTask{}
	readRakefile(text, tasks)
	var run func(name string, depth int)
	run = func(name string, depth int) {
		t := tasks[name]
		if delete(tasks, name); t == nil || depth > maxDepth || len(steps) >= maxSteps {
			return
		}
		for _, need := range t.needs {
			run(t.scope+need, depth+1)
			run(need, depth+1)
		}
		if t.body != "" {
			branches := strings.Contains(t.body, "if ") || strings.Contains(t.body, "unless ") || strings.Contains(t.body, "when ")
			steps = append(steps, Step{Script: "ruby -e" + shell.Quote(shell.Values(rakeShell().ReplaceAllString(t.body, "${1}system$2"))), Doubtful: branches})
		}
	}
	included := map[string]bool{}
	for name := range strings.FieldsSeq(c.Title()) {
		name, _, _ = strings.Cut(name, "[")
		if namespace, _, _ := strings.Cut(name, ":"); !included[namespace] {
			included[namespace] = true
			readRakefile(include("lib/tasks/"+namespace+".rake"), tasks)
		}
		run(name, 0)
	}
	return steps
}

// readRakefile goes by indents, as a block ends on the first line that is no deeper than its head.
func readRakefile(text string, tasks map[string]*rakeTask) {
	type block struct {
		indent int
		scope  string
	}
	open := []block{{indent: -1}}
	var current *rakeTask
	var body strings.Builder
	for line := range strings.Lines(text + "\nend") {
		indent := len(line) - len(strings.TrimLeft(line, " \t"))
		if strings.TrimSpace(line) == "" {
			continue
		}
		for indent <= open[len(open)-1].indent {
			if open = open[:len(open)-1]; current != nil {
				current.body, current = body.String(), nil
				body.Reset()
			}
		}
		if current != nil {
			body.WriteString(line)
		} else if head := rakeHead().FindStringSubmatch(line); head != nil && len(open) <= maxDepth {
			scope := open[len(open)-1].scope
			if open = append(open, block{indent, scope + head[3] + ":"}); head[2] == "task" {
				needs, _, _ := strings.Cut(head[4], " do")
				current = &rakeTask{scope: scope, needs: rakeNeed().FindAllString(needs, maxDepth)}
				tasks[scope+head[3]] = current
			}
		}
	}
}
