//go:build bench

package main

import (
	"flag"
	"os"
	"testing"
)

// BenchmarkCollector runs the collector on the arguments after "--" until it is stopped, so that `make profile` can
// use the test binary's -test.cpuprofile.
func BenchmarkCollector(*testing.B) {
	os.Args = append(os.Args[:1], flag.Args()...)
	main()
}
