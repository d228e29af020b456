package provenance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/trail"
)

// The tests of package firewall place whole calls. These are the machines that it does not run on.
func TestPathsArePlacedOnEachSystem(t *testing.T) {
	for _, test := range []struct {
		home, workspace, path string
		own                   bool
	}{
		{`C:\Users\ann`, `C:\Users\ann\shop`, `docs\a.md`, true},
		{`C:\Users\ann`, `C:\Users\ann\shop`, `node_modules\a\README.md`, false},
		{`C:\Users\ann`, `C:\Users\ann\shop`, `C:\Users\ann\.codex\skills\a\SKILL.md`, true},
		{`C:\Users\ann`, `C:\Users\ann\shop`, `C:\Users\ann\AppData\Local\Temp\page.html`, false},
		{"/Users/ann", "/Users/ann/Downloads/vendor/shop", "tmp/a.md", true},
		{"/Users/ann", "/Users/ann/shop", "/private/var/folders/x/T/page.html", false},
		{"/Users/ann", "/Users/ann", "Downloads/page.html", false},
		{"/tmp/home", "/workspace", "~/notes.md", true},
	} {
		place := toolcheck.Place{Home: test.home, Workspace: test.workspace, Directory: test.workspace}
		source := Of("read", event.Action{Kind: event.Read, Paths: []string{test.path}}, toolcheck.Trace{}, place, trail.History{})
		assert.Equal(t, test.own, source.Own(), test)
	}
}

func FuzzOutput(f *testing.F) {
	f.Add("File: a/b.md\n  Line 3: one\n./c.md:4:two\n", uint(20))
	f.Fuzz(func(t *testing.T, text string, at uint) {
		start := int(at % uint(len(text)+1))
		assert.Contains(t, text, labelOf(text, start, true))
		assert.Equal(t, strings.TrimSpace(escapes.Replace(text[start:])) != "", holds(text, text[start:]))
	})
}
