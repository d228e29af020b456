package deliveryguardextension

import (
	"context"
	"errors"
	"fmt"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/extensioncapabilities"
	"go.opentelemetry.io/collector/extension/xextension/storage"
	"go.opentelemetry.io/otel/attribute"
	"go.opentelemetry.io/otel/metric"
)

var (
	_ storage.Extension               = (*guard)(nil)
	_ extensioncapabilities.Dependent = (*guard)(nil)
)

// Dependencies has the collector start the storage first.
func (g *guard) Dependencies() []component.ID {
	if g.cfg.Storage == nil {
		return nil
	}
	return []component.ID{*g.cfg.Storage}
}

func (g *guard) findStorage(host component.Host) error {
	if g.cfg.Storage == nil {
		return nil
	}
	var ok bool
	if g.storage, ok = host.GetExtensions()[*g.cfg.Storage].(storage.Extension); !ok {
		return fmt.Errorf("`storage` names %s, which is not an enabled storage extension", g.cfg.Storage)
	}
	return nil
}

// GetClient serves an exporter's `sending_queue.storage` setting.
func (g *guard) GetClient(ctx context.Context, kind component.Kind, owner component.ID, signal string) (storage.Client, error) {
	if g.storage == nil {
		return nil, errors.New("delivery_guard holds a queue only if its `storage` is set")
	}
	client, err := g.storage.GetClient(ctx, kind, queueOwner(owner), signal)
	if err != nil {
		return nil, err
	}
	labels := metric.WithAttributes(attribute.String("exporter", owner.String()), attribute.String("data_type", signal))
	return &queueClient{Client: client, guard: g, signal: signal, labels: labels}, nil
}

// queueOwner gives both OTLP exporters one queue, so that putting the protocol right strands nothing.
func queueOwner(exporter component.ID) component.ID {
	if exporter.Type().String() == "otlp_grpc" {
		return component.MustNewIDWithName("otlp_http", exporter.Name())
	}
	return exporter
}
