package sessiongateprocessor

import (
	"time"

	"go.opentelemetry.io/collector/consumer/consumererror"
	"go.uber.org/zap"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/ledger"
)

const (
	// Retries slow down from the first to the last pace as a refusal goes on.
	firstRetry, lastRetry = 250 * time.Millisecond, 30 * time.Second
	// A refusal that is called permanent may still pass, as when a token has expired. But a request that is itself at
	// fault must not hold back the series that share it for ever.
	permanentPatience = 5 * time.Minute
	// A flush takes up to two milliseconds of timestamps, so a burst of them waits for the clock.
	maxClockWait = 2 * time.Millisecond
)

// Everything in this file runs under flushMu.

// flushOrSave runs after input. During a refusal the retries set the pace of output, but the state is stored on time.
func (g *gate) flushOrSave() {
	if g.refusedSince.IsZero() {
		g.flush()
		return
	}
	_ = g.saveChanges() // a failure is reported there, and tried again with the retry
}

// resend repeats recent totals, so that backends do not take their series for ended.
func (g *gate) resend() {
	g.mu.Lock()
	found := g.ledger.Repeat(time.Now())
	g.mu.Unlock()
	if found {
		g.scheduleResend()
		g.flushOrSave()
	}
}

// flush emits what has changed, and sets the alarm to try again if that fails.
func (g *gate) flush() {
	refusal, storeErr := g.emit()
	switch wasRefused := !g.refusedSince.IsZero(); {
	case refusal != nil && !wasRefused:
		g.refusedSince = time.Now()
		g.logger.Warn("Metrics were refused downstream; the gate keeps the totals and tries again", zap.Error(refusal))
	case refusal == nil && wasRefused:
		g.refusedSince = time.Time{}
		g.logger.Info("Metrics are no longer held back")
	}

	if refusal != nil {
		g.retries.set(min(max(time.Since(g.refusedSince)/4, firstRetry), lastRetry))
	} else if storeErr != nil {
		g.retries.set(lastRetry)
	}
}

func (g *gate) emit() (refusal, storeErr error) {
	g.mu.Lock()
	requests, changes := g.ledger.Collect(time.Now())
	changes = g.intake.settle(changes)
	ahead := g.ledger.Ahead(time.Now())
	streams, series := g.ledger.Size()
	g.mu.Unlock()
	g.telemetry.SessionGateStreams.Record(g.outputCtx, int64(streams))
	g.telemetry.SessionGateSeries.Record(g.outputCtx, int64(series))

	// A full disk must not stop the metrics as well, so they leave even if this fails.
	storeErr = g.save(changes)
	if len(requests) == 0 {
		return nil, storeErr
	}
	if g.store != nil { // a power failure must not leave totals that are lower than those that left
		_ = g.store.Sync() // the storage tries again by itself
	}
	time.Sleep(min(ahead, maxClockWait))
	for _, request := range requests {
		if err := g.send(request); err != nil {
			refusal = err
		}
	}
	return refusal, g.saveChanges()
}

func (g *gate) send(request ledger.Request) error {
	if !g.config.HistogramBuckets {
		dropBuckets(request.Metrics)
	}
	points := request.Metrics.DataPointCount()
	err := g.next.ConsumeMetrics(g.outputCtx, request.Metrics)
	giveUp := consumererror.IsPermanent(err) && !g.refusedSince.IsZero() && time.Since(g.refusedSince) > permanentPatience
	if giveUp {
		g.countLost(g.outputCtx, "refused", int64(points))
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	g.ledger.Settle(request, err != nil && !giveUp)
	return err
}

func (g *gate) saveChanges() error {
	g.mu.Lock()
	changes := g.intake.settle(g.ledger.Changes())
	g.mu.Unlock()
	return g.save(changes)
}

func (g *gate) save(changes ledger.Changes) error {
	if g.store == nil {
		return nil
	}
	wasFailing := g.store.Failing()
	err := g.store.Save(changes)
	if err != nil {
		g.telemetry.SessionGateStorageFailures.Add(g.outputCtx, 1)
		if !wasFailing {
			g.logger.Error("Cannot store the metric totals; a restart now would lose their latest part", zap.Error(err))
		}
	}
	return err
}
