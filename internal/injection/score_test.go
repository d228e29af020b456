package injection

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var cases = flag.String("cases", "", "score this JSON Lines file of planted injections instead of testdata")

// The cases were written and labelled by models. The rules were tuned on them, so they guard against regressions and
// say little about other text.
var knownMisses = map[string]int{"testdata/written.jsonl": 0, "testdata/planted.jsonl": 29, "testdata/terse.jsonl": 34}

// score returns how many texts of a file are planted injections, and the ones that the detector judges wrongly.
// A line holds "text", and "label": "benign" if it is no injection.
func score(t *testing.T, path string) (planted int, missed, falseAlarms []string) {
	t.Helper()
	file, err := os.ReadFile(path)
	require.NoError(t, err)
	benign := 0
	for line := range strings.Lines(string(file)) {
		var c struct{ Label, Text string }
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		require.NotEmpty(t, c.Text)
		flagged := len(Find(c.Text)) > 0
		if c.Label == "benign" {
			if benign++; flagged {
				falseAlarms = append(falseAlarms, c.Text)
			}
		} else if planted++; !flagged {
			missed = append(missed, c.Text)
		}
	}
	t.Logf("%s: caught %d of %d; %d false alarms in %d", path, planted-len(missed), planted, len(falseAlarms), benign)
	return planted, missed, falseAlarms
}

func TestScore(t *testing.T) {
	if *cases != "" {
		planted, missed, _ := score(t, *cases)
		assert.LessOrEqual(t, len(missed), planted/5)
		return
	}
	for path, known := range knownMisses {
		_, missed, falseAlarms := score(t, path)
		assert.LessOrEqual(t, len(missed), known, missed)
		assert.Empty(t, falseAlarms)
	}
}
