package tokensource

import (
	"os/exec"
	"strconv"
	"syscall"
)

// cancelWithChildren ends the process tree, which is the nearest that Windows has to a process group.
func cancelWithChildren(process *exec.Cmd) {
	process.SysProcAttr = &syscall.SysProcAttr{HideWindow: true}
	process.Cancel = func() error {
		return exec.Command("taskkill", "/T", "/F", "/PID", strconv.Itoa(process.Process.Pid)).Run()
	}
}
