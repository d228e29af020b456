//go:build unix

package tokensource

import (
	"os/exec"
	"syscall"
)

// cancelWithChildren starts the process in a session of its own. That makes it a process group to end, and leaves
// it no terminal to prompt on.
func cancelWithChildren(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	process.Cancel = func() error { return syscall.Kill(-process.Process.Pid, syscall.SIGKILL) }
}
