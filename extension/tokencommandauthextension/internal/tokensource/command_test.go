//go:build unix

package tokensource

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func command(argv ...string) Command {
	return Command{Argv: argv, Timeout: time.Minute, RefreshInterval: interval}
}

func TestArgumentsReachTheProgramAsWritten(t *testing.T) {
	token, failure := command("echo", "$HOME;", "`id`", "*").Run(t.Context())
	require.Nil(t, failure)
	assert.Equal(t, "$HOME; `id` *", token.Secret())
}

func TestFailuresAreToldApart(t *testing.T) {
	for _, test := range []struct {
		command Command
		want    Failure
	}{
		{command("no-such-token-command"), Failure{Kind: NotFound, ExitCode: -1, StdoutEmpty: true}},
		{command("/no/such/command"), Failure{Kind: NotFound, ExitCode: -1, StdoutEmpty: true}},
		{command(t.TempDir()), Failure{Kind: NotStarted, ExitCode: -1, StdoutEmpty: true}},
		{command("sh", "-c", "echo abc; echo oops >&2; exit 3"), Failure{Kind: NonZeroExit, ExitCode: 3, StderrLength: 5}},
		{command("cat"), Failure{Kind: EmptyOutput, StdoutEmpty: true}},
		{command("yes"), Failure{Kind: OutputTooLarge, ExitCode: -1}},
		{Command{Argv: []string{"sleep", "60"}, Timeout: 50 * time.Millisecond}, Failure{Kind: TimedOut, ExitCode: -1, StdoutEmpty: true}},
	} {
		_, failure := test.command.Run(t.Context())
		assert.Equal(t, &test.want, failure, test.command.Argv)
	}
}

func TestTheWholeProcessGroupEnds(t *testing.T) {
	fifo := filepath.Join(t.TempDir(), "fifo")
	require.NoError(t, syscall.Mkfifo(fifo, 0o600))
	ctx, timeOut := context.WithCancel(t.Context())
	defer timeOut()
	go command("sh", "-c", `sleep 3600 >"$0" & wait`, fifo).Run(ctx) //nolint:errcheck // only the child matters

	fromChild, err := os.Open(fifo) // returns once the child runs
	require.NoError(t, err)
	defer fromChild.Close()
	timeOut()
	_, err = io.ReadAll(fromChild) // returns once it has died
	require.NoError(t, err)
}

func TestADaemonLeftBehindDoesNotFailTheRun(t *testing.T) {
	token, failure := command("sh", "-c", "sleep 3 & echo abc").Run(t.Context())
	require.Nil(t, failure)
	assert.Equal(t, "abc", token.Secret())
}
