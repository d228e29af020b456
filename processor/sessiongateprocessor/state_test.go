package sessiongateprocessor

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.opentelemetry.io/collector/component"

	"github.com/airlock-otel/airlock/internal/machine"
	"github.com/airlock-otel/airlock/internal/telemetry/names"
)

func TestACrashLosesNothingThatWasAcknowledged(t *testing.T) {
	for _, refusal := range []error{nil, assert.AnError} {
		withRig(t, nil, func(t *testing.T, r *rig) {
			r.refuse(refusal)
			r.flush(counter(1).of("delta"), counter(10).of("cumulative").since(1).at(10))
			r.wait(10 * time.Minute)
			r.flush(counter(2).of("delta"))
			r.send(counter(4).of("delta"), counter(20).of("cumulative").since(1).at(20))
			r.crash()
			r.refuse(nil)
			r.wait(time.Second)
			assert.Equal(t, 27.0, r.latest().value())
			r.flush(counter(30).of("cumulative").since(1).at(30))
			assert.Equal(t, 37.0, r.latest().value())
		})
	}
}

func TestDeltasThatAreSentAgainCountOnce(t *testing.T) {
	mishaps := map[string]func(*rig){
		"a lost reply":             func(*rig) {},
		"a restart":                (*rig).restart,
		"a crash before the flush": (*rig).crash,
		"a crash after the flush":  func(r *rig) { r.wait(time.Minute); r.crash() },
	}
	for name, mishap := range mishaps {
		withRig(t, nil, func(t *testing.T, r *rig) {
			r.send(counter(1).of("a").over(1, 2))
			r.send(counter(1).of("b").over(1, 2))
			for range 2 {
				mishap(r)
				r.send(counter(1).of("a").over(1, 2))
			}
			r.flush(counter(1).of("a").over(2, 3))
			assert.Equal(t, 3.0, r.latest().value(), name)
			for key := range r.disk.content {
				assert.NotContains(t, key, requestPrefix)
			}
		})
	}
}

func TestEqualDeltasWithNoTimeOfTheirOwnAllCount(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		for range 2 {
			r.flush(counter(1))
			r.flush(counter(1).over(5, 5)) // as from a script that calls date +%s
		}
		assert.Equal(t, 4.0, r.latest().value())
	})
}

func TestOnlyTheLatestRequestsAreRemembered(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		for i := 1; i <= 2*rememberedRequests; i++ {
			r.send(counter(1).over(i, i+1))
		}
		r.restart()
		r.flush(counter(1).over(rememberedRequests+1, rememberedRequests+2))
		assert.EqualValues(t, 2*rememberedRequests, r.latest().value())
		assert.Len(t, r.disk.content[seenKey], 8*rememberedRequests)
	})
}

func TestAFullDiskStopsNoOutputAndIsCaughtUpOn(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.disk.full.Store(true)
		r.flush(counter(5).since(1).at(10))
		assert.Equal(t, 5.0, r.total())
		r.disk.full.Store(false)
		r.wait(time.Minute)
		r.crash()
		r.flush(counter(6).since(1).at(20))
		assert.Equal(t, 6.0, r.latest().value())
	})
}

func TestASenderThatRepeatsItselfCausesNoWrites(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(5).since(1).at(10))
		writes, attempts := r.disk.writes, r.attempts
		r.flush(counter(5).since(1).at(20))
		assert.Equal(t, []int{writes, attempts}, []int{r.disk.writes, r.attempts})
	})
}

func TestNewSettingsDoNotReportOldTotalsAgain(t *testing.T) {
	for _, change := range []func(*Config){func(c *Config) { c.WriterID = "other" }, func(c *Config) { c.Temporality = delta }} {
		withRig(t, nil, func(t *testing.T, r *rig) {
			r.flush(counter(5).since(1).at(10))
			require.NoError(t, r.gate.Shutdown(t.Context()))
			change(r.config)
			r.wait(time.Second)
			require.NoError(t, r.start())
			r.flush(counter(6).since(1).at(20))
			assert.Equal(t, 6.0, r.total())
		})
	}
}

func TestAPowerFailureLeavesNoTotalBelowOneThatLeft(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(5).of("delta"))
		r.disk.content = r.disk.synced
		r.crash()
		r.flush(counter(1).of("delta"))
		assert.Equal(t, 6.0, r.latest().value())
	})
}

func TestStateThatWasCopiedToAnotherMachineGetsItsOwnWriter(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(5).of("delta"))
		require.NoError(t, r.gate.Shutdown(t.Context()))
		r.disk.content["header"] = bytes.Replace(r.disk.content["header"], []byte(machine.Fingerprint()), []byte("original"), 1)
		r.wait(time.Second)
		require.NoError(t, r.start())
		r.flush(counter(1).of("delta"))
		r.restart()
		r.flush(counter(2).of("delta"))
		assert.Len(t, r.find(), 2, "a series for each machine")
		assert.Equal(t, 8.0, r.total())
	})
}

func TestANewTeamDoesNotCountRunningSessionsAgain(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(5).since(1).at(10))
		r.restart()
		r.flush(counter(6).since(1).at(20).from("team", "red").from(names.Attribution, "team"))
		assert.Equal(t, []float64{6, 1}, []float64{r.total(), r.total("team:red")})
	})
}

func TestDamagedRecordsDoNotStopTheStart(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		r.flush(counter(5).since(1).at(10))
		maps.Copy(r.disk.content, map[string][]byte{"series/1": []byte("this is no series, though long enough"), "baselines/2": {0, 1}, "other": {}})
		r.restart()
		r.flush(counter(6).since(1).at(20))
		assert.Equal(t, 6.0, r.latest().value())
		assert.Len(t, r.disk.content, 3)
	})
}

func TestStartSaysWhatIsWrongWithTheStorage(t *testing.T) {
	withRig(t, nil, func(t *testing.T, r *rig) {
		require.NoError(t, r.gate.Shutdown(t.Context()))
		r.disk.content = map[string][]byte{"header": []byte(`{"version":2}`), "new": {}}
		assert.ErrorContains(t, r.start(), "a newer release wrote it")
		require.NoError(t, r.gate.Shutdown(t.Context()))
		assert.Len(t, r.disk.content, 2)

		r.config.Storage = component.MustNewID("absent")
		assert.ErrorContains(t, r.start(), `"absent", which is not a storage extension`)
	})
}

// everyType is one session's cumulative report, with a point of each type that has a total.
func everyType(time int, observed ...float64) (points []point) {
	for _, p := range []point{counter(addUp(observed)), histogram([]float64{2, 5}, observed...), exponential(3, 0, observed...), summary(observed...)} {
		points = append(points, p.of("a").with("code", 200).from(names.RepositoryName, "shop").since(1).at(time))
	}
	return points
}

// The file is what the first release stored after everyType(10, 1, 3). It must never be regenerated.
func TestStateOfFormatOneStillOpens(t *testing.T) {
	stored, err := os.ReadFile("testdata/state-v1.json")
	require.NoError(t, err)
	withRig(t, nil, func(t *testing.T, r *rig) {
		require.NoError(t, r.gate.Shutdown(t.Context()))
		require.NoError(t, json.Unmarshal(stored, &r.disk.content))
		r.wait(time.Minute)
		require.NoError(t, r.start())
		r.flush(everyType(20, 1, 3, 7)...)
		for _, name := range []string{"counter", "histogram", "exponential", "summary"} {
			assert.Equal(t, []float64{4, 11}, r.values(name, " laptop-"), name)
		}
	})
}
