package report

import (
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tidwall/gjson"

	"github.com/airlock-otel/airlock/e2e/harness"
	"github.com/airlock-otel/airlock/internal/report/synthetic"
)

// BenchmarkMonth runs the built binary on 1 GiB of logs files, which is all that the sidecar keeps. It needs GNU time:
// the peak that the kernel reports to Go includes this process's own.
func BenchmarkMonth(b *testing.B) {
	for name, month := range map[string]synthetic.Month{
		"mostly the agents' records": {Sessions: 1180, OwnRecords: 13},
		"only common records":        {Sessions: 4050},
	} {
		b.Run(name, func(b *testing.B) {
			home, folder := harness.NewHome(b), b.TempDir()
			want, err := month.Write(folder)
			require.NoError(b, err)
			timer, err := exec.LookPath("time")
			require.NoError(b, err)
			b.SetBytes(want.Bytes)
			peakKiB := 0
			for b.Loop() {
				process := harness.Run(b, home.Command(timer, "--format=%M", "--output=peak", harness.Path(b, "bin", "airlock"), "report", "--json", folder))
				require.Equal(b, want.Tokens, gjson.Get(process.Stdout(), "totals.tokens.total").Int())
				peak, err := strconv.Atoi(strings.TrimSpace(home.Read(b, "peak")))
				require.NoError(b, err)
				peakKiB = max(peakKiB, peak)
			}
			b.ReportMetric(float64(want.Bytes)/(1<<20), "input-MiB")
			b.ReportMetric(float64(peakKiB)/1024, "peak-MiB")
		})
	}
}
