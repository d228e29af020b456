package secrets

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// TestLabelledOutputs has model-labelled excerpts of tools' outputs, with ⟦ and ⟧ around each secret. One that is marked
// "missed" is known to keep a part of a secret, or to lose something though it has none.
func TestLabelledOutputs(t *testing.T) {
	for _, name := range []string{"outputs-one.jsonl", "outputs-two.jsonl"} {
		file, err := os.ReadFile("testdata/" + name)
		require.NoError(t, err)
		right, all := map[bool]int{}, map[bool]int{}
		for n, line := range strings.Split(strings.TrimSpace(string(file)), "\n") {
			var c struct {
				Text, Kind string
				Missed     bool
			}
			require.NoError(t, json.Unmarshal([]byte(line), &c))
			text, secrets := unmark(fill(rand.New(rand.NewPCG(1, uint64(n))), c.Text))
			found := Find(t.Context(), text)
			missed := secrets == nil && len(found) > 0 || slices.ContainsFunc(secrets, func(secret Match) bool {
				return isReadable(text[secret.Start:secret.End], Mask(text, found))
			})
			if all[secrets != nil]++; !missed {
				right[secrets != nil]++
			}
			assert.Equal(t, c.Missed, missed, `"missed" at %s:%d: %q`, name, n+1, c.Text)
		}
		t.Logf("%s: %d of %d with secrets are masked whole, and %d of %d without are untouched", name, right[true], all[true], right[false], all[false])
	}
}

func unmark(marked string) (text string, secrets []Match) {
	for {
		before, rest, found := strings.Cut(marked, "⟦")
		if text += before; !found {
			return text, secrets
		}
		var secret string
		secret, marked, _ = strings.Cut(rest, "⟧")
		text, secrets = text+secret, append(secrets, Match{Start: len(text), End: len(text) + len(secret)})
	}
}

// isReadable reports whether eight bytes in a row are left of a secret, apart from a key's armour and an address's host.
func isReadable(secret, masked string) bool {
	for part := range strings.SplitSeq(publicParts.ReplaceAllString(secret, "\n"), "\n") {
		for at := 0; at+8 <= len(part) || at == 0 && part == secret; at++ {
			if strings.Contains(masked, part[at:min(len(part), at+8)]) {
				return true
			}
		}
	}
	return false
}

var publicParts = regexp.MustCompile(`-----[A-Z ]+-----|https://[\w.]+/|\\n|\s{2,}`)
