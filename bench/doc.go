// Package bench measures the built binaries beside their peers. `make bench` runs it; docs/performance.md has the
// figures. It reports and asserts only that the work was done: speed is never a test.
package bench
