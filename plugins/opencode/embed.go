// Package opencode holds Airlock's OpenCode plugin.
package opencode

import (
	_ "embed" // for source
	"encoding/json"
	"strings"

	"github.com/airlock-otel/airlock/internal/sidecar"
)

// FileName is the plugin's name in OpenCode's plugins folder.
const FileName = "airlock.ts"

//go:embed airlock.ts
var source string

const unconfigured = `{ endpoint: "", tokenFile: "" }`

// Plugin returns the plugin's source, pointed at this sidecar.
func Plugin(paths sidecar.Paths) string {
	location, _ := json.Marshal(map[string]string{"endpoint": paths.Hooks.String(), "tokenFile": paths.TokenFile}) // strings always encode
	return strings.Replace(source, unconfigured, string(location), 1)
}
