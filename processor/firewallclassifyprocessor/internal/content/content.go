// Package content gives the views of an event's content that several classifiers need.
package content

import (
	"os"
	"path/filepath"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/airlock-otel/airlock/internal/event"
)

// CanonicalJSON encodes plain data with sorted keys, no spaces and no more escapes than JSON needs.
func CanonicalJSON(value any) []byte {
	// With invalid text allowed, data that was decoded from JSON cannot fail to encode.
	text, _ := json.Marshal(value, json.Deterministic(true), jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
	return text
}

// Text returns what is judged as one string: a tool call's arguments as canonical JSON, or else the event's texts.
func Text(e *event.Event) string {
	if e.Kind == event.ToolCall {
		return string(CanonicalJSON(e.Content.Action.Args))
	}
	return strings.Join(e.Content.Texts, "\n")
}

// Resolve returns the absolute form of a path that the event's tool names.
func Resolve(e *event.Event, path string) string {
	if path == "~" || strings.HasPrefix(path, "~/") {
		home, _ := os.UserHomeDir()
		return filepath.Join(home, path[1:])
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Directory, path)
}

// Paths returns the absolute paths that a file tool reads or changes.
func Paths(e *event.Event) []string {
	var paths []string
	add := func(path string) {
		if path == "" {
			return
		}
		if path = Resolve(e, path); len(paths) == 0 || paths[len(paths)-1] != path {
			paths = append(paths, path)
		}
	}
	for _, path := range e.Content.Action.Paths {
		add(path)
	}
	for _, change := range e.Content.Action.Changes {
		add(change.Path)
		add(change.MoveTo)
	}
	return paths
}
