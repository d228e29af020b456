//go:build release

package release

import (
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/e2e/harness"
)

// With no container engine, this carries out the Dockerfile's steps itself and runs the result in a chroot.
func TestTheDockerfileGivesARootThatNeedsNothingElse(t *testing.T) {
	context, root := clone(t, "src", "022"), t.TempDir()
	sh(t, context, `git ls-files --cached --ignored --exclude-from .dockerignore | xargs rm; rm -rf .git`)

	var argv []string
	var user string
	for line := range strings.Lines(read(t, context, "Dockerfile")) {
		instruction, rest, _ := strings.Cut(strings.TrimSpace(line), " ")
		switch {
		case instruction == "RUN" && strings.HasPrefix(rest, "make"):
			sh(t, context, `export MAKEFLAGS="TOOLS=$TOOLS"; `+rest)
		case instruction == "COPY" && strings.HasPrefix(rest, "--from=build"):
			copyInto(t, root, context, strings.Fields(rest))
		case instruction == "USER":
			user = rest
		case instruction == "ENTRYPOINT", instruction == "CMD":
			var words []string
			require.NoError(t, json.Unmarshal([]byte(rest), &words))
			argv = append(argv, words...)
		}
	}
	require.Equal(t, "65532:65532", user)

	validate := exec.Command(argv[0], slices.Insert(argv[1:], 0, "validate")...)
	validate.Dir, validate.Env = "/", []string{}
	validate.SysProcAttr = &syscall.SysProcAttr{
		Chroot: root, Cloneflags: syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{ContainerID: 65532, HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{ContainerID: 65532, HostID: os.Getgid(), Size: 1}},
	}
	assert.Zero(t, harness.Run(t, validate).ExitCode())
	assertInstalled(t, filepath.Join(root, "usr", "bin"))
}

func copyInto(t *testing.T, root, context string, words []string) {
	paths := slices.DeleteFunc(words, func(word string) bool { return strings.HasPrefix(word, "--") })
	sources := strings.ReplaceAll(strings.Join(paths[:len(paths)-1], " "), "/src/", "")
	sh(t, context, `mkdir -p "$1"; cp -R `+sources+` "$1"`, filepath.Join(root, paths[len(paths)-1]))
}
