package sessiongateprocessor

import (
	"errors"
	"fmt"
	"slices"
	"time"

	"go.opentelemetry.io/collector/component"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/machine"
	"github.com/airlock-otel/airlock/internal/telemetry/names"
	"github.com/airlock-otel/airlock/processor/sessiongateprocessor/internal/ledger"
)

const (
	cumulative = "cumulative"
	delta      = "delta"
)

// Config holds the settings of session_gate. The README says what each does.
type Config struct {
	RemoveAttributes     []string `mapstructure:"remove_attributes"`
	AlsoRemoveAttributes []string `mapstructure:"also_remove_attributes"`
	IncludeSessionID     bool     `mapstructure:"include_session_id"`

	Temporality      string        `mapstructure:"temporality"`
	HistogramBuckets bool          `mapstructure:"histogram_buckets"`
	FlushInterval    time.Duration `mapstructure:"flush_interval"`
	ResendInterval   time.Duration `mapstructure:"resend_interval"`
	WriterID         string        `mapstructure:"writer_id"`
	Storage          component.ID  `mapstructure:"storage"`
	StateLostAt      time.Time     `mapstructure:"state_lost_at"`

	MaxSessions        int           `mapstructure:"max_sessions"`
	MaxSeriesPerMetric int           `mapstructure:"max_series_per_metric"`
	MaxSeries          int           `mapstructure:"max_series"`
	MaxStreams         int           `mapstructure:"max_streams"`
	MaxIdle            time.Duration `mapstructure:"max_idle"`
}

func createDefaultConfig() component.Config {
	return &Config{
		RemoveAttributes:   slices.Concat(ledger.SessionKeys(), perRunKeys()),
		Temporality:        cumulative,
		HistogramBuckets:   true,
		FlushInterval:      time.Second,
		ResendInterval:     4 * time.Minute, // Prometheus looks back five
		MaxSessions:        100,
		MaxSeriesPerMetric: 2000,
		MaxSeries:          30_000,
		MaxStreams:         600_000,
		MaxIdle:            7 * 24 * time.Hour,
	}
}

// perRunKeys are the attributes, besides the session's own id, that have a new value in every run.
func perRunKeys() []string {
	return append(agents.Gather(func(a *agent.Agent) []string { return a.Telemetry.PerRunKeys }),
		// Related sessions and threads.
		names.ParentSession, "session.previous_id", "mcp.session.id", "thread.id",
		// The process.
		names.ServiceInstanceID, "process.pid", "process.parent_pid", "process.creation.time", "process.command_args", "process.command_line",
		// Messages and calls.
		"message.id", "gen_ai.response.id", names.ToolCallID, "tool.call_id",
		// The commit and the CI run.
		names.Revision, "vcs.ref.base.revision", "vcs.repository.ref.revision",
		"cicd.pipeline.run.id", "cicd.pipeline.run.url.full", "cicd.pipeline.task.run.id", "cicd.pipeline.task.run.url.full",
	)
}

// Validate checks the settings.
func (c *Config) Validate() error {
	var errs []error
	require := func(ok bool, key, rule string) {
		if !ok {
			errs = append(errs, fmt.Errorf("'%s' must be %s", key, rule))
		}
	}
	require(c.Temporality == cumulative || c.Temporality == delta, "temporality", "'cumulative' or 'delta'")
	require(c.HistogramBuckets || c.Temporality != delta, "histogram_buckets", "true with deltas")
	require(c.FlushInterval >= 0, "flush_interval", "0s or more")
	require(c.ResendInterval == 0 || c.ResendInterval >= time.Second, "resend_interval", "0s, or 1s or more")
	require(c.MaxSessions > 0, "max_sessions", "1 or more")
	require(c.MaxSeriesPerMetric > 0, "max_series_per_metric", "1 or more")
	require(c.MaxSeries > 0, "max_series", "1 or more")
	require(c.MaxStreams > 0, "max_streams", "1 or more")
	require(c.MaxIdle >= time.Minute, "max_idle", "1m or more")
	return errors.Join(errs...)
}

func (c *Config) ledgerSettings() ledger.Settings {
	settings := ledger.Settings{
		Writer:             c.WriterID,
		Machine:            machine.Fingerprint(),
		Delta:              c.Temporality == delta,
		Remove:             slices.Concat(c.RemoveAttributes, c.AlsoRemoveAttributes),
		MaxSeriesPerMetric: c.MaxSeriesPerMetric,
		MaxSeries:          c.MaxSeries,
		MaxStreams:         c.MaxStreams,
		MaxIdle:            c.MaxIdle,
		LostAt:             c.StateLostAt,
	}
	if c.IncludeSessionID {
		settings.MaxSessions = c.MaxSessions
	}
	return settings
}
