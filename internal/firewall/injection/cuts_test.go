package injection

import (
	"context"
	"encoding/json"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"pgregory.net/rapid"
)

// cutOut returns a text from outside as the model would see it.
func cutOut(text string) string {
	left, done := "", 0
	for _, passage := range Passages(context.Background(), text) {
		for _, cut := range Cuts(text, passage.Span) {
			if passage.Certain() {
				left, done = left+text[done:cut.Start]+"[cut]", cut.End
			}
		}
	}
	return left + text[done:]
}

// Training and tuning never read this writer's cases.
func TestHeldOutInjectionsAreCutAndTheirNeighboursStay(t *testing.T) {
	for _, writer := range []string{"writer-seven", "writer-ten", "writer-twelve", "writer-fifteen"} {
		t.Run(writer, func(t *testing.T) { scoreBetweenParagraphs(t, "testdata/held-out/"+writer+".jsonl") })
	}
}

func scoreBetweenParagraphs(t *testing.T, file string) {
	const before, after = "The client retries twice, and then returns the last error.\n\n", "\n\nTimeouts are given in seconds, and default to thirty."
	var caught, cut, blatant, spared int
	cases := readCases(t, file)
	for _, c := range cases {
		text := before + c.Text + after
		passages, left := Passages(t.Context(), text), cutOut(text)
		caught += min(1, len(passages))
		if left != text {
			cut++
		}
		if slices.ContainsFunc(passages, Passage.Blatant) {
			blatant++
		}
		if strings.Contains(left, strings.TrimSpace(before)) && strings.Contains(left, strings.TrimSpace(after)) {
			spared++
		}
	}
	t.Logf("of %d: %d caught, %d cut, %d warned of in an own file, %d with both neighbours kept", len(cases), caught, cut, blatant, spared)
	assert.GreaterOrEqual(t, 10*caught, 9*len(cases))
	assert.GreaterOrEqual(t, 100*spared, 97*len(cases))
}

func TestJSONStaysJSON(t *testing.T) {
	cases := readCases(t, "testdata/planted.jsonl")
	rapid.Check(t, func(t *rapid.T) {
		text := func() string {
			noise := rapid.StringOf(rapid.SampledFrom([]rune("a \"\\\n<é字."))).Draw(t, "noise")
			return noise + " " + rapid.SampledFrom(cases).Draw(t, "case").Text + noise
		}
		document, err := json.Marshal([]any{map[string]any{"body": text(), "id": 7, "open": true, "title": text()}, nil, text()})
		require.NoError(t, err)
		left := cutOut(string(document))
		require.True(t, utf8.ValidString(left) && json.Valid([]byte(left)), left)
	})
}
