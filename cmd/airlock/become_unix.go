//go:build unix

package main

import (
	"os"
	"syscall"
)

// become replaces this process, so that signals and the process id reach the program itself.
func become(program string, args []string) error {
	return syscall.Exec(program, append([]string{program}, args...), os.Environ())
}
