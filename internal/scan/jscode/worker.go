package jscode

import (
	"encoding/gob"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"runtime/debug"
	"time"

	"github.com/airlock-otel/airlock/internal/scan/report"
)

const (
	workerArgument = "airlock-scan-worker"
	maxStack       = 64 << 20
)

// Any program that links this package can be its own worker: the sidecar, someone else's collector, a test.
func init() {
	if len(os.Args) == 2 && os.Args[1] == workerArgument {
		serve()
		os.Exit(0)
	}
}

type request struct {
	Name   string
	Source []byte
}

// timeLimit is some ten times what the densest real code takes.
func timeLimit(size int) time.Duration {
	return 5*time.Second + time.Duration(size)*3*time.Second>>20
}

// serve answers requests until its input closes. It keeps its own time limit, so that it also ends when orphaned.
func serve() {
	debug.SetMaxStack(maxStack)
	debug.SetGCPercent(400)
	runtime.GOMAXPROCS(1) // files are spread over workers; esbuild's own goroutines only cost wake-ups
	requests, results := gob.NewDecoder(os.Stdin), gob.NewEncoder(os.Stdout)
	for {
		var next request
		if requests.Decode(&next) != nil {
			return
		}
		limit := time.AfterFunc(timeLimit(len(next.Source)), func() { os.Exit(1) })
		result := analyze(next.Name, next.Source)
		limit.Stop()
		if results.Encode(result) != nil {
			return
		}
	}
}

// Worker analyses files, one at a time, in a second copy of this program. The zero value is ready; Close it.
type Worker struct {
	requests *gob.Encoder
	results  *gob.Decoder
	stop     func()
}

// Analyze judges one file. The extension of name tells the dialect. A file that kills the worker is a finding;
// an error means that no worker could be started.
func (w *Worker) Analyze(name string, source []byte) (Result, error) {
	if w.stop == nil {
		if err := w.start(); err != nil {
			return Result{}, fmt.Errorf("cannot start the JavaScript parser: %w", err)
		}
	}
	var result Result
	if w.requests.Encode(request{name, source}) != nil || w.results.Decode(&result) != nil {
		w.Close()
		result = failure(report.TooComplex, 1)
	}
	return result, nil
}

func (w *Worker) start() error {
	self, err := os.Executable()
	if err != nil {
		return err
	}
	process := exec.Command(self, workerArgument)
	input, err := process.StdinPipe()
	if err != nil {
		return err
	}
	output, err := process.StdoutPipe()
	if err != nil {
		return err
	}
	if err := process.Start(); err != nil {
		return err
	}
	w.requests, w.results = gob.NewEncoder(input), gob.NewDecoder(output)
	w.stop = func() {
		_ = process.Process.Kill()
		_ = process.Wait()
	}
	return nil
}

// Close ends the process, if there is one.
func (w *Worker) Close() {
	if w.stop != nil {
		w.stop()
		w.stop = nil
	}
}
