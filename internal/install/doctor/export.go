package doctor

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/airlock-otel/airlock/internal/install/wiring"
	"github.com/airlock-otel/airlock/internal/sidecar/health"
	"github.com/airlock-otel/airlock/internal/sidecar/losses"
)

// checkLive judges the export by what becomes of the probe, so it tries the sidecar's own token command, proxy and
// certificates instead of this shell's.
func (r *Report) checkLive(ctx context.Context, s wiring.Sidecar, metricsAddress string) {
	before, err := health.Read(ctx, metricsAddress)
	r.checkMarker(ctx, s)
	if err != nil {
		r.warn("backend", "the sidecar's own metrics cannot be read, so the export is unchecked", "turn on service::telemetry::metrics")
		return
	}
	now := awaitExport(ctx, metricsAddress, before)
	if now.QueueCapacity == 0 && now.Sent+now.Lost() == 0 {
		r.ok("backend", "none is set; telemetry stays in %s", s.Paths.Telemetry())
		return
	}
	r.checkToken(now.Token)
	r.checkBackend(before, now)
	r.checkQueue(now)
}

// awaitExport waits until the backend has answered and the queue is empty, or it is known why not. An empty queue alone
// says too little: the probe may not have entered it yet, and a fragment's own exporter has a queue that is not counted.
func awaitExport(ctx context.Context, address string, before health.Snapshot) health.Snapshot {
	deadline := time.Now().Add(probeTimeout)
	now, err := health.Await(ctx, address, func(now health.Snapshot) bool {
		answered := now.QueueCapacity == 0 || now.Sent+now.Lost() > before.Sent+before.Lost()
		return answered && now.Queued == 0 || len(now.Waiting)+len(now.Token.Faults) > 0 || time.Now().After(deadline)
	})
	if err != nil {
		return before
	}
	return now
}

func (r *Report) checkToken(token health.Token) {
	const name = "token command"
	switch {
	case slices.Contains(token.Faults, "refused"):
		r.fail(name, "the backend refuses its token", "check the token's audience and scope, and --token-header")
	case len(token.Faults) > 0:
		r.fail(name, "it gives no token: "+strings.Join(token.Faults, ", "), "run it by hand; a service has no terminal, and none of your shell's variables but PATH")
	case token.Runs > 0:
		r.ok(name, "it gave a token in %d of %d runs", token.Runs-token.Failures, token.Runs)
	}
}

func (r *Report) checkBackend(before, now health.Snapshot) {
	const name = "backend"
	for _, reason := range now.Waiting {
		advice := map[string][2]string{
			"unreachable":    {"it cannot be reached", "check the endpoint, the network, the proxy and the certificate"},
			"credentials":    {"it refuses the credentials, or there are none", "check the token command and AIRLOCK_EXPORT_HEADERS, then run `airlock setup`"},
			"wrong_endpoint": {"the endpoint does not take this OTLP", "run `airlock setup` with the right --endpoint, --protocol or --signals"},
			"rejected":       {"it rejects whatever is sent", "check the key, and the backend's log"},
			"server_error":   {"it answers with server errors", "see the backend's log"},
		}[reason]
		r.fail(name, cmp.Or(advice[0], reason)+"; records wait", advice[1])
	}
	switch {
	case len(now.Waiting)+len(now.Token.Faults) > 0:
	case now.Sent > before.Sent:
		r.ok(name, "it takes what is sent: %d records since the sidecar started", now.Sent)
	default:
		r.fail(name, "it has not taken the probe", "see the sidecar's log")
	}
}

func (r *Report) checkQueue(now health.Snapshot) {
	r.ok("queue", "%d records wait, in %.1f of %d MiB", now.Queued, float64(now.QueueBytes)/(1<<20), now.QueueCapacity>>20)
}

// checkLosses fails for a loss that may still be going on. Nothing mends an older one, so that only warns.
func (r *Report) checkLosses(state string) {
	const name = "losses"
	recent, err := losses.Recent(state)
	if err != nil {
		r.warn(name, "their record cannot be read: "+err.Error(), "check the state directory")
	} else if len(recent) == 0 {
		r.ok(name, "none was lost in the last week")
	}
	for _, loss := range recent {
		fix := cmp.Or(map[losses.Cause]string{
			losses.QueueFull:   "mend the backend, free some disk space, or raise --queue-mib",
			losses.NotWritten:  "free some disk space",
			losses.Undelivered: "mend the backend, or raise --drain-timeout",
		}[loss.Cause], "the sidecar's log has the reason")
		if time.Since(loss.Last) < time.Hour {
			r.fail(name, loss.String(), fix)
		} else {
			r.warn(name, loss.String(), fix)
		}
	}
}
