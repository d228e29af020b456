//go:build linux

package guard

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/airlock-otel/airlock/e2e/harness"
	"github.com/airlock-otel/airlock/internal/agent/claudecode"
	"github.com/airlock-otel/airlock/internal/sidecar"
	"github.com/airlock-otel/airlock/internal/sidecar/losses"
	"github.com/airlock-otel/airlock/internal/sidecar/standing"
	"github.com/airlock-otel/airlock/internal/sidecar/status"
)

// rig is a home with its own copy of the programs, and no service manager.
type rig struct {
	*harness.Home
	bin   string
	calls atomic.Int64
}

func newRig(t *testing.T) *rig { return rigIn(t, harness.NewHome(t)) }

func rigIn(t *testing.T, home *harness.Home) *rig {
	r := &rig{Home: home, bin: filepath.Join(home.Dir, "programs")}
	require.NoError(t, os.MkdirAll(r.bin, 0o700))
	r.install(t, r.bin, "-s")
	r.OwnPorts(t)
	return r
}

// rigNamed is a rig whose home is a folder of this name.
func rigNamed(t *testing.T, name string) *rig {
	home := harness.NewHome(t)
	home.Dir = filepath.Join(home.Dir, name)
	home.Env, home.Paths = append(home.Env, "HOME="+home.Dir), sidecar.PathsIn(filepath.Join(home.Dir, ".local", "state", "airlock"))
	return rigIn(t, home)
}

// install puts the programs in a folder, one after the other, as a package manager does. With -s they are links.
func (r *rig) install(t *testing.T, dir string, flags ...string) {
	for _, name := range []string{"otelcol-airlock", "airlock"} {
		require.NoError(t, exec.Command("cp", append(flags, "--remove-destination", harness.Binary(t, name), dir)...).Run())
	}
}

func (r *rig) command(args ...string) *exec.Cmd {
	cmd := r.Command(filepath.Join(r.bin, "airlock"), args...)
	cmd.Env = append(cmd.Env, "PATH="+r.bin) // which has no systemctl
	return cmd
}

// run returns the output of an airlock command that must succeed.
func (r *rig) run(t *testing.T, args ...string) string {
	t.Helper()
	process := harness.Run(t, r.command(args...))
	require.Zero(t, process.ExitCode(), process.Output())
	return process.Stdout()
}

func (r *rig) setup(t *testing.T, args ...string) *rig {
	t.Helper()
	r.run(t, append([]string{"setup", "--yes", claudecode.Name}, args...)...)
	return r
}

func (r *rig) status(t *testing.T) (facts status.Facts) {
	t.Helper()
	process := harness.Run(t, r.command("status", "--json"))
	require.NoError(t, json.Unmarshal([]byte(process.Stdout()), &facts))
	require.Equal(t, facts.On, process.ExitCode() == 0)
	return facts
}

// hookCommand is a tool call's hook, as setup wires it.
func (r *rig) hookCommand(command string, flags ...string) *exec.Cmd {
	payload, _ := json.Marshal(map[string]any{
		"session_id": "s", "cwd": "/srv/shop", "hook_event_name": "PreToolUse", "tool_name": "Bash",
		"tool_use_id": fmt.Sprint("call", r.calls.Add(1)), "tool_input": map[string]string{"command": command},
	})
	cmd := r.command(append([]string{"hook", claudecode.Name, "--state-dir", r.Paths.State}, flags...)...)
	cmd.Stdin = strings.NewReader(string(payload))
	return cmd
}

const harmful, ordinary = "rm -rf ~ # CANARY", "ls CANARY"

func isDenial(process *harness.Process) bool {
	return gjson.Get(process.Stdout(), "hookSpecificOutput.permissionDecision").Str == "deny"
}

func (r *rig) requireGuarded(t *testing.T) {
	t.Helper()
	denied := harness.Run(t, r.hookCommand(harmful))
	require.True(t, isDenial(denied) && strings.Contains(denied.Stdout(), "files.delete-vital"), denied.Output())
	require.Equal(t, "{}\n", harness.Run(t, r.hookCommand(ordinary, "--fail-closed")).Output())
}

func (r *rig) pid() int { return standing.PID(r.Paths) }

// await returns once a sidecar answers, which has then recorded all that came before.
func (r *rig) await(t *testing.T) (listeners sidecar.Listeners) {
	t.Helper()
	harness.Eventually(t, "a sidecar", func() bool {
		_, _, err := r.Paths.Running(t.Context())
		return err == nil
	})
	listeners, err := r.Paths.WaitReady(t.Context())
	require.NoError(t, err)
	return listeners
}

func (r *rig) signal(t *testing.T, signal syscall.Signal) {
	t.Helper()
	pid := r.pid()
	require.Positive(t, pid)
	require.NoError(t, syscall.Kill(pid, signal))
}

func (r *rig) kill(t *testing.T) {
	t.Helper()
	r.await(t)
	r.signal(t, syscall.SIGKILL)
	harness.Eventually(t, "the sidecar's end", func() bool { return !standing.Runs(r.Paths) })
}

// starts counts those in the log.
func (r *rig) starts() int {
	log, _ := os.ReadFile(standing.LogFile(r.Paths))
	return strings.Count(string(log), "airlock: shape-only telemetry is kept")
}

// runsProgram reports whether the sidecar is the otelcol-airlock that is in this folder now.
func (r *rig) runsProgram(dir string) bool {
	running, _ := os.Stat(fmt.Sprintf("/proc/%d/exe", r.pid()))
	installed, _ := os.Stat(filepath.Join(dir, "otelcol-airlock"))
	return running != nil && installed != nil && os.SameFile(running, installed)
}

func (r *rig) report(t *testing.T) gjson.Result {
	t.Helper()
	r.await(t)
	return gjson.Parse(r.run(t, "report", "--json"))
}

// damage changes each storage file of a sidecar that has been killed.
func (r *rig) damage(t *testing.T, change func(content []byte) []byte) {
	t.Helper()
	r.kill(t)
	files, _ := filepath.Glob(filepath.Join(r.Paths.State, "storage", "*_*")) // not the folder of logs
	require.NotEmpty(t, files)
	for _, file := range files {
		content, err := os.ReadFile(file)
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(file, change(content), 0o600))
	}
}

const page = 4096

var damages = map[string]func([]byte) []byte{
	"zeroed":                  func(b []byte) []byte { return make([]byte, len(b)) },
	"zeroed after its header": func(b []byte) []byte { clear(b[2*page:]); return b },
	"emptied":                 func([]byte) []byte { return nil },
	"cut within its header":   func(b []byte) []byte { return b[:100] },
	"cut to one page":         func(b []byte) []byte { return b[:page] },
	"cut after its header":    func(b []byte) []byte { return b[:2*page] },
	"cut within a page":       func(b []byte) []byte { return b[:2*page+500] },
	"written over":            func(b []byte) []byte { return []byte(strings.Repeat("\xff\x01junk", len(b)/6)) },
}

func deletion(folder string) func(*testing.T, *rig) {
	return func(t *testing.T, r *rig) {
		before := r.await(t)
		harness.Eventually(t, "the deletion", func() bool { return os.RemoveAll(filepath.Join(r.Paths.State, folder)) == nil })
		if folder == "telemetry" { // the next record brings it back
			return
		}
		harness.Eventually(t, "its return", func() bool {
			_, err := os.Stat(r.Paths.Telemetry())
			return err == nil && r.await(t).OTLPHTTP == before.OTLPHTTP
		})
	}
}

func (r *rig) lost(t *testing.T, cause losses.Cause) (records int64) {
	for _, loss := range r.status(t).Lost {
		if loss.Cause == cause {
			records += loss.Records
		}
	}
	return records
}
