package harness

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sys/unix"
)

// CPU returns the processor time that the running process has used, user and system.
func (p *Process) CPU(t testing.TB) time.Duration {
	var used unix.Timespec
	processClock := int32(^p.Cmd.Process.Pid<<3 | 2) // as clock_getcpuclockid makes it
	require.NoError(t, unix.ClockGettime(processClock, &used))
	return time.Duration(used.Nano())
}

// MemoryMiB returns a line of the running process's status, such as VmRSS, VmHWM (its peak) or RssAnon.
func (p *Process) MemoryMiB(t testing.TB, name string) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", p.Cmd.Process.Pid))
	require.NoError(t, err)
	_, rest, found := strings.Cut(string(status), name+":")
	require.True(t, found)
	kibibytes, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	require.NoError(t, err)
	return kibibytes / 1024
}
