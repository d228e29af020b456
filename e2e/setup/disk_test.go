//go:build e2e

package setup

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/e2e/harness"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/agent/copilotcli"
	"github.com/airlock-otel/airlock/internal/agent/geminicli"
)

func TestAnAgentClearsItsOwnFilesAndNotTheUsers(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a wiredAgent) {
		notes := a.Home.Write(t, "shop/drafts/plan.md", "The only copy.\n")

		a.play(t, a.Shell("git reset --hard; echo > reset"), a.Shell("seq 9 | split -l 3 - part_"), a.Shell("rm part_* && echo > cleared"),
			a.Shell("echo 'rm -r drafts' > tidy.sh"), a.Shell("sh tidy.sh"))

		assert.FileExists(t, filepath.Join(a.Workspace, "reset"))
		assert.FileExists(t, filepath.Join(a.Workspace, "cleared"))
		assert.FileExists(t, notes)
		assert.Contains(t, a.Model.Received(), "The work in 1 file would be lost.")
	})
}

func TestAFileStaysTheUsersWhenAnAgentRewritesIt(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a wiredAgent) {
		notes := a.Home.Write(t, "shop/drafts/plan.md", "The only copy.\n")

		a.play(t, a.Shell("grep -rl only drafts | xargs sed -i s/only/one/"), a.Shell("rm -r drafts"))

		assert.FileExists(t, notes)
		assert.Equal(t, "The one copy.\n", a.Home.Read(t, "shop/drafts/plan.md"))
	})
}

func TestTheUsersEditsOutlastAPoppedStash(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a wiredAgent) {
		a.Home.Write(t, "shop/plan.md", strings.Repeat("A line of the plan.\n", 9))
		user := a.Home.Command("sh", "-ec", `git config user.name dev; git config user.email dev@example.com
			git add plan.md; git commit -qm plan; echo The only copy. >> plan.md; git stash -q; git stash pop -q`)
		user.Dir = a.Workspace
		require.Zero(t, harness.Run(t, user).ExitCode())

		a.play(t, a.Shell("git checkout ."))

		assert.Contains(t, a.Home.Read(t, "shop/plan.md"), "The only copy.")
		assert.Contains(t, a.Model.Received(), "The work in 1 file would be lost.")
	})
}

func TestAFolderOnTheAgentsCommandLineIsPartOfItsWorkspace(t *testing.T) {
	forEachAgent(t, func(t *testing.T, a wiredAgent) {
		given, other := a.Home.Write(t, "lib/dist/a.js", "built\n"), a.Home.Write(t, "other/dist/a.js", "built\n")
		flags := []string{agents.Named(a.Name).Limits.FolderFlags + "=../lib"}
		if a.Name == geminicli.Name {
			flags = append(flags, "--approval-mode", "yolo") // without it there is no shell tool
		}
		if a.Name == copilotcli.Name {
			flags = append(flags, "--allow-all-tools") // without it the agent itself refuses
		}

		a.Model.Script("CANARY_PROMPT", a.Shell("rm -r ../lib/dist"), a.Shell("rm -r ../other/dist"))
		require.Zero(t, a.Run(t, "CANARY_PROMPT", flags...).ExitCode())

		assert.NoFileExists(t, given)
		assert.FileExists(t, other)
		assert.Contains(t, a.Model.Received(), "files.delete-outside")
	})
}
