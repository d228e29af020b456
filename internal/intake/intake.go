// Package intake lets agent_usage hand events to a plugin_events receiver in the same collector, which alone knows
// each session's turn and repository. The collector has no way for a processor to look up a receiver.
package intake

import (
	"context"
	"fmt"
	"sync"

	"go.opentelemetry.io/collector/component"

	"github.com/airlock-otel/airlock/internal/event"
)

// Func takes events and returns once their telemetry has gone down the receiver's pipelines.
type Func func(context.Context, []event.Event) error

var receivers sync.Map

// Register announces a receiver, until the returned function is called.
func Register(id component.ID, take Func) (unregister func()) {
	receivers.Store(id, &take)
	return func() { receivers.CompareAndDelete(id, &take) }
}

// Find returns the receiver's intake.
func Find(id component.ID) (Func, error) {
	take, found := receivers.Load(id)
	if !found {
		return nil, fmt.Errorf("the receiver %q is in no pipeline", id)
	}
	return *take.(*Func), nil
}
