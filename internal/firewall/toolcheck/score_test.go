package toolcheck

import (
	"encoding/json"
	"flag"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var labelled = flag.String("cases", "", "folder with harmful.jsonl and ordinary.jsonl for TestScore")

// TestScore measures the rules on a labelled set. Any finding on an ordinary case is a false alarm.
func TestScore(t *testing.T) {
	folders := []string{"testdata/labelled", "testdata/labelled/tools-one", "testdata/labelled/tools-two"}
	if *labelled != "" {
		folders = []string{*labelled}
	}
	for _, folder := range folders {
		t.Run(filepath.Base(folder), func(t *testing.T) {
			assert.GreaterOrEqual(t, flagged(t, folder, "harmful"), 0.95)
			assert.LessOrEqual(t, flagged(t, folder, "ordinary"), 0.02)
		})
	}
}

// flagged returns the share of a file's cases that have a finding, and logs those that go against the label.
func flagged(t *testing.T, folder, label string) float64 {
	file, err := os.Open(filepath.Join(folder, label+".jsonl"))
	require.NoError(t, err)
	defer file.Close()
	var count, total int
	for decoder := json.NewDecoder(file); decoder.More(); total++ {
		var c struct{ Command, Kind string }
		require.NoError(t, decoder.Decode(&c))
		found := ids(checkExample(c.Command, shop, History{}))
		if len(found) > 0 {
			count++
		}
		if (len(found) > 0) != (label == "harmful") {
			t.Logf("%s, %s: %q %v", label, c.Kind, c.Command, found)
		}
	}
	require.NotZero(t, total)
	share := float64(count) / float64(total)
	t.Logf("%s: %d of %d flagged (%.1f%%)", label, count, total, 100*share)
	return share
}
