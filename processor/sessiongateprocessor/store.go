package sessiongateprocessor

import (
	"context"
	"errors"
	"fmt"
	"maps"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/ledger"
)

// store writes the ledger's changes to a storage extension, all or none, and keeps those that it could not write.
type store struct {
	ledger.Store
	unwritten ledger.Changes
}

func openStore(ctx context.Context, host component.Host, extensionID, owner component.ID) (*store, error) {
	extension, ok := host.GetExtensions()[extensionID].(storage.Extension)
	if !ok {
		return nil, fmt.Errorf("'storage' names %q, which is not a storage extension of this service", extensionID)
	}
	client, err := extension.GetClient(ctx, component.KindProcessor, owner, "")
	if err != nil {
		return nil, fmt.Errorf("cannot open the state in %q, which only one pipeline of one collector may use: %w", extensionID, err)
	}
	walkable, ok := client.(ledger.Store)
	if !ok {
		err = fmt.Errorf("'storage' names %q, which cannot list its keys: use file_storage", extensionID)
		return nil, errors.Join(err, client.Close(ctx))
	}
	return &store{walkable, ledger.Changes{}}, nil
}

func (s *store) failing() bool {
	return len(s.unwritten) > 0
}

func (s *store) save(changes ledger.Changes) error {
	maps.Copy(s.unwritten, changes)
	if len(s.unwritten) == 0 {
		return nil
	}
	operations := make([]*storage.Operation, 0, len(s.unwritten))
	for key, content := range s.unwritten {
		if content == nil {
			operations = append(operations, storage.DeleteOperation(key))
		} else {
			operations = append(operations, storage.SetOperation(key, content))
		}
	}
	// The state is written even after the time for output has run out.
	if err := s.Batch(context.Background(), operations...); err != nil {
		return err
	}
	clear(s.unwritten)
	return nil
}
