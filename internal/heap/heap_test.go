package heap

import (
	"runtime"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
)

func TestHeadroomGivesWayToTheDefaultAsTheHeapGrows(t *testing.T) {
	percentAfterCollection := func() uint64 {
		runtime.GC()
		return read("/gc/gogc:percent")
	}
	t.Setenv("GOGC", "")
	KeepHeadroom(32 << 20)
	assert.EqualValues(t, 800, percentAfterCollection())

	large := make([]byte, 64<<20)
	assert.Eventually(t, func() bool { return percentAfterCollection() == 100 }, time.Minute, time.Millisecond)
	runtime.KeepAlive(large)
}
