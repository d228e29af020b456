package intakeguardextension

import (
	"context"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
	"go.uber.org/zap"

	"github.com/airlock-otel/airlock/extension/intakeguardextension/internal/metadata"
)

// Small requests have turns of their own, so that a large one which stalls does not hold them up.
const (
	smallBytes    = 256 << 10
	smallValues   = 10_000
	smallRequests = 4
)

// turns holds one element for each request that has a turn.
type turns chan struct{}

func (t turns) take(ctx context.Context) error {
	select {
	case t <- struct{}{}:
		return nil
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (t turns) giveBack() { <-t }

type guard struct {
	component.StartFunc
	component.ShutdownFunc

	cfg           *Config
	small, large  turns
	errTooComplex error
	logger        *zap.Logger
	telemetry     *metadata.TelemetryBuilder
}

func newGuard(cfg *Config, set component.TelemetrySettings) (*guard, error) {
	telemetry, err := metadata.NewTelemetryBuilder(set)
	return &guard{
		cfg: cfg, small: make(turns, smallRequests), large: make(turns, cfg.LargeRequests), logger: set.Logger, telemetry: telemetry,
		errTooComplex: fmt.Errorf("the request is nested deeper than %d levels or has more than %d values", maxDepth, cfg.MaxValues),
	}, err
}

func (g *guard) countRefused(ctx context.Context, reason string) {
	g.telemetry.IntakeGuardRefused.Add(ctx, 1, metric.WithAttributes(attribute.String("reason", reason)))
	g.logger.Warn("Refused an OTLP request", zap.String("reason", reason))
}
