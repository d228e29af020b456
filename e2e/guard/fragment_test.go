//go:build linux

package guard

import (
	"fmt"
	"net"
	"net/http"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/airlock-otel/airlock/e2e/harness"
	"github.com/airlock-otel/airlock/internal/agent/claudecode"
	"github.com/airlock-otel/airlock/internal/sidecar/status"
	"github.com/airlock-otel/airlock/internal/telemetry/names"
)

const (
	userFragment = ".config/airlock/config.yaml"
	codenameRule = `processors: {firewall_classify: {rules: {team.codename: {condition: 'IsMatch(text, "BLUEBIRD")'}}}}` + "\n"
	// lostCertificate is valid, and cannot start.
	lostCertificate = "receivers: {otlp: {protocols: {http: {tls: {cert_file: /absent/otlp.pem, key_file: /absent/otlp.key}}}}}\n"
)

func exportFragment(backend *harness.Backend) string {
	return fmt.Sprintf("exporters: {otlp_http/own: {endpoint: %q}}\nservice: {pipelines: {metrics: {exporters: [otlp_http/own]}}}\n", backend.HTTP)
}

func (r *rig) problems(t *testing.T) string { return strings.Join(r.status(t).Problems, "\n") }

func (r *rig) awaitProblem(t *testing.T, words string) {
	harness.Eventually(t, words, func() bool { return strings.Contains(r.problems(t), words) })
}

func TestAFragmentThatCannotStartIsLeftOutAndNamed(t *testing.T) {
	taken, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	t.Cleanup(func() { taken.Close() })
	for cause, fragment := range map[string]string{
		"otlp.pem": lostCertificate,
		"address already in use": fmt.Sprintf("receivers: {otlp/own: {protocols: {http: {endpoint: %q}}}}\n", taken.Addr()) +
			"service: {pipelines: {traces: {receivers: [otlp/own]}}}\n",
		"not a directory": "exporters: {file/own: {path: /dev/null/own.jsonl}}\nservice: {pipelines: {logs: {exporters: [file/own]}}}\n",
	} {
		t.Run(cause, func(t *testing.T) {
			t.Parallel()
			r, backend := newRig(t), harness.NewBackend(t)
			r.setup(t, "--endpoint", backend.HTTP).kill(t)
			path := r.Write(t, userFragment, fragment+codenameRule)

			r.requireGuarded(t)

			r.awaitProblem(t, "cannot start with "+path+", so it runs without it")
			assert.True(t, isDenial(harness.Run(t, r.hookCommand("echo BLUEBIRD"))), "its policy holds")
			facts := r.status(t)
			require.Len(t, facts.Problems, 1, "no port has moved")
			assert.Contains(t, facts.Problems[0], cause)
			assert.Empty(t, facts.Policy.Warnings)
			assert.Contains(t, harness.Run(t, r.command("run", "--", "/bin/true")).Stderr(), cause)
			assert.Contains(t, harness.Run(t, r.command("doctor")).Output(), cause)
			backend.RequireTotal(t, 3, names.VerdictsMetric)
		})
	}
}

func TestTheLastFragmentThatStartedStandsInUntilItIsMended(t *testing.T) {
	t.Parallel()
	r, old, next := newRig(t), harness.NewBackend(t), harness.NewBackend(t)
	r.Write(t, userFragment, exportFragment(old))
	r.setup(t).requireGuarded(t)
	old.RequireTotal(t, 2, names.VerdictsMetric)
	pid := r.pid()

	r.Write(t, userFragment, exportFragment(next)+lostCertificate)
	r.signal(t, syscall.SIGHUP)
	r.awaitProblem(t, "with the last version that started")
	assert.Equal(t, pid, r.pid())
	r.kill(t)
	r.run(t, "start")
	r.awaitProblem(t, "with the last version that started")
	r.requireGuarded(t)
	old.RequireTotal(t, 4, names.VerdictsMetric)

	r.Write(t, userFragment, exportFragment(next))
	r.signal(t, syscall.SIGHUP)
	harness.Eventually(t, "no problem", func() bool { facts := r.status(t); return facts.State == status.Running && len(facts.Problems) == 0 })
	r.requireGuarded(t)
	next.RequireTotal(t, 6, names.VerdictsMetric)
}

func TestDoctorWaitsForTheBackendOfAFragmentsOwnExporter(t *testing.T) {
	t.Parallel()
	r, backend := newRig(t), harness.NewBackend(t)
	backend.Answer(func(http.Header) int {
		time.Sleep(time.Second)
		return http.StatusOK
	})
	r.Write(t, userFragment, exportFragment(backend))
	assert.Contains(t, r.run(t, "setup", "--yes", claudecode.Name), "it takes what is sent")
}

func TestAFileThatAFlagNamesAndThatNeverStartedIsAnError(t *testing.T) {
	t.Parallel()
	r := newRig(t)
	serve := harness.Run(t, r.command("serve", "--config", r.Write(t, "own.yaml", lostCertificate)))
	assert.Equal(t, 1, serve.ExitCode())
	assert.Contains(t, serve.Output(), "otlp.pem")
}
