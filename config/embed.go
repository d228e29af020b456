// Package config holds the collector configurations that Airlock ships.
package config

import _ "embed" // for Sidecar

// Sidecar is the default configuration of `airlock serve`.
//
//go:embed sidecar.yaml
var Sidecar string
