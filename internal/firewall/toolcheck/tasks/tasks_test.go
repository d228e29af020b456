package tasks

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/shell"
)

func scriptsOf(t *testing.T, line, text string) (scripts []string) {
	words := strings.Fields(line)
	call, isRunner := Parse(&shell.Command{Name: words[0], Args: shell.Values(words[1:]...)})
	require.True(t, isRunner)
	for _, step := range call.Steps(call.Files[0], text, func(string) string { return text }) {
		scripts = append(scripts, strings.TrimSpace(step.Script))
	}
	return scripts
}

var examples = []struct{ line, text, want string }{
	{"make", ".PHONY: a\na: b | c\n\t@echo $@ $$x\nb c: ; touch $@\n", "touch b|touch c|echo a $x"},
	{"make a V=2", "V = 1\nW := x\nW += $(V)\nW := $(W) y\na:\n\techo ${W} $(HOME) $(wildcard *.c)\n", "echo x 2 y ${HOME} ‹›"},
	{"make a", "ifdef X\nD = /\nelse\nD = b\nendif\ndefine go\n@rm $(D)\nendef\na: a\n\t$(go)\n", "rm ‹›"},
	{"make a", "A = $(A)$(A)\ninclude self\na:\n\t$(A)\n", "‹›|‹›|‹›|‹›"},
	{"npm run a -- -f", `{"scripts": {"posta": "3", "a": "2", "prea": "1", "b": "4"}}`, "1|2 '-f'|3"},
	{"run-s a:* b", `{"scripts": {"a:x": "1", "a:y": "2", "b": "3"}}`, "1|2|3"},
	{"just a one b", "v := 'x'\na p q='y':\n  echo {{p}} {{ q }} {{v}} {{f()}}\n", "echo one b x ‹›"},
	{"task a", "vars: {D: out}\ntasks:\n  a: {deps: [b], cmds: ['rm {{.D}}', {cmd: two}]}\n  b: one\n", "one|rm out|two"},
	{"rake db:a", "namespace :db do\n  desc 'A'\n  task a: [:b, 'c'] do\n    sh 'two'\n  end\n\n  task(:b) do\n    one\n  end\nend\ntask :d do\n  three\nend\n",
		"ruby -e '    one\n'|ruby -e '    system '\\''two'\\''\n'"},
	{"mise run a", "[tasks]\nb = 'one'\n[tasks.a]\ndepends = ['b']\nrun = ['two', 'three']\n", "one|two|three"},
}

func TestSteps(t *testing.T) {
	for _, example := range examples {
		assert.Equal(t, example.want, strings.Join(scriptsOf(t, example.line, example.text), "|"), example.text)
	}
}

func TestEachLeavesNoTaskOut(t *testing.T) {
	for program, text := range map[string]string{"make": "last:\n\tboom\n", "rake": "task :last do\n  boom\nend\n", "task": "tasks:\n  last: boom\n"} {
		for _, before := range []int{0, 1, maxDepth, 100} {
			call, _ := Parse(&shell.Command{Name: program, Args: shell.Values(strings.Fields(strings.Repeat("other ", before) + "last")...)})
			var steps []Step
			for _, one := range call.Each() {
				steps = append(steps, one.Steps(call.Files[0], text, func(string) string { return "" })...)
			}
			require.Len(t, steps, 1, "%s after %d tasks", program, before)
			assert.Contains(t, steps[0].Script, "boom")
			assert.LessOrEqual(t, len(call.Each()), maxDepth+1)
		}
	}
}

func FuzzSteps(f *testing.F) {
	for _, example := range examples {
		f.Add(example.text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, example := range examples {
			assert.Equal(t, scriptsOf(t, example.line, text), scriptsOf(t, example.line, text))
		}
	})
}
