//go:build e2e

package run

import (
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/e2e/harness"
)

func TestTheCommandHasTheTerminalAndHearsCtrlCOnce(t *testing.T) {
	r := newRig(t)
	script := r.Write(t, "interactive.sh", `trap 'echo interrupted' INT
send "$ONE_CALL"; [ -t 0 -a -t 1 ] && echo terminal
until [ "$line" = quit ]; do read -r line; done; exit 5`)
	keyboard, keys, err := os.Pipe()
	require.NoError(t, err)
	defer keys.Close()
	cmd := r.Command("script", "--quiet", "--return", "--command", "exec airlock run -- sh "+script, "/dev/null")
	cmd.Stdin = keyboard
	process := harness.Start(t, cmd)

	for _, exchange := range [][2]string{{"terminal", "\x03"}, {"interrupted", "quit\n"}} {
		awaitOutput(t, process, exchange[0])
		_, err = keys.WriteString(exchange[1])
		require.NoError(t, err)
	}

	assert.Equal(t, 5, process.ExitCode())
	assert.Equal(t, 1, strings.Count(process.Output(), "interrupted"))
	assertTokens(t, r.backend, 100)
}
