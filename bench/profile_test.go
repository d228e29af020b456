//go:build bench

package bench

import (
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/airlock-otel/airlock/e2e/harness"
)

// BenchmarkProfile writes bin/forward.prof, for `make profile`.
func BenchmarkProfile(b *testing.B) {
	measureThroughput(b, func(home *harness.Home) *exec.Cmd {
		return home.Command(harness.Path(b, "bin", "otelcol-airlock.test"), "-test.bench=Collector", "-test.benchtime=1x",
			"-test.cpuprofile="+filepath.Join(harness.Path(b, "bin"), "forward.prof"), "--", "--config", harness.Path(b, "config", "forward.yaml"))
	})
}
