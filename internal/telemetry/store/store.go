// Package store keeps a component's state in a storage extension.
package store

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension/xextension/storage"
)

// Client is a storage client that can list its content.
type Client interface {
	storage.Client
	storage.Walker
}

// Store writes changes all or none, and keeps those that it could not write. Only Put is safe for concurrent use.
type Store struct {
	Client
	unwritten map[string][]byte
}

// Open returns the store of one component.
func Open(ctx context.Context, host component.Host, extensionID component.ID, kind component.Kind, owner component.ID) (*Store, error) {
	client, err := OpenClient(ctx, host, extensionID, kind, owner, "")
	if err != nil {
		return nil, err
	}
	return &Store{client, map[string][]byte{}}, nil
}

// OpenClient returns a client of the storage extension that a setting `storage` names.
func OpenClient(ctx context.Context, host component.Host, extensionID component.ID, kind component.Kind, owner component.ID, name string) (Client, error) {
	extension, ok := host.GetExtensions()[extensionID].(storage.Extension)
	if !ok {
		return nil, fmt.Errorf("'storage' names %q, which is not a storage extension of this service", extensionID)
	}
	client, err := extension.GetClient(ctx, kind, owner, name)
	if err != nil {
		return nil, fmt.Errorf("cannot open the state in %q, which only one pipeline of one collector may use: %w", extensionID, err)
	}
	walkable, ok := client.(Client)
	if !ok {
		err = fmt.Errorf("'storage' names %q, which cannot list its keys: use file_storage", extensionID)
		return nil, errors.Join(err, client.Close(ctx))
	}
	return walkable, nil
}

// Sync waits for the disk, if the storage would do that only later.
func (s *Store) Sync() error {
	if deferring, defers := s.Client.(interface{ Sync(context.Context) error }); defers {
		return deferring.Sync(context.Background())
	}
	return nil
}

// Failing reports whether the last Save failed.
func (s *Store) Failing() bool { return len(s.unwritten) > 0 }

// Save sets each key to its content, or deletes it if that is nil.
func (s *Store) Save(changes map[string][]byte) error {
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

// Put writes one record at once, and does not try again.
func (s *Store) Put(key string, content []byte) error {
	return s.Batch(context.Background(), storage.SetOperation(key, content))
}

// Read returns the records whose keys have a prefix.
func (s *Store) Read(ctx context.Context, prefix string) (map[string][]byte, error) {
	records := map[string][]byte{}
	return records, s.Walk(ctx, func(key string, content []byte) ([]*storage.Operation, error) {
		if strings.HasPrefix(key, prefix) {
			records[key] = slices.Clone(content)
		}
		return nil, nil
	})
}
