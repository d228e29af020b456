//go:build bench

package bench

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/pdata/plog"
	"go.opentelemetry.io/collector/pdata/ptrace"

	"github.com/airlock-otel/airlock/e2e/harness"
)

const warmUpPasses, passes = 20, 150

var traffic [][]harness.Request

func recordedPasses(b *testing.B) [][]harness.Request {
	for n := len(traffic); n < warmUpPasses+passes; n++ {
		pass := harness.RecordedPass(b, n)
		for i := range pass {
			pass[i].JSON = nil
		}
		traffic = append(traffic, pass)
	}
	return traffic
}

// sink keeps what it is sent, to be decoded once the measurement is over.
type sink struct {
	mutex  sync.Mutex
	bodies map[string][][]byte
	bytes  int
	last   time.Time
}

func (s *sink) ServeHTTP(_ http.ResponseWriter, r *http.Request) {
	body, _ := io.ReadAll(r.Body)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.bodies[r.URL.Path] = append(s.bodies[r.URL.Path], body)
	s.bytes, s.last = s.bytes+len(body), time.Now()
}

// settle waits until every batch and every timer has been flushed.
func (s *sink) settle() {
	for quiet := false; !quiet; {
		time.Sleep(1200 * time.Millisecond)
		s.mutex.Lock()
		quiet = time.Since(s.last) > 1100*time.Millisecond
		s.mutex.Unlock()
	}
}

func countRecords(b *testing.B, signal string, protobuf []byte) int {
	switch signal {
	case "logs":
		logs, err := new(plog.ProtoUnmarshaler).UnmarshalLogs(protobuf)
		require.NoError(b, err)
		return logs.LogRecordCount()
	case "traces":
		traces, err := new(ptrace.ProtoUnmarshaler).UnmarshalTraces(protobuf)
		require.NoError(b, err)
		return traces.SpanCount()
	default:
		return 0 // merging changes the number of points
	}
}

func (s *sink) records(b *testing.B) (count int) {
	for path, bodies := range s.bodies {
		for _, body := range bodies {
			reader, err := gzip.NewReader(bytes.NewReader(body))
			require.NoError(b, err)
			protobuf, err := io.ReadAll(reader)
			require.NoError(b, err)
			count += countRecords(b, strings.TrimPrefix(path, "/v1/"), protobuf)
		}
	}
	return count
}

// post sends a request until it is accepted, as an agent would.
func post(b *testing.B, url, contentType string, body []byte) {
	for {
		response, err := http.Post(url, contentType, bytes.NewReader(body))
		require.NoError(b, err)
		_, _ = io.Copy(io.Discard, response.Body)
		response.Body.Close()
		if response.StatusCode == http.StatusOK {
			return
		}
		require.Contains(b, []int{http.StatusServiceUnavailable, http.StatusTooManyRequests}, response.StatusCode)
		time.Sleep(50 * time.Millisecond)
	}
}

func stockCollector(b *testing.B, home *harness.Home, extra ...string) *exec.Cmd {
	var args []string
	for _, file := range append([]string{"base.yaml", "redaction.yaml", "expert.yaml"}, extra...) {
		args = append(args, "--config", harness.Path(b, "bench", "peer", file))
	}
	return home.Command(harness.Path(b, "bench", "peer", "dist", "otelcol-stock"), args...)
}

// BenchmarkThroughput gives the CPU time for one pass over all the recorded OTLP: protobuf in, gzip OTLP/HTTP out.
func BenchmarkThroughput(b *testing.B) {
	for _, collector := range []struct {
		name    string
		command func(*harness.Home) *exec.Cmd
	}{
		{"stock", func(home *harness.Home) *exec.Cmd { return stockCollector(b, home) }},
		{"stock with Airlock's settings", func(home *harness.Home) *exec.Cmd {
			home.Env = append(home.Env, "GOGC=800") // about Airlock's headroom
			return stockCollector(b, home, "tuned.yaml")
		}},
		{"Airlock", func(home *harness.Home) *exec.Cmd {
			return home.Collector(b, "--config", harness.Path(b, "config", "forward.yaml"))
		}},
	} {
		b.Run(collector.name, func(b *testing.B) { measureThroughput(b, collector.command) })
		b.Run(collector.name+" on one core", func(b *testing.B) {
			measureThroughput(b, func(home *harness.Home) *exec.Cmd {
				home.Env = append(home.Env, "GOMAXPROCS=1")
				return collector.command(home)
			})
		})
	}
}

func measureThroughput(b *testing.B, command func(*harness.Home) *exec.Cmd) {
	out := &sink{bodies: map[string][][]byte{}}
	backend := httptest.NewServer(out)
	defer backend.Close()
	home, traffic := harness.NewHome(b), recordedPasses(b)
	home.Env = append(home.Env, "AIRLOCK_EXPORT_ENDPOINT="+backend.URL)
	collector := harness.Start(b, command(home))
	collector.WaitReady(b)

	send := func(passes [][]harness.Request) time.Duration {
		for _, pass := range passes {
			for _, request := range pass {
				post(b, "http://127.0.0.1:14318/v1/"+request.Signal, "application/x-protobuf", request.Protobuf)
			}
		}
		out.settle()
		return collector.CPU(b)
	}
	warm := send(traffic[:warmUpPasses])
	used := send(traffic[warmUpPasses:]) - warm
	peak := collector.MemoryMiB(b, "VmHWM")
	collector.Stop(b)

	perPass := 0
	for _, request := range traffic[0] {
		perPass += countRecords(b, request.Signal, request.Protobuf)
	}
	require.Equal(b, perPass*len(traffic), out.records(b), "every log record and span arrives")
	report(b, map[string]float64{"CPU-ms/pass": milliseconds(used) / passes, "KB-out/pass": float64(out.bytes/len(traffic)) / 1000, "peak-MiB": peak})
}

func milliseconds(d time.Duration) float64 { return d.Seconds() * 1000 }

func report(b *testing.B, metrics map[string]float64) {
	b.ReportMetric(0, "ns/op")
	for unit, value := range metrics {
		b.ReportMetric(value, unit)
	}
}
