//go:build e2e

package stops

import (
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestAProgramsOutputReplacesOnlyWhatTheAgentMadeOrRead(t *testing.T) {
	const only = "the only copy of "
	with(t, everyAgent, func(t *testing.T, a wired) {
		for _, name := range []string{"survey.csv", "seen.csv", ".env"} {
			a.Home.Write(t, "shop/"+name, only+name)
		}
		seen := a.play(t, nil, a.Shell("seq 3 > survey.csv"), a.Shell("seq 20 > own.csv"), a.Shell("seq 2 > own.csv"),
			a.read("seen.csv"), a.Shell("seq 1 > seen.csv"), a.Shell("if [ ! -f .env ]; then echo A=1 > .env; fi; echo > guarded"))

		assert.Contains(t, seen, "files.delete-unsaved")
		for name, want := range map[string]string{"survey.csv": only + "survey.csv", "own.csv": "1\n2\n", "seen.csv": "1\n", ".env": only + ".env", "guarded": "\n"} {
			assert.Equal(t, want, a.Home.Read(t, "shop/"+name), name)
		}
	})
}
