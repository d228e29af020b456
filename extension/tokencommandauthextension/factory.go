//go:generate mdatagen metadata.yaml

// Package tokencommandauthextension authenticates OTLP exports with a short-lived token that a command prints.
// A missing or refused token delays a batch and never drops it.
package tokencommandauthextension

import (
	"context"
	"time"

	"go.opentelemetry.io/collector/component"
	"go.opentelemetry.io/collector/extension"

	"github.com/airlock-otel/airlock/extension/tokencommandauthextension/internal/metadata"
)

// NewFactory returns the factory of the token_command extension.
func NewFactory() extension.Factory {
	return extension.NewFactory(metadata.Type, createDefaultConfig, createExtension, metadata.ExtensionStability)
}

func createDefaultConfig() component.Config {
	return &Config{
		Header:          "Authorization",
		Prefix:          "Bearer ",
		Timeout:         10 * time.Second,
		RefreshInterval: 4 * time.Minute,
	}
}

func createExtension(_ context.Context, set extension.Settings, cfg component.Config) (extension.Extension, error) {
	return newAuthenticator(cfg.(*Config), set.TelemetrySettings)
}
