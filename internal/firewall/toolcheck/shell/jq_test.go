package shell

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/assert"
)

const settings = `{"a": {"deny": ["x", "y"], "on": true}}`

// The results are those of jq 1.6. An empty one is for a filter that is not followed.
var jqEdits = map[string]string{
	`.a.deny += ["z|", "\""]`:                          `{"a": {"deny": ["x", "y", "z|", "\""], "on": true}}`,
	`.a.deny -= ["x"] | .b.c = "d"`:                    `{"a": {"deny": ["y"], "on": true}, "b": {"c": "d"}}`,
	`.a.ask = ((.a.ask // []) + ["z"]) | del(.a.deny)`: `{"a": {"ask": ["z"], "on": true}}`,
	`.a.deny = .a.ask + ["z"]`:                         "",
	`.a.deny += ["z"] |`:                               "",
	`.a.deny = ((.a.deny + ["z)"])`:                    "",
	`del(.a.deny.x)`:                                   "",
	`.a.on += ["z"]`:                                   "",
	`.a.deny += ["\(.a)"]`:                             "",
	`.a.deny += ["z"] | .a`:                            "",
	`.a.deny += ["z"], {}`:                             "",
}

func jq(t *testing.T, filter string) string {
	return New(t.Context(), nil, "/", "/").edited(settings, filter)
}

func TestPlainEditsByJqAreFollowed(t *testing.T) {
	for filter, want := range jqEdits {
		if want == "" {
			assert.False(t, Value{Text: jq(t, filter)}.Known(), filter)
		} else {
			assert.JSONEq(t, want, jq(t, filter), filter)
		}
	}
}

func FuzzJqEdits(f *testing.F) {
	for filter := range jqEdits {
		f.Add(filter)
	}
	f.Fuzz(func(t *testing.T, filter string) {
		edited := jq(t, filter)
		assert.True(t, json.Valid([]byte(edited)) || !Value{Text: edited}.Known())
	})
}
