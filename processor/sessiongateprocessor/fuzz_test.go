package sessiongateprocessor

import (
	"encoding/json"
	"maps"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/ledger"
)

// FuzzStoredState replaces one record of a stored state. The gate must start and go on counting.
func FuzzStoredState(f *testing.F) {
	stored, err := os.ReadFile("testdata/state-v1.json")
	require.NoError(f, err)
	var records map[string][]byte
	require.NoError(f, json.Unmarshal(stored, &records))
	for key, content := range records {
		f.Add(key, content)
	}
	f.Fuzz(func(t *testing.T, key string, content []byte) {
		settings := createDefaultConfig().(*Config).ledgerSettings()
		store := &disk{content: maps.Clone(records)}
		store.content[key] = content
		now := time.Date(2000, 1, 1, 0, 1, 0, 0, time.UTC)
		book := ledger.New(settings)
		if _, err := book.Restore(t.Context(), store, now); err != nil {
			require.Equal(t, "header", key)
			return
		}
		book.Add(requestOf(append(everyType(20, 1, 3, 7), counter(1).named("new"))...), now)
		requests, _ := book.Collect(now)
		require.NotEmpty(t, requests)
	})
}
