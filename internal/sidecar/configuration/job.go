package configuration

import (
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/airlock-otel/airlock/internal/sidecar"
)

// Job is the sidecar of one `airlock run`: it has no next start, and other sidecars read the same fragments.
type Job struct{ UserState, telemetry string }

// AddFlags adds the hidden flags that make a sidecar one.
func (j *Job) AddFlags(flags *pflag.FlagSet) {
	for name, value := range map[string]*string{sidecar.JobUserStateFlag: &j.UserState, sidecar.JobTelemetryFlag: &j.telemetry} {
		flags.StringVar(value, name, "", "for airlock run")
		flags.Lookup(name).Hidden = true
	}
}

func (j *Job) fragment(m *Merged) map[string]any {
	fragment := map[string]any{
		"receivers::plugin_events::endpoint":             m.Paths.Hooks.Address,
		"receivers::plugin_events::transport":            m.Paths.Hooks.Network,
		"receivers::plugin_events::token_file":           m.Paths.TokenFile,
		"receivers::plugin_events::trace_parent":         m.env.Get("TRACEPARENT"),
		"receivers::plugin_events::user_state_directory": j.UserState,
		"processors::firewall_classify::state_directory": j.UserState,
		"processors::session_gate::flush_interval":       "0s",
		"extensions::file_storage::directory":            filepath.Join(m.Paths.State, "storage"),
		"extensions::file_storage::fsync":                false,
		"extensions::write_ahead::directory":             filepath.Join(m.Paths.State, "storage", "recent"),
		"exporters::history::directory":                  sidecar.PathsIn(j.UserState).Telemetry(),
		"exporters::history::catch_up_interval":          "0s",
	}
	// Cumulative series with a shared writer would overwrite each other.
	if m.text("processors::session_gate::temporality") != "delta" {
		fragment["processors::session_gate::writer_id"] = ""
		// Each run pays for its own series, and most of those would be empty buckets.
		if key := "processors::session_gate::histogram_buckets"; !m.IsSet(key) {
			fragment[key] = false
		}
	}
	for _, signal := range sidecar.Signals {
		fragment["exporters::file/"+signal+"::path"] = filepath.Join(j.telemetry, signal+".jsonl")
		useFile(fragment, signal)
	}
	for _, key := range m.AllKeys() {
		switch {
		case strings.HasSuffix(key, "::sending_queue::batch::flush_timeout") && !strings.Contains(key, "/metrics::"):
			fragment[key] = "20ms"
		case strings.HasSuffix(key, "::retry_on_failure::initial_interval"):
			fragment[key] = "250ms"
		case strings.HasSuffix(key, "::retry_on_failure::max_interval"):
			fragment[key] = "2s"
		case isServer(key):
			component := strings.Join(strings.Split(key, "::")[:2], "::")
			fragment[component+"::endpoint"] = "127.0.0.1:0"
		}
	}
	return fragment
}

// isServer reports whether the key is of a component whose port belongs to the standing sidecar.
func isServer(key string) bool {
	return strings.HasPrefix(key, "exporters::prometheus") || strings.HasPrefix(key, "extensions::health_check")
}
