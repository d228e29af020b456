package builtin

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/files/regularfile"
	"github.com/airlock-otel/airlock/internal/firewall/content"
	"github.com/airlock-otel/airlock/internal/firewall/policy"
	"github.com/airlock-otel/airlock/internal/firewall/secrets"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/words"
)

const (
	maxSettingsBytes = 256 << 10
	maxSettingsFiles = 16
	// maxShowingBytes is far more than any command that only looks at files.
	maxShowingBytes = 4 << 10

	settingsNames words.List = ".env .env.* *.env .dev.vars"
	settingsMarks words.List = ".env .dev.vars"
	// fileReaders are the tools of the MCP file server, which return a file's text as it is.
	fileReaders words.List = "*filesystem*read_file *filesystem*read_text_file *filesystem*read_multiple_files"
)

// NamesSettings reports whether a text may name a file whose every value is masked.
func NamesSettings(text string) bool { return settingsMarks.FoundIn(text) }

func showsProjectSecret(checked toolcheck.Result) bool {
	return slices.ContainsFunc(checked.Findings, func(found toolcheck.Finding) bool { return found.Rule.ID == policy.ReadProject })
}

// canMask reports whether the only secrets that a call shows are whole lines of .env files, all of which can be masked.
// The files of a past call are taken to have been as nearly all are.
func (i Inspector) canMask(e *event.Event) bool {
	files, rest := i.settingsShown(e)
	defies := i.anyDefiesMasks
	if searchesSettings(e.Content.Action) {
		defies = i.holdsUnmaskable
	}
	return len(files) > 0 && (e.Repeated || !slices.ContainsFunc(files, defies)) && !showsProjectSecret(i.check(e.Tool.Name, rest))
}

func (i Inspector) anyDefiesMasks(pattern string) bool {
	matches, _ := filepath.Glob(pattern) // a name that is no pattern stands for itself
	return defiesMasks(pattern) || slices.ContainsFunc(matches, func(file string) bool { return i.isGuarded(file) && defiesMasks(file) })
}

func (i Inspector) isGuarded(file string) bool {
	return len(i.check("read", event.Action{Kind: event.Read, Paths: []string{file}}).Findings) > 0
}

func defiesMasks(file string) bool {
	info, err := os.Stat(file)
	if errors.Is(err, fs.ErrNotExist) {
		return false
	}
	text := regularfile.Text(file, maxSettingsBytes)
	return err != nil || !info.Mode().IsRegular() || info.Size() != int64(len(text)) || !secrets.OnlySettings(text)
}

// settingsShown returns the .env files whose lines a call prints as they are, or the folders in which it searches
// them, and the call without them.
func (i Inspector) settingsShown(e *event.Event) (files []string, rest event.Action) {
	rest = e.Content.Action
	take := func(path string) bool {
		name := path[strings.LastIndexAny(path, `/\`)+1:] // a past call may be from another system
		if len(files) == maxSettingsFiles || !settingsNames.Matches(name) && name != ".env*" ||
			!showsProjectSecret(i.check("read", event.Action{Kind: event.Read, Paths: []string{path}})) {
			return false
		}
		files = append(files, content.Resolve(e, path))
		return true
	}
	switch {
	case searchesSettings(rest):
		// Whatever it looks for, the lines that it finds have values. Those of .env.example are no secrets.
		if !showsProjectSecret(i.check("read", event.Action{Kind: event.Read, Paths: toolcheck.IncludedFiles(rest.Args)})) {
			return nil, rest
		}
		for _, path := range searchedPaths(rest) {
			files = append(files, content.Resolve(e, path))
		}
		rest.Args = map[string]any{"pattern": rest.Args["pattern"]}
	case rest.Kind == event.Read, rest.Kind == event.Search && rest.Args["-o"] != true:
		rest.Paths = slices.DeleteFunc(slices.Clone(rest.Paths), take)
	case rest.Kind == event.Other && fileReaders.Matches(e.Tool.Name):
		rest.Args = maps.Clone(rest.Args)
		if path, _ := rest.Args["path"].(string); take(path) {
			delete(rest.Args, "path")
		}
		if paths, isList := rest.Args["paths"].([]any); isList {
			rest.Args["paths"] = slices.DeleteFunc(slices.Clone(paths), func(path any) bool { return take(fmt.Sprint(path)) })
		}
	case rest.Kind == event.Shell && len(rest.Command) <= maxShowingBytes && settingsMarks.FoundIn(rest.Command):
		script, err := syntax.NewParser().Parse(strings.NewReader(rest.Command), "")
		if err != nil {
			return nil, rest
		}
		walk := showing{dir: rest.Directory, take: take}
		for _, statement := range script.Stmts {
			walk.statement(statement)
		}
		var printed strings.Builder
		if syntax.NewPrinter().Print(&printed, script) == nil {
			rest.Command = printed.String()
		}
	}
	return files, rest
}
