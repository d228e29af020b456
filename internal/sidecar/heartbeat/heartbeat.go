// Package heartbeat turns the facts of `airlock status` into the gauges by which a fleet's owner sees each sidecar.
package heartbeat

import (
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.opentelemetry.io/collector/pdata/pcommon"
	"go.opentelemetry.io/collector/pdata/pmetric"

	"github.com/airlock-otel/airlock/internal/agent"
	"github.com/airlock-otel/airlock/internal/agent/agents"
	"github.com/airlock-otel/airlock/internal/files/keyfile"
	"github.com/airlock-otel/airlock/internal/machine"
	"github.com/airlock-otel/airlock/internal/sidecar/status"
	"github.com/airlock-otel/airlock/internal/telemetry/names"
)

// Guard says whether what the agents do is judged.
type Guard string

// The conditions of the guard.
const (
	On Guard = "on"
	// HooksOff is an agent at work that sends no hooks.
	HooksOff   Guard = "hooks_off"
	NoAgents   Guard = "no_agents"
	NoFirewall Guard = "no_firewall"
)

// Sender names one sidecar. Its ID outlasts upgrades and changes of the host's name or the attribution, each of which
// begins new series.
type Sender struct{ ID, Host string }

// IDFile holds the random text that the id is made from.
func IDFile(state string) string { return filepath.Join(state, "sidecar.id") }

// LoadSender makes the id at the first call for a state directory.
func LoadSender(state string) (Sender, error) {
	random, err := keyfile.LoadOrCreate(IDFile(state))
	host, _ := os.Hostname() // left out where unknown
	return Sender{ID: fmt.Sprintf("%.8x", sha256.Sum256([]byte(random+machine.ID()))), Host: host}, err
}

// Metrics is one heartbeat. The facts must be those of a running sidecar.
func (s Sender) Metrics(facts status.Facts, now time.Time) pmetric.Metrics {
	metrics := pmetric.NewMetrics()
	resource := metrics.ResourceMetrics().AppendEmpty()
	resource.Resource().Attributes().PutStr(names.ServiceName, names.HeartbeatService)
	scope := resource.ScopeMetrics().AppendEmpty()
	scope.Scope().SetName(names.HeartbeatScope)
	gauge := func(name, unit string, value int64) pcommon.Map {
		metric := scope.Metrics().AppendEmpty()
		metric.SetName(name)
		metric.SetUnit(unit)
		point := metric.SetEmptyGauge().DataPoints().AppendEmpty()
		point.SetTimestamp(pcommon.NewTimestampFromTime(now))
		point.SetIntValue(value)
		put(point.Attributes(), names.SidecarID, s.ID)
		put(point.Attributes(), names.HostName, s.Host)
		return point.Attributes()
	}
	describe(gauge(names.SidecarInfoMetric, "", 1), facts)
	gauge(names.SidecarReleaseMetric, "", release(facts.Sidecar.Version))
	gauge(names.SidecarUncheckedMetric, "{call}", facts.Unchecked)
	gauge(names.SidecarQueuedMetric, "{record}", facts.Queued)
	var lost int64
	for _, loss := range facts.Lost {
		lost += max(loss.Records, 1) // a loss of unknown size must show too
	}
	gauge(names.SidecarLostMetric, "{record}", lost)
	return metrics
}

func describe(attributes pcommon.Map, facts status.Facts) {
	var unguarded []string
	for _, u := range facts.Sidecar.Unguarded {
		if !u.HeardSince {
			unguarded = append(unguarded, u.Agent)
		}
	}
	guard := On
	switch {
	case facts.Policy == nil:
		guard = NoFirewall
	case len(unguarded) > 0:
		guard = HooksOff
	case len(facts.Agents) == 0:
		guard = NoAgents
	}
	put(attributes, names.SidecarVersion, facts.Sidecar.Version)
	put(attributes, names.SidecarGuard, string(guard))
	put(attributes, names.SidecarAgents, list(facts.Agents))
	put(attributes, names.SidecarUnguarded, list(unguarded))
	if policy := facts.Policy; policy != nil {
		put(attributes, names.PolicyHash, policy.Hash)
		put(attributes, names.PolicyLockHash, policy.LockHash)
		put(attributes, names.PolicyMode, policy.Mode)
	}
}

// list calls an agent that Airlock does not know "other": any sender of events can make up a name.
func list(agentNames []string) string {
	known := slices.Clone(agentNames)
	for i, name := range known {
		if !slices.ContainsFunc(agents.All(), func(a *agent.Agent) bool { return a.Name == name }) {
			known[i] = "other"
		}
	}
	slices.Sort(known)
	return strings.Join(slices.Compact(known), ",")
}

// release is the version as a number, since a query cannot order labels: 1.2.3 is 1002003. Any other text is 0.
func release(version string) int64 {
	var major, minor, patch int64
	if _, err := fmt.Sscanf(version, "%d.%d.%d", &major, &minor, &patch); err != nil {
		return 0
	}
	return major*1_000_000 + minor*1_000 + patch
}

func put(attributes pcommon.Map, key, value string) {
	if value != "" {
		attributes.PutStr(key, value)
	}
}
