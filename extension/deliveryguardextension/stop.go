package deliveryguardextension

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/extension/extensioncapabilities"
)

// stopGrace is how long a stopping collector waits for the backend. Each exporter would otherwise wait out its
// timeout, several times over, for batches that are safe on disk.
const stopGrace = 3 * time.Second

var _ extensioncapabilities.PipelineWatcher = (*guard)(nil)

func (*guard) Ready() error { return nil }

// NotReady is called before the pipelines stop.
func (g *guard) NotReady() error {
	if g.storage != nil {
		time.AfterFunc(stopGrace, g.abandonRequests)
	}
	return nil
}

// untilStop returns the context for one request.
func (g *guard) untilStop(ctx context.Context) (context.Context, context.CancelFunc) {
	ctx, cancel := context.WithCancel(ctx)
	unlink := context.AfterFunc(g.requests, cancel)
	return ctx, func() { unlink(); cancel() }
}
