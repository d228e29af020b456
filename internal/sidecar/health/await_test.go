package health

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestTheBatchThatEmptiedTheQueueCountsAsSent(t *testing.T) {
	pages := []struct{ sent, queued int }{{3, 4}, {3, 0}, {7, 1}}
	var reads atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		page := pages[reads.Add(1)-1]
		fmt.Fprintf(w, "otelcol_exporter_sent_spans{exporter=\"otlp_http\"} %d\n", page.sent)
		fmt.Fprintf(w, "otelcol_delivery_guard_queued_records{exporter=\"otlp_http\"} %d\n", page.queued)
	}))
	defer server.Close()

	got, err := AwaitDelivery(t.Context(), server.Listener.Addr().String(), func(Snapshot) bool { return false })
	require.NoError(t, err)
	assert.EqualValues(t, 7, got.Sent)
	assert.Zero(t, got.Queued)
}
