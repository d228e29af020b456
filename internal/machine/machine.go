// Package machine tells apart the machines that were made from one image, state directory and all.
package machine

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"sync"

	"github.com/shirou/gopsutil/v4/host"
)

// ID is the system's own id of this machine, or "". Containers on one host may share it.
var ID = sync.OnceValue(func() string {
	id, _ := host.HostID()
	return id
})

// Fingerprint also tells containers apart, by their host names. A Mac's name changes with its network.
func Fingerprint() string {
	var name string
	if runtime.GOOS != "darwin" {
		name, _ = os.Hostname() // left out where unknown
	}
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(ID()+"\x00"+name)))
}
