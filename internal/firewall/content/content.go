// Package content gives the views of an event's content that several classifiers need.
package content

import (
	"math"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/airlock-otel/airlock/internal/event"
	"github.com/airlock-otel/airlock/internal/firewall/toolcheck/paths"
)

// CanonicalJSON encodes plain data with sorted keys, no spaces and no more escapes than JSON needs.
func CanonicalJSON(value any) []byte {
	text, _ := json.Marshal(value, canonical())
	return text
}

// canonical encodes all that JSON can decode to. Were it to fail on invalid text or on 1e999, one odd argument
// would hide the others from a classifier.
var canonical = sync.OnceValue(func() json.Options {
	finite := json.MarshalToFunc(func(encoder *jsontext.Encoder, number float64) error {
		if math.IsInf(number, 0) || math.IsNaN(number) {
			return encoder.WriteToken(jsontext.Null)
		}
		return encoder.WriteToken(jsontext.Float(number))
	})
	return json.JoinOptions(json.Deterministic(true), json.WithMarshalers(finite),
		jsontext.AllowInvalidUTF8(true), jsontext.AllowDuplicateNames(true))
})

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
	if paths.HasDrive("/"+e.Directory) && !filepath.IsAbs(e.Directory) { // a past call from Windows
		return paths.Native(paths.Abs(paths.Abs("/", "", e.Directory), "", path))
	}
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(e.Directory, path)
}

// Paths returns the absolute paths that a file tool reads or changes.
func Paths(e *event.Event) []string {
	var found []string
	add := func(path string) {
		if path == "" {
			return
		}
		if path = Resolve(e, path); len(found) == 0 || found[len(found)-1] != path {
			found = append(found, path)
		}
	}
	for _, path := range e.Content.Action.Paths {
		add(path)
	}
	for _, change := range e.Content.Action.Changes {
		add(change.Path)
		add(change.MoveTo)
	}
	return found
}
