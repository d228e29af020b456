//go:build e2e && linux

package soak

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

const (
	// diskMiB holds the three open telemetry files, the queues and what one phase writes.
	diskMiB           = 384
	namespaceVariable = "AIRLOCK_SOAK_NAMESPACE"
)

// TestMain runs the test again in a mount namespace of its own, where the disk that it fills is seen by nobody else.
func TestMain(m *testing.M) {
	if os.Getenv(namespaceVariable) != "" {
		os.Exit(m.Run())
	}
	again := exec.Command(os.Args[0], os.Args[1:]...)
	again.Env, again.Stdout, again.Stderr = append(os.Environ(), namespaceVariable+"=1"), os.Stdout, os.Stderr
	again.SysProcAttr = &syscall.SysProcAttr{Unshareflags: syscall.CLONE_NEWNS}
	if err := again.Run(); err != nil {
		fmt.Fprintln(os.Stderr, "the soak, which runs through e2e/isolate.sh:", err)
		os.Exit(1)
	}
}

// disk is a small tmpfs that holds the state directory.
type disk struct {
	*testing.T
	dir string
}

func mountDisk(t *testing.T, dir string) disk {
	require.NoError(t, os.MkdirAll(dir, 0o700))
	require.NoError(t, syscall.Mount("soak", dir, "tmpfs", 0, fmt.Sprintf("size=%dm,mode=0700", diskMiB)))
	t.Cleanup(func() { _ = syscall.Unmount(dir, syscall.MNT_DETACH) })
	return disk{t, dir}
}

func (d disk) fill() (free func()) {
	filler, err := os.Create(filepath.Join(d.dir, "filler"))
	require.NoError(d, err)
	defer filler.Close()
	block := make([]byte, 1<<20)
	for i := 0; i <= diskMiB && err == nil; i++ {
		_, err = filler.Write(block)
	}
	require.ErrorIs(d, err, syscall.ENOSPC)
	return func() { require.NoError(d, os.Remove(filler.Name())) }
}

// search looks for the marker in every file, and makes room by removing those that the sidecar has rotated away.
func (d disk) search() {
	require.NoError(d, filepath.WalkDir(d.dir, func(path string, entry fs.DirEntry, err error) error {
		if err != nil || !entry.Type().IsRegular() {
			return err
		}
		content, err := os.ReadFile(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		assertNoMarker(d, content, entry.Name())
		if err == nil && filepath.Ext(path) == ".jsonl" && strings.Contains(entry.Name(), "-") {
			return os.Remove(path)
		}
		return err
	}))
}

// marker is in all content that the soak sends, as it is in the recordings, and in the backend's tokens.
const marker = "CANARY"

// nameThatLeaves follows the marker in the recordings' tool, server and branch names, which are exported by design.
var nameThatLeaves = regexp.MustCompile(`^_?(MCPSERVER|MCPTOOL|BOGUSTOOL|BRANCH)`)

func assertNoMarker(t testing.TB, content []byte, where string) {
	for before := range bytes.SplitAfterSeq(content, []byte(marker)) {
		if content = content[len(before):]; bytes.HasSuffix(before, []byte(marker)) && !nameThatLeaves.Match(content[:min(len(content), 20)]) {
			t.Errorf("%s has %q, then %.60q", where, before[max(0, len(before)-120):], content)
			return
		}
	}
}
