//go:build e2e

package run

import (
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.yaml.in/yaml/v3"

	"github.com/airlock-otel/airlock/e2e/harness"
)

// actionlint reads only the metadata of an action that a workflow uses, so the steps also become a workflow.
func TestTheActionPassesActionlint(t *testing.T) {
	home := harness.NewHome(t)
	checkout := home.Checkout(t)
	for to, from := range map[string]string{"tools/airlock/action.yml": "action.yml", ".github/workflows/example.yml": "deploy/ci/github-actions.yml"} {
		content, err := os.ReadFile(harness.Path(t, from))
		require.NoError(t, err)
		home.Write(t, "shop/"+to, string(content))
	}
	type object = map[string]any
	definition := readYAML[struct {
		Inputs map[string]object
		Runs   struct{ Steps []any }
	}](t, "action.yml")
	for _, input := range definition.Inputs {
		input["type"] = "string"
	}
	workflow, err := yaml.Marshal(object{
		"on":   object{"workflow_call": object{"inputs": definition.Inputs}},
		"jobs": object{"steps": object{"runs-on": "ubuntu-latest", "steps": definition.Runs.Steps}},
	})
	require.NoError(t, err)
	home.Write(t, "shop/.github/workflows/steps.yml", string(workflow))

	cmd := home.Command(harness.Path(t, ".tools", "actionlint"), "-verbose")
	cmd.Dir = checkout
	process := harness.Run(t, cmd)

	assert.Zero(t, process.ExitCode())
	assert.Contains(t, process.Stderr(), "Found 0 errors in 2 files")
}

func TestTheActionBuildsAirlockWhenItIsNotInstalled(t *testing.T) {
	r := newRig(t)
	require.NoError(t, os.Remove(r.Dir+"/bin/airlock"))
	settings, err := exec.Command("go", "env", "GOROOT", "GOCACHE", "GOMODCACHE").Output()
	require.NoError(t, err)
	dirs := strings.Split(string(settings), "\n")
	r.Env = append(r.Env, "PATH="+dirs[0]+"/bin:/usr/bin:/bin", "GOCACHE="+dirs[1], "GOMODCACHE="+dirs[2])

	process := r.runAction(t, map[string]string{"run": `send "$ONE_CALL"; command -v airlock`})

	assert.Equal(t, r.Dir+"/runner temp/airlock/airlock\n", process.Stdout())
	assertTokens(t, r.backend, 100)
}
