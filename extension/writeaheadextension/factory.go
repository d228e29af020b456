//go:generate mdatagen metadata.yaml

// Package writeaheadextension lets a storage extension wait for the disk every few seconds, and not at every write.
package writeaheadextension

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"os"
	"path/filepath"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"
	"go.opentelemetry.io/collector/extension/xextension/storage"

	"github.com/airlock-otel/airlock/extension/writeaheadextension/internal/metadata"
	"github.com/airlock-otel/airlock/internal/telemetry/store"
)

// Config is the extension's settings.
type Config struct {
	// Storage keeps the data for good.
	Storage component.ID `mapstructure:"storage"`
	// Directory has a log of the latest writes for each client.
	Directory string `mapstructure:"directory"`
}

// Validate requires both settings.
func (c *Config) Validate() error {
	if c.Storage == (component.ID{}) || c.Directory == "" {
		return errors.New("`storage` and `directory` must both be set")
	}
	return nil
}

// NewFactory returns the factory of write_ahead.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type,
		func() component.Config { return &Config{} },
		func(_ context.Context, _ extension.Settings, config component.Config) (extension.Extension, error) {
			return &writeAhead{config: config.(*Config)}, nil
		},
		metadata.ExtensionStability)
}

type writeAhead struct {
	component.ShutdownFunc
	config *Config
	host   component.Host
}

// Dependencies has the collector start the storage first.
func (w *writeAhead) Dependencies() []component.ID { return []component.ID{w.config.Storage} }

func (w *writeAhead) Start(_ context.Context, host component.Host) error {
	w.host = host
	return os.MkdirAll(w.config.Directory, 0o700)
}

func (w *writeAhead) GetClient(ctx context.Context, kind component.Kind, owner component.ID, name string) (storage.Client, error) {
	base, err := store.OpenClient(ctx, w.host, w.config.Storage, kind, owner, name)
	if err != nil {
		return nil, err
	}
	file := url.QueryEscape(fmt.Sprintf("%s_%s_%s.log", kind, owner, name))
	opened, err := openClient(ctx, base, filepath.Join(w.config.Directory, file))
	if err != nil {
		return nil, errors.Join(err, base.Close(ctx))
	}
	return opened, nil
}
